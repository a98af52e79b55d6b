"""A stream of bytes as blocks of whole lines, whatever its encoding and line ends.

Corpora are pieced together from many places, so a line that is valid UTF-8 is read as UTF-8, and
only the others get a detected encoding. It does not matter how late in the file they come.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.encoding import detect_codec

BLOCK = 4_000_000
"""Bytes read at once. A line that is longer than this may be broken at a space."""
HEAD = 2**16

_PADDING = b"\0\x1a"
_PADDING_RUN = re.compile(b"[\0\x1a]+")
_WIDE = ("utf-16", "utf-32")
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def is_text(head: bytes) -> bool:
    """Judged by a file's first bytes."""
    if head.startswith((b"ustar\0", b"ustar  \0"), 257):
        return False  # A tar archive, which without its NULs would pass.
    return bool(_wide_codec(head) or detect_codec(head.translate(None, _PADDING)))


def text_blocks(file: IO[bytes], name: str) -> Iterator[str]:
    """Lines end in a line feed alone. Byte order marks, NUL and Ctrl-Z are gone."""
    head = file.read(HEAD)
    if not is_text(head):
        raise NextwordError(f"{name} is not text.")
    pieces: Iterable[bytes] = chain([head], iter(lambda: file.read(BLOCK), b""))
    if codec := _wide_codec(head):
        pieces = map(str.encode, codecs.iterdecode(pieces, codec, "replace"))
    decoder = _Decoder()
    for block in _whole_lines(pieces):
        yield decoder.decode(block).replace("\ufeff", "")


def _wide_codec(head: bytes) -> str | None:
    codec = detect_codec(head) if b"\0" in head or head.startswith(_WIDE_MARKS) else None
    if not codec or not codec.startswith(_WIDE):
        return None
    # A few NULs make short text look like UTF-16, but read so, it would lose its spaces.
    spaces = sum(map(head.decode(codec, "replace").count, " \n"))
    keeps_spaces = 2 * spaces > sum(map(head.count, b" \n")) or 3 * head.count(0) > len(head)
    return codec if keeps_spaces or head.startswith(_WIDE_MARKS) else None


def _whole_lines(pieces: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for piece in pieces:
        data = rest + piece
        # A carriage return at the very end may be half of a pair.
        end = data.rfind(b"\n") + 1
        end = data.rfind(b"\r", end, -1) + 1 or end
        if not end and len(data) > BLOCK:
            end = data.rfind(b" ") + 1 or len(data)
        rest = data[end:]
        if end:
            yield _plain(data[:end])
    if rest.strip(_PADDING):
        yield _plain(rest)


def _plain(block: bytes) -> bytes:
    if b"\0" in block or b"\x1a" in block:
        block = _PADDING_RUN.sub(_space_between_words, block)
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return block if block.endswith(b"\n") else block + b"\n"


def _space_between_words(run: re.Match[bytes]) -> bytes:
    before, after = run.string[run.start() - 1 : run.start()], run.string[run.end() : run.end() + 1]
    return b" " if before.strip() and after.strip() else b""


class _Decoder:
    def __init__(self) -> None:
        self._evidence = b""
        """Earlier lines that were not UTF-8, since a later block may have too few to judge by."""

    def decode(self, block: bytes) -> str:
        try:
            return block.decode()
        except UnicodeDecodeError:
            lines = block.split(b"\n")
        legacy = [not line.isascii() and not _mostly_utf8(line) for line in lines]
        sample = self._evidence + b"\n".join(
            line for line, is_legacy in zip(lines, legacy, strict=True) if is_legacy
        )
        self._evidence = sample[: sample.rfind(b"\n", 0, HEAD) + 1]
        codec = detect_codec(sample) or "utf-8"
        return "\n".join(
            line.decode(codec if is_legacy else "utf-8", "replace")
            for line, is_legacy in zip(lines, legacy, strict=True)
        )


def _mostly_utf8(line: bytes) -> bool:
    """Whether it has as many well-formed characters beyond ASCII as faults."""
    valid = line.decode(errors="ignore")
    well_formed = len(valid) - len(valid.encode("ascii", "ignore"))
    return well_formed > 0 and well_formed >= len(line.decode(errors="replace")) - len(valid)
