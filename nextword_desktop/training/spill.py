"""Arrays that wait for a later stage: in memory up to a limit, and past it on the disk."""

import contextlib
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.errors import NextwordError


class Spill:
    """Its file has no name, so the system removes it however the process ends."""

    def __init__(self, folder: Path, most_bytes: int) -> None:
        self._folder = folder
        self._room = most_bytes
        self._kept: list[NDArray[Any]] = []
        self._file: IO[bytes] | None = None
        self._end = 0
        self._closed = False
        self._lock = threading.Lock()

    def another(self, most_bytes: int) -> Spill:
        return Spill(self._folder, most_bytes)

    def put(self, array: NDArray[Any]) -> Spilled:
        array = np.ascontiguousarray(array)
        with self._in_use():
            on_disk = array.nbytes > self._room
            if on_disk:
                self._file = self._file or tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
                place = self._file.seek(self._end)
                self._end += self._file.write(array.data)
                self._file.flush()
            else:
                place = len(self._kept)
                self._kept.append(array)
                self._room -= array.nbytes
        return Spilled(self, on_disk, place, array.shape, array.dtype)

    def get(self, spilled: Spilled, start: int, stop: int) -> NDArray[Any]:
        if not spilled.on_disk:
            return self._kept[spilled.place][start:stop]
        rows = np.empty((stop - start, *spilled.shape[1:]), spilled.dtype)
        if rows.size:
            with self._in_use():
                self._file.seek(spilled.place + start * rows[:1].nbytes)  # type: ignore[union-attr]
                self._file.readinto(rows.data)  # type: ignore[union-attr]
        return rows

    def close(self) -> None:
        with self._lock, contextlib.suppress(OSError):
            self._closed = True
            self._kept.clear()
            if self._file:
                self._file.close()

    @contextlib.contextmanager
    def _in_use(self) -> Iterator[None]:
        with self._lock:
            if self._closed:
                # This is what stops the other threads of a build that has failed.
                raise NextwordError("The build was stopped.")
            try:
                yield
            except OSError as error:
                raise NextwordError(
                    f"Cannot keep the build's working data in {self._folder}: {error.strerror}."
                    " Name another folder with --spill-folder."
                ) from error


@dataclass(frozen=True)
class Spilled:
    spill: Spill
    on_disk: bool
    place: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]

    def __len__(self) -> int:
        return self.shape[0]

    def get(self, start: int = 0, stop: int | None = None) -> NDArray[Any]:
        """The array or a range of its rows. It may be the stored one itself: do not change it."""
        return self.spill.get(self, start, len(self) if stop is None else stop)
