"""Telling whether a file still is what was read or written."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple, Self


class Fingerprint(NamedTuple):
    digest: str
    status: tuple[int, ...]
    """Spares reading the file for as long as it stays the same."""

    @classmethod
    def of(cls, digest: str, status: os.stat_result) -> Self:
        return cls(digest, _summary(status))


def new_digest() -> hashlib._Hash:
    return hashlib.sha256()


def fingerprint(path: Path, last: Fingerprint | None = None) -> Fingerprint | None:
    """None if no ordinary file is there. `last` is trusted if the file's status is unchanged."""
    try:
        if not path.is_file():
            return None
        status = path.stat()
        if last and last.status == _summary(status):
            return last
        with path.open("rb") as file:
            return Fingerprint.of(hashlib.file_digest(file, new_digest).hexdigest(), status)
    except FileNotFoundError:
        return None


def _summary(status: os.stat_result) -> tuple[int, ...]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
