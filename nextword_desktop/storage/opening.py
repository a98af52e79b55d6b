"""Opening a user's file as lines, with all that it takes to write the same bytes back."""

import codecs
import re
import stat
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.disk import Fingerprint, new_digest
from nextword_desktop.storage.encoding import STRAY_BYTE, Encoding, detect_codec
from nextword_desktop.storage.saving import encodes_to

LARGEST_FILE = 128 * 2**20
LONGEST_LINE = 250_000
MOST_LINES = 5_000_000
# Small enough that no single step holds the interpreter for long.
_PIECE = 2**18
# Qt ends a paragraph at the last three as well.
_RARE_ENDS = "\u2029\ufdd0\ufdd1"
_LINE_END = re.compile(f"(\r\n?|[\n{_RARE_ENDS}])")


class EncodingError(NextwordError):
    """The file might open in another encoding."""


@dataclass(frozen=True)
class TextFile:
    path: Path
    lines: list[str]
    ends: list[str]
    encoding: Encoding
    fingerprint: Fingerprint
    round_trips: bool
    """False if saving would change bytes that nobody edited."""

    def remark(self) -> str:
        """Where the text has stray bytes, if it has any."""
        damaged = (
            number
            for number, line in enumerate(self.lines, 1)
            if not line.isascii() and STRAY_BYTE.search(line)
        )
        if not (first := next(damaged, 0)):
            return ""
        return (
            f"“{self.path.name}” has bytes that are not {Encoding(self.encoding.codec)},"
            f" first in line {first:,}. Each is shown as \ufffd, and saving keeps it."
        )


def read_file(path: Path, codec: str | None = None) -> TextFile:
    data, fingerprint = _read_bytes(path)
    codec = codec or detect_codec(data)
    if codec is None:
        raise EncodingError(f"“{path.name}” is not a text file, so it was not opened.")
    try:
        lines, ends = _split(_decode(data, codec), path.name)
    except UnicodeError as error:
        raise EncodingError(f"“{path.name}” cannot be read as {Encoding(codec)}.") from error
    encoding = Encoding(codec, bom=lines[0].startswith("\ufeff"))
    lines[0] = lines[0].removeprefix("\ufeff")
    # Unicode's encodings have one way to write each character. Some others have two.
    unicode = codec == "utf-8" or encoding.is_wide
    round_trips = unicode or encodes_to(lines, ends, encoding, fingerprint)
    return TextFile(path, lines, ends, encoding, fingerprint, round_trips)


def _read_bytes(path: Path) -> tuple[bytes, Fingerprint]:
    too_large = (
        f"“{path.name}” is larger than {LARGEST_FILE >> 20} MB, the most that Nextword opens."
    )
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "not an ordinary file"
            raise NextwordError(f"“{path.name}” is {kind}, so it was not opened.")
        if status.st_size > LARGEST_FILE:
            raise NextwordError(too_large)
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise NextwordError(f"Cannot open “{path.name}”: {error.strerror}.") from error
    if len(data) > LARGEST_FILE:
        raise NextwordError(too_large)
    digest = new_digest()
    digest.update(data)
    return data, Fingerprint.of(digest.hexdigest(), status)


def _decode(data: bytes, codec: str) -> Iterator[str]:
    """The text in pieces, none of which ends in the middle of a CR LF."""
    decoder = codecs.getincrementaldecoder(codec)(Encoding(codec).errors)
    held = ""
    for start in range(0, len(data), _PIECE):
        text = held + decoder.decode(data[start : start + _PIECE])
        held = "\r" if text.endswith("\r") else ""
        yield text.removesuffix("\r")
    yield held + decoder.decode(b"", final=True)


def _split(pieces: Iterator[str], name: str) -> tuple[list[str], list[str]]:
    lines = [""]
    ends: list[str] = []
    for text in pieces:
        newline = "\r\n" if "\r" in text else "\n"
        new = text.split(newline)
        uniform = text.count("\n") == len(new) - 1 >= text.count("\r")
        if uniform and not any(end in text for end in _RARE_ENDS):
            ends += [newline] * (len(new) - 1)
        else:
            parts = _LINE_END.split(text)
            new = parts[::2]
            ends += map(sys.intern, parts[1::2])
        new[0] = lines.pop() + new[0]
        lines += new
        if max(map(len, new)) > LONGEST_LINE:
            raise NextwordError(
                f"“{name}” has a line of more than {LONGEST_LINE:,} characters,"
                " the most that Nextword opens."
            )
        if len(lines) > MOST_LINES:
            raise NextwordError(
                f"“{name}” has more than {MOST_LINES:,} lines, the most that Nextword opens."
            )
    return lines, ends
