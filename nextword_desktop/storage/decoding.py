"""Bytes to text that is never written back, whatever its encoding and line ends."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.encoding import Encoding, detect_codec

BLOCK = 4_000_000
"""Bytes read at once. A line that is longer than this may be broken at a space."""

_PADDING = b"\0\x1a"
_PADDING_RUN = re.compile(b"[\0\x1a]+")
_COLOUR = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]")


class UnreadableError(NextwordError):
    """Its message is the cause alone, such as "it is not text". The caller knows the name."""


def decode(data: bytes, declared: str | None = None) -> str:
    """A stray byte becomes U+FFFD."""
    codec = detect_codec(data, declared)
    if codec is None:
        raise UnreadableError("it is not text")
    return data.decode(codec, "replace").replace("\ufeff", "")


def text_blocks(file: IO[bytes]) -> Iterator[str]:
    """Whole lines, as from `line_blocks`."""
    return map(decode, line_blocks(file))


def line_blocks(file: IO[bytes]) -> Iterator[bytes]:
    """Whole lines that end in a line feed alone, without NUL, Ctrl-Z and a terminal's colours.

    UTF-16 and UTF-32, whose bytes only look like those, come as UTF-8.
    """
    head = file.read(BLOCK)
    if head.startswith((b"ustar\0", b"ustar  \0"), 257):
        raise UnreadableError("it is not text, but a tar archive")  # Without NULs it would pass.
    pieces: Iterable[bytes] = chain([head], iter(lambda: file.read(BLOCK), b""))
    codec = detect_codec(head) or ""
    if Encoding(codec).is_wide:
        pieces = map(str.encode, codecs.iterdecode(pieces, codec, "replace"))
    rest = b""
    for piece in pieces:
        data = rest + piece
        # A carriage return at the very end may be half of a pair.
        end = data.rfind(b"\n") + 1
        end = data.rfind(b"\r", end, -1) + 1 or end
        if not end and len(data) > BLOCK:
            end = data.rfind(b" ") + 1 or len(data)
        # A short file is one block, so that all of it is evidence for its encoding.
        end = end if len(data) >= BLOCK else 0
        rest = data[end:]
        if end:
            yield _plain(data[:end])
    if rest.strip(_PADDING):
        yield _plain(rest)


def _plain(block: bytes) -> bytes:
    if b"\0" in block or b"\x1a" in block:
        block = _PADDING_RUN.sub(_space_between_words, block)
    if b"\x1b" in block:
        block = _COLOUR.sub(b"", block)
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    block = block.removeprefix(codecs.BOM_UTF8)
    return block if block.endswith(b"\n") else block + b"\n"


def _space_between_words(run: re.Match[bytes]) -> bytes:
    before, after = run.string[run.start() - 1 : run.start()], run.string[run.end() : run.end() + 1]
    return b" " if before.strip() and after.strip() else b""
