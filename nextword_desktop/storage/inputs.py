"""Reading a corpus file, plain or compressed, in any ordinary encoding."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.encoding import detect_codec

LARGEST_INPUT = 1_000_000_000
_BLOCK = 4_000_000
_LINE_END = re.compile(r"\r\n?|\n|\Z")
_OPENERS: dict[str, Callable[[Path], BufferedIOBase]] = {
    ".gz": gzip.GzipFile,
    ".xz": lzma.LZMAFile,
    ".bz2": bz2.BZ2File,
}


def read_blocks(path: Path) -> Iterator[str]:
    """The file's text, a few million characters of whole lines at a time."""
    text = _read_text(path)
    start = 0
    while start < len(text):
        line_end = _LINE_END.search(text, start + _BLOCK)
        end = line_end.end() if line_end else len(text)
        yield text[start:end]
        start = end


def _read_text(path: Path) -> str:
    try:
        opener = _OPENERS.get(path.suffix.lower())
        with opener(path) if opener else path.open("rb") as file:
            data = file.read(LARGEST_INPUT + 1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is cut short or damaged"
        raise NextwordError(f"Cannot read {path}: {cause}.") from error
    if len(data) > LARGEST_INPUT:
        raise NextwordError(f"{path} holds more than 1 GB of text. Split it into several files.")
    return decode_input(data, str(path))


def decode_input(data: bytes, name: str) -> str:
    codec = detect_codec(data)
    if codec is None:
        raise NextwordError(f"{name} is not text.")
    return data.decode(codec, errors="replace").removeprefix("\ufeff")
