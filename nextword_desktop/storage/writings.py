"""The user's own prose in text, Markdown, Word and mail files, one paragraph at a time."""

import contextlib
import email
import email.policy
import mailbox
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from email.message import EmailMessage
from html.parser import HTMLParser
from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.inputs import decode_input

LARGEST = 128 * 2**20
"""For one document or message. A mailbox can be of any size."""

_WRAPPED = re.compile(r"(?<=\S) *\n *(?=[^\W\d_])")
# Where a mail goes on with somebody else's words, or with a signature.
_END_OF_OWN_TEXT = re.compile(
    r"""^(?: --[ ]?$
           | _{10,}[ ]*\n(?=\w+:)
           | [ ]*-{2,}[ ]*(?: Original | Forwarded | Ursprüngliche | Weitergeleitete
                            | Alkuperäinen | Välitetty | Исходное | Пересылаемое )
           | Begin[ ]forwarded[ ]message:
           | (?:From|Von|Lähettäjä|От):.*\n
             (?:Sent|Date|To|Gesendet|An|Lähetetty|Отправлено|Кому): )""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
# A quoted line, or the one that says who wrote the quotation.
_QUOTATION = re.compile(
    r"""^[ ]*>.*
      | ^(?: (?:On|Am)[ ](?:.{0,200}\n)?.{0,200}(?:wrote|schrieb)
           | .{0,200}(?:kirjoitti|писал|@) ) .{0,200}:[ ]*\n\s*(?=>|\Z)""",
    re.MULTILINE | re.VERBOSE,
)


def find_writings(paths: Iterable[Path]) -> Iterator[Path]:
    """The files that were named, and in folders those of a known kind that are not hidden."""
    for path in paths:
        if not path.is_dir():
            yield path
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in sorted(names):
                if not name.startswith((".", "~$")) and _kind(Path(name)) in _READERS:
                    yield Path(folder, name)


def paragraphs(path: Path) -> Iterator[str]:
    try:
        if not path.is_file():
            raise NextwordError(f"“{path.name}” is missing, or is not an ordinary file.")
        with path.open("rb") as file:
            kind = ".mbox" if not path.suffix and file.read(5) == b"From " else _kind(path)
        if kind != ".mbox" and path.stat().st_size > LARGEST:
            raise NextwordError(f"“{path.name}” is larger than {LARGEST >> 20} MB.")
        for text in _READERS.get(kind, _plain)(path):
            yield from filter(None, map(str.strip, _unwrapped(text).splitlines()))
    except OSError as error:
        raise NextwordError(f"Cannot read “{path.name}”: {error.strerror}.") from error


def _kind(path: Path) -> str:
    return ".mbox" if path.name.lower() == "mbox" else path.suffix.lower()


def _unwrapped(text: str) -> str:
    """A line that begins with a small letter goes on from the one before."""
    text = "\n".join(text.splitlines())
    return _WRAPPED.sub(lambda gap: " " if text[gap.end()].islower() else "\n", text)


def _plain(path: Path) -> Iterator[str]:
    yield decode_input(path.read_bytes(), f"“{path.name}”")


def _markdown(path: Path) -> Iterator[str]:
    from markdown_it import MarkdownIt

    (text,) = _plain(path)
    # Without its front matter.
    body = re.sub(r"\A---\s*\n.*?\n---\s*\n", "", "\n".join(text.splitlines()), flags=re.DOTALL)
    yield _prose_of_html(MarkdownIt().enable("table").render(body))


def _word(path: Path) -> Iterator[str]:
    import docx
    from docx.oxml.ns import qn

    try:
        with zipfile.ZipFile(path) as archive:
            sizes = [item.file_size for item in archive.infolist()]
        if sum(sizes) > 4 * LARGEST:
            raise NextwordError(f"“{path.name}” holds more than {4 * LARGEST >> 20} MB.")
        body = docx.Document(str(path)).element.body
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError) as error:
        raise NextwordError(f"“{path.name}” is not a Word document, or is damaged.") from error
    return (paragraph.text for paragraph in body.iter(qn("w:p")))


def _message(path: Path) -> Iterator[str]:
    yield _own_text(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))


def _mailbox(path: Path) -> Iterator[str]:
    with contextlib.closing(mailbox.mbox(path, create=False)) as box:
        if not box and path.stat().st_size:
            raise NextwordError(f"“{path.name}” is not in the mbox format.")
        for key in box.iterkeys():
            yield _own_text(box.get_bytes(key))


def _own_text(data: bytes) -> str:
    message: EmailMessage = email.message_from_bytes(data, policy=email.policy.default)
    body = message.get_body(("plain", "html"))
    payload = body and body.get_payload(decode=True)
    if not body or not isinstance(payload, bytes):
        return ""
    try:
        text = payload.decode(body.get_content_charset() or "utf-8")
    except (LookupError, UnicodeError):
        text = decode_input(payload, "A message")
    if body.get_content_subtype() == "html":
        text = _prose_of_html(text)
    # A mailbox writes ">From" for a line of the user's that begins with "From".
    text = "\n".join(text.splitlines()).replace("\n>From ", "\nFrom ") + "\n"
    return _QUOTATION.sub("", _END_OF_OWN_TEXT.split(text, 1)[0])


class _Prose(HTMLParser):
    _SKIPPED = ("blockquote", "code", "head", "pre", "script", "style")
    _BLOCKS = ("br", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "p", "td", "th")

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._depth = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._depth += tag in self._SKIPPED
        self.parts.append("\n\n" if tag in self._BLOCKS and tag != "br" else "\n" * (tag == "br"))

    def handle_endtag(self, tag: str) -> None:
        self._depth -= tag in self._SKIPPED and self._depth > 0

    def handle_data(self, data: str) -> None:
        if not self._depth:
            self.parts.append(data.replace("\r", "").replace("\n", " "))


def _prose_of_html(html: str) -> str:
    parser = _Prose()
    parser.feed(html)
    parser.close()
    return "".join(parser.parts)


_READERS: dict[str, Callable[[Path], Iterator[str]]] = {
    ".txt": _plain,
    ".text": _plain,
    ".md": _markdown,
    ".markdown": _markdown,
    ".docx": _word,
    ".eml": _message,
    ".mbox": _mailbox,
}
