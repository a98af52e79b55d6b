"""The text of a Word document, as it reads with all tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree

from nextword_desktop.storage.decoding import UnreadableError
from nextword_desktop.storage.readers.plain import LARGEST, TOO_LARGE

# Not the comments, which are mostly other people's.
_PARTS = re.compile(r"word/(document|footnotes|endnotes|header|footer)\d*\.xml")
# A fallback repeats a text box for older programs, and `rt` is a reading above a word.
_LEFT_OUT = frozenset({"del", "moveFrom", "Fallback", "oMath", "pPr", "rt"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DAMAGED = "it is not a Word document, or is damaged or has a password"


def read(file: IO[bytes]) -> Iterator[str]:
    data = file.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise UnreadableError(TOO_LARGE)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = [part for part in archive.infolist() if _PARTS.fullmatch(part.filename)]
            if not parts:
                raise UnreadableError(_DAMAGED)
            if sum(part.file_size for part in parts) > 4 * LARGEST:
                raise UnreadableError(f"it unpacks to more than {4 * LARGEST >> 20} MB")
            for part in sorted(parts, key=lambda part: part.filename):
                with archive.open(part) as xml:
                    yield from _paragraphs(xml)
    except (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, ValueError) as error:
        raise UnreadableError(_DAMAGED) from error


def _paragraphs(xml: IO[bytes]) -> Iterator[str]:
    # A text box has its paragraphs inside another one.
    unfinished: list[list[str]] = [[]]
    left_out = 0
    for event, element in ElementTree.iterparse(xml, ("start", "end")):
        tag = element.tag.rpartition("}")[2]
        if left_out or tag in _LEFT_OUT:
            left_out += 1 if event == "start" else -1
        elif event == "start":
            if tag == "p":
                unfinished.append([])
        elif tag == "p":
            yield "".join(unfinished.pop())
            element.clear()
        else:
            unfinished[-1].append((element.text or "") if tag == "t" else _CHARACTERS.get(tag, ""))
