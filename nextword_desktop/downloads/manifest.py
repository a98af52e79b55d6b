"""The file that says what an installed model's folder holds, and shows whether it is whole."""

import json
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.atomic import replacing


@dataclass(frozen=True)
class Manifest:
    noun: str
    """What messages call the model."""
    file: str
    version: int

    def write(self, folder: Path, files: Iterable[str], **facts: object) -> None:
        model = {**facts, "checksums": {file: _checksum(folder / file) for file in files}}
        with replacing(folder / self.file) as file:
            whole = {"version": self.version, "model": model, "checksum": _digest(model)}
            file.write(json.dumps(whole, indent=1).encode())

    def read[T](self, folder: Path, make: Callable[[dict[str, Any]], T]) -> T:
        """`make` is given the facts and "checksums". If they do not suit it, that is damage."""
        try:
            whole = json.loads((folder / self.file).read_bytes())
            if whole["version"] > self.version:
                raise NextwordError(
                    f"The {self.noun} in {folder} is from a newer Nextword. Update Nextword."
                )
            if whole["checksum"] != _digest(whole["model"]):
                raise self._damaged(folder / self.file)
            return make(whole["model"])
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise self._damaged(folder / self.file) from error

    def verify(self, folder: Path, checksums: dict[str, int]) -> None:
        """A flipped bit in the weights would raise no error, and only make the results worse."""
        for file, expected in checksums.items():
            try:
                if _checksum(folder / file) != expected:
                    raise self._damaged(folder / file)
            except OSError as error:
                raise self._damaged(folder / file) from error

    def _damaged(self, file: Path) -> NextwordError:
        return NextwordError(
            f"The {self.noun} is damaged: {file} is missing or has changed. Install it again."
        )


def folder_size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir())


def _digest(model: object) -> int:
    return zlib.crc32(json.dumps(model).encode())


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
