"""One window for each user: a later launch leaves its files in an inbox folder and ends.

A folder needs no socket, and its permissions keep other users out.
"""

import contextlib
import json
import os
import time
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QLockFile, QObject, Signal

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.atomic import PRIVATE, make_private_folder, replacing
from nextword_desktop.ui.system.background import Dispatcher, IoQueue

_PATIENCE_SECONDS = 15


class Instance(QObject):
    called = Signal(list)
    """Another launch wants these files opened, and the window raised."""

    def __init__(self, home: Path) -> None:
        super().__init__()
        self._inbox = home / "inbox"
        self._lock = QLockFile(str(home / "lock"))
        self._lock.setStaleLockTime(0)  # Only a dead owner makes it stale, and never its age.

    def claim(self, files: list[Path]) -> bool:
        """True if this launch is to open the window; False once the running one has the files."""
        letter = self._inbox / f"{time.time_ns()}-{os.getpid()}.json"
        try:
            make_private_folder(self._inbox.parent)
            make_private_folder(self._inbox)
            if self._take_lock():
                return True
            with replacing(letter, PRIVATE) as file:
                file.write(json.dumps(list(map(str, files))).encode())
        except OSError:
            return True  # With nowhere to write, there is nothing to share with another window.
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while letter.exists():
            if self._take_lock():  # It was closing.
                letter.unlink(missing_ok=True)
                return True
            if time.monotonic() > deadline:
                raise NextwordError("Nextword is already running, but does not answer.")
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
        return self._lock.tryLock(0) or self._lock.error() != QLockFile.LockError.LockFailedError

    def _collect(self) -> None:
        self._queue.run(self._read_letters, self._deliver)

    def _deliver(self, letters: list[list[Path]]) -> None:
        for files in letters:
            self.called.emit(files)

    def _read_letters(self) -> list[list[Path]]:
        letters = []
        for path in sorted(self._inbox.glob("*.json")):
            with contextlib.suppress(ValueError, TypeError):
                letters.append(list(map(Path, json.loads(path.read_bytes()))))
            path.unlink()
        return letters
