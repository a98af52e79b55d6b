"""Replacing a file so that it is all old or all new, whenever the process or the disk fails."""

import contextlib
import itertools
import os
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

PRIVATE = 0o600
_TEMPORARY = ".nextword-*.tmp"
_NOTE = ".unfinished"


@contextlib.contextmanager
def replacing(path: Path, mode: int = 0o666, home: Path | None = None) -> Iterator[BinaryIO]:
    """Write to a hidden file beside `path`, which takes its place once it is on the disk.

    A note in the data folder `home` lets `leftovers` find that file if the process is killed.
    """
    # A name of its own, since the target's may already be as long as names can be.
    stem = f".nextword-{zlib.crc32(os.fsencode(path.name)):08x}"
    for leftover in path.parent.glob(f"{stem}-*.tmp"):
        with contextlib.suppress(OSError):
            leftover.unlink()  # From a write of the same file that was killed.
    temporary = path.with_name(f"{stem}-{os.urandom(4).hex()}.tmp")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    with _noted(temporary, home) if home else contextlib.nullcontext():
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


@contextlib.contextmanager
def _noted(temporary: Path, home: Path) -> Iterator[None]:
    note = home / f"{temporary.stem}{_NOTE}"
    # Trouble with the data folder must never stop a save.
    with contextlib.suppress(OSError):
        make_private_folder(home)
        with replacing(note, PRIVATE) as file:
            file.write(os.fsencode(temporary.absolute()))
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            note.unlink()


def leftovers(home: Path) -> list[Path]:
    """What killed writes have left, in the order to delete it. Reads only the data folder."""
    # Not the inbox, where another launch may be writing just now.
    found = [path for path in home.rglob(_TEMPORARY) if path.parent != home / "inbox"]
    for note in home.glob(f"*{_NOTE}"):
        with contextlib.suppress(OSError):
            temporary = Path(os.fsdecode(note.read_bytes()))
            found += [temporary, note] if temporary.match(_TEMPORARY) else [note]
    return found


def make_private_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def set_aside(path: Path, *, copy: bool = False) -> Path:
    """Rename or copy a file that cannot be read, so that nothing overwrites it."""
    names = (path.with_name(f"{path.name}.unreadable-{number}") for number in itertools.count(1))
    kept = next(name for name in names if not os.path.lexists(name))
    return Path(shutil.copy(path, kept)) if copy else path.rename(kept)


def sync_folder(folder: Path) -> None:
    """Make a rename last. Windows and some network drives cannot, and the data is safe anyway."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
