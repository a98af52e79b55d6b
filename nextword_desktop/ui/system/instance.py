"""One window for each user: a later launch leaves its files in an inbox folder and ends.

A folder needs no socket, and its permissions keep other users out.
"""

import contextlib
import json
import os
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, Signal

from nextword_desktop.access import ways
from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.atomic import PRIVATE, make_private_folder, replacing, set_aside
from nextword_desktop.ui.system.background import Dispatcher, IoQueue

_PATIENCE_SECONDS = 15
_WAY = "--access="  # The files beside it have absolute paths.


class Instance(QObject):
    called = Signal(list)
    """Another launch wants these files opened, and the window raised."""
    way_chosen = Signal(str)

    def __init__(self, home: Path) -> None:
        super().__init__()
        self._inbox = home / "inbox"
        self._lock = QLockFile(str(home / "lock"))
        self._lock.setStaleLockTime(0)  # Age says nothing about its owner.

    def claim(self, files: list[Path], way: str = "") -> bool:
        """True if this launch is to open the window; False once the running one has the files."""
        letter = self._inbox / f"{time.time_ns()}-{os.getpid()}.json"
        try:
            make_private_folder(self._inbox.parent)
            _clear_way(Path(self._lock.fileName()), Path.is_file)
            _clear_way(self._inbox, Path.is_dir)
            make_private_folder(self._inbox)
            if self._take_lock():
                return True
            with replacing(letter, PRIVATE) as file:
                file.write(json.dumps([*map(str, files), *([_WAY + way] if way else [])]).encode())
        except OSError:
            return True  # With nowhere to write, there is nothing to share with another window.
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while letter.exists():
            if self._take_lock():  # It was closing.
                letter.unlink(missing_ok=True)
                return True
            if time.monotonic() > deadline:
                letter.unlink(missing_ok=True)
                raise NextwordError(
                    "Nextword is already running, but does not answer. Wait for it, or end it and"
                    " start again: unsaved text comes back from its recovery copy."
                )
            time.sleep(0.02)
        return False

    def listen(self, dispatcher: Dispatcher) -> None:
        self._queue = IoQueue(dispatcher)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self._collect)
        if self._lock.isLocked():
            self._watcher.addPath(str(self._inbox))
            self._collect()

    def release(self) -> None:
        self._lock.unlock()

    def _take_lock(self) -> bool:
        # Whatever the file says, the system lets it be removed only if no process holds it.
        lock = self._lock
        if lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0)):
            return True
        return lock.error() != QLockFile.LockError.LockFailedError

    def _collect(self) -> None:
        self._queue.run(self._read_letters, self._deliver)

    def _deliver(self, letters: list[list[Path]]) -> None:
        for letter in letters:
            options = {Path(_WAY + way): way for way in ways.NAMES}
            for option in options.keys() & set(letter):
                self.way_chosen.emit(options[option])
            self.called.emit([path for path in letter if path not in options])

    def _read_letters(self) -> list[list[Path]]:
        letters = []
        for path in sorted(self._inbox.glob("*.json")):
            with contextlib.suppress(OSError, ValueError, TypeError):
                data = path.read_bytes()
                path.unlink()
                letters.append(list(map(Path, json.loads(data))))
        return letters


def _clear_way(path: Path, is_right_kind: Callable[[Path], bool]) -> None:
    """No running window made what is of another kind, or closed to this user."""
    if os.path.lexists(path) and not (is_right_kind(path) and os.access(path, os.R_OK | os.W_OK)):
        with contextlib.suppress(FileNotFoundError):
            set_aside(path)
