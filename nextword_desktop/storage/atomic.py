"""Replacing a file so that it is all old or all new, whenever the process or the disk fails."""

import contextlib
import itertools
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

PRIVATE = 0o600


@contextlib.contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Write to a hidden file beside `path`, which takes its place once it is on the disk."""
    # A name of its own, since the target's may already be as long as names can be.
    stem = f".nextword-{zlib.crc32(os.fsencode(path.name)):08x}"
    for leftover in path.parent.glob(f"{stem}-*.tmp"):
        with contextlib.suppress(OSError):
            leftover.unlink()  # From a write of the same file that was killed.
    temporary = path.with_name(f"{stem}-{os.urandom(4).hex()}.tmp")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    descriptor = os.open(temporary, flags, mode)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
    sync_folder(path.parent)


def make_private_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def set_aside(path: Path) -> Path:
    """Rename a file that cannot be read, so that nothing overwrites it."""
    names = (path.with_name(f"{path.name}.unreadable-{number}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))


def sync_folder(folder: Path) -> None:
    """Make a rename last. Windows and some network drives cannot, and the data is safe anyway."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
