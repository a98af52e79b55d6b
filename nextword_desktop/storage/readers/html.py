"""The prose of HTML, with a line for each paragraph."""

import re
from collections.abc import Iterator, Mapping
from typing import IO

from nextword_desktop.storage.readers.plain import whole_text

_HIDDEN = frozenset({"code", "nav", "script", "style", "svg", "template", "title", "xml"})
_BLOCK = re.compile(
    "address|article|aside|blockquote|br|caption|d[dlt]|div|figcaption|footer|h[1-6r]|header"
    "|li|main|[ou]l|option|p|pre|section|t[dhr]|table"
)
# What mail programs call the parts that are not the sender's own words.
_QUOTED = re.compile(r"gmail_quote|yahoo_quoted|protonmail_quote|moz-(cite|forward)|_signature")
_SIGNATURE = re.compile(r"(moz-|x_)?signature", re.I)
_SPACES = re.compile(r"[ \t\n\f]+")


def read(file: IO[bytes]) -> Iterator[str]:
    yield prose(whole_text(file))


def prose(html: str, *, as_mail: bool = False) -> str:
    """Without code and quotations. In mail, those leave a ">", and preformatted text is prose."""
    from lxml import etree  # Slow to import.

    parser = etree.HTMLParser(target=_Prose(as_mail), encoding="utf-8", huge_tree=True)
    return str(etree.fromstring(html.encode(errors="replace") + b"<p>", parser))


class _Prose:
    """A target for lxml's parser, which also reports the end tags that the page has left out."""

    def __init__(self, as_mail: bool) -> None:
        self._as_mail = as_mail
        self._parts: list[str] = []
        self._left_out = 0
        self._preformatted = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        names = f"{attributes.get('class', '')} {attributes.get('id', '')}"
        quoted = tag == "blockquote" or _QUOTED.search(names) or _SIGNATURE.fullmatch(names.strip())
        if quoted and self._as_mail and not self._left_out:
            self._parts.append("\n>\n")
        if self._left_out or quoted or tag in _HIDDEN or (tag == "pre" and not self._as_mail):
            self._left_out += 1
        elif _BLOCK.fullmatch(tag):
            self._parts.append("\n")
            self._preformatted += tag == "pre"

    def end(self, tag: str) -> None:
        if self._left_out:
            self._left_out -= 1
        elif tag != "br" and _BLOCK.fullmatch(tag):
            self._parts.append("\n")
            self._preformatted -= tag == "pre"

    def data(self, text: str) -> None:
        if not self._left_out:
            self._parts.append(text if self._preformatted else _SPACES.sub(" ", text))

    def close(self) -> str:
        return re.sub("  +", " ", "".join(self._parts))
