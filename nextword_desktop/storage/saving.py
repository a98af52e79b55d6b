"""Saving a user's file: atomically, and never over a version that the user has not seen."""

import codecs
import contextlib
import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.atomic import PRIVATE, replacing
from nextword_desktop.storage.disk import Fingerprint, fingerprint, new_digest
from nextword_desktop.storage.encoding import STRAY_BYTE, Encoding

_LINES_AT_ONCE = 2000


class UnencodableError(NextwordError):
    """The text has a character that the encoding lacks."""


class ChangedOnDiskError(NextwordError):
    """Another program has written the file since it was read."""

    def __init__(self, path: Path, found: Fingerprint) -> None:
        super().__init__(f"“{path.name}” was changed by another program.")
        self.found = found


class Saved(NamedTuple):
    fingerprint: Fingerprint
    remark: str
    """What the user should know about a save that succeeded, if anything."""


def encode(lines: list[str], ends: list[str], encoding: Encoding) -> Iterator[bytes]:
    encoder = codecs.getincrementalencoder(encoding.codec)(encoding.errors)
    if encoding.bom:
        yield encoder.encode("\ufeff")
    for first in range(0, len(lines), _LINES_AT_ONCE):
        part = slice(first, first + _LINES_AT_ONCE)
        text = "".join(chain.from_iterable(zip_longest(lines[part], ends[part], fillvalue="")))
        try:
            yield encoder.encode(text, final=part.stop >= len(lines))
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            found = (number for number, line in enumerate(lines[part]) if character in line)
            shown = STRAY_BYTE.sub("\ufffd", character)
            raise UnencodableError(
                f"{encoding} has no “{shown}” (U+{ord(shown):04X},"
                f" line {first + next(found, 0) + 1:,}), so the file was not saved."
            ) from error


def encodes_to(lines: list[str], ends: list[str], encoding: Encoding, file: Fingerprint) -> bool:
    digest = new_digest()
    try:
        for piece in encode(lines, ends, encoding):
            digest.update(piece)
    except UnencodableError:
        return False
    return digest.hexdigest() == file.digest


def save_file(
    path: Path,
    lines: list[str],
    ends: list[str],
    encoding: Encoding,
    expected: Fingerprint | None,
    *,
    largest: int = sys.maxsize,
    home: Path | None = None,
) -> Saved:
    def pieces() -> Iterator[bytes]:
        size = 0
        for piece in encode(lines, ends, encoding):
            size += len(piece)
            if size > largest:
                raise NextwordError(
                    f"“{path.name}” was not saved. In {encoding} it would be larger than"
                    f" {largest >> 20} MB, the most that Nextword opens."
                    " Move part of the text to another tab."
                )
            yield piece

    return replace_file(path, pieces(), expected, home=home)


def replace_file(
    path: Path,
    pieces: Iterable[bytes],
    expected: Fingerprint | None,
    *,
    private: bool = False,
    home: Path | None = None,
) -> Saved:
    """Replace the file that `expected` describes, or make a new one where there is none."""
    try:
        # Through a link to the file behind it, so that the link stays one.
        target = Path(os.path.realpath(path))
        old = _check_writable(target)
        digest = new_digest()
        remark = ""
        with replacing(target, PRIVATE if old or private else 0o666, home) as file:
            for piece in pieces:
                file.write(piece)
                digest.update(piece)
            if old:
                remark = _copy_attributes(target, old, file.fileno())
            # Slow steps first, so that another program has little time to get in between.
            file.flush()
            os.fsync(file.fileno())
            found = fingerprint(target)
            if found and not (expected and found.digest == expected.digest):
                raise ChangedOnDiskError(path, found)
    except OSError as error:
        raise NextwordError(f"Cannot save “{path.name}”: {error.strerror}.") from error
    # With no status, the next look reads the file, which may have been changed already.
    return Saved(Fingerprint(digest.hexdigest(), ()), remark)


def _check_writable(target: Path) -> os.stat_result | None:
    try:
        status = target.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "it is not an ordinary file")
    # A rename would get past the file's own permissions.
    if not (os.access(target, os.W_OK) and status.st_mode & 0o222):
        raise OSError(errno.EACCES, "it is read-only")
    return status


def _copy_attributes(target: Path, old: os.stat_result, descriptor: int) -> str:
    remarks = []
    if old.st_nlink > 1:
        remarks.append("It had other names (hard links), which still have the old text.")
    if sys.platform != "win32":
        mode = stat.S_IMODE(old.st_mode)
        for owner in (old.st_uid, -1):
            with contextlib.suppress(OSError):
                os.fchown(descriptor, owner, old.st_gid)
                break
        new = os.fstat(descriptor)
        if new.st_gid != old.st_gid:
            mode &= ~0o070 | (mode & 0o007) << 3  # Another group gets no more than everyone had.
        if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
            remarks.append("Its owner or group could not be kept.")
        # Some file systems have neither modes nor extended attributes.
        with contextlib.suppress(OSError):
            os.fchmod(descriptor, mode)
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            for name in os.listxattr(target):
                with contextlib.suppress(OSError):
                    os.setxattr(descriptor, name, os.getxattr(target, name))
    return " ".join(remarks)
