"""Runs nextword-cli as a child process, so that long work can neither slow nor harm the window."""

import contextlib
import json
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, Signal
from shiboken6 import isValid

import nextword_desktop
from nextword_desktop.ui.system.background import single_shot
from nextword_desktop.ui.widgets.notices import Notices

_GRACE_MS = 3000
_NICENESS = 10
_STEPS = 1000
_PREFIX = "nextword-cli: "
_SKIPPED = re.compile(r"^Skipped (.*)\.\r?$", re.M)


class RunningCommand(QObject):
    progressed = Signal(str, float)
    """The task at hand, and how much of the whole is done."""
    succeeded = Signal()
    failed = Signal(str)
    ended = Signal()
    """In every case, also after `cancel`, and before the other two."""

    def __init__(self, parent: QObject, home: Path, arguments: Sequence[str | Path]) -> None:
        """Paths must be absolute."""
        super().__init__(parent)
        self._cancelled = False
        self.skipped: list[str] = []
        """What it left out of its input, once it has ended."""
        self.senders: list[tuple[str, int]] = []
        """If it failed for want of knowing which of them is the user."""
        self.report: dict[str, str] = {}
        """The result of a command that prints one as JSON."""
        self._process = process = QProcess(self)
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("NEXTWORD_HOME", str(home))
        environment.insert("PYTHONIOENCODING", "utf-8")
        process.setProcessEnvironment(environment)
        # Python looks for modules in the working folder, so that must be no folder of the user's.
        process.setWorkingDirectory(str(Path(nextword_desktop.__file__).parent.parent))
        process.setStandardInputFile(QProcess.nullDevice())
        process.started.connect(self._lower_priority)
        process.readyReadStandardOutput.connect(self._read)
        process.finished.connect(self._finish)
        process.errorOccurred.connect(self._on_error)
        self._killer = single_shot(self, _GRACE_MS, process.kill)
        program, *words = *_cli(), *map(str, arguments)
        process.setProgram(program)
        process.setArguments(words)
        # Later, so that even a failure to start reaches those who are about to connect.
        self._starter = single_shot(self, 0, process.start)
        self._starter.start()

    def show_on(self, notices: Notices, topic: str, message: str) -> None:
        """As a bar with a Cancel button."""
        bar = notices.progress(topic, message, self.cancel)

        def advance(_task: str, done: float) -> None:
            if isValid(bar):
                bar.setMaximum(_STEPS)
                bar.setValue(round(done * _STEPS))

        self.progressed.connect(advance)

    def cancel(self) -> None:
        """The command is given a moment to clean up."""
        self._cancelled = True
        if self._starter.isActive():
            self._starter.stop()
            self._end()
        else:
            self._process.terminate()
            self._killer.start()

    def wait(self) -> None:
        """Only for the moment of leaving, when the window is gone."""
        self.cancel()
        if not self._process.waitForFinished(_GRACE_MS):
            self._process.kill()
            self._process.waitForFinished(_GRACE_MS)

    def _lower_priority(self) -> None:
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.processId(), _NICENESS)

    def _read(self) -> None:
        while self._process.canReadLine():
            with contextlib.suppress(ValueError, LookupError, TypeError):
                update = json.loads(bytes(self._process.readLine().data()))
                if "senders" in update:
                    self.senders = update["senders"]
                elif "task" not in update:
                    self.report = update
                elif not self._cancelled:
                    self.progressed.emit(update["task"], update["done"])

    def _on_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._end(f"nextword-cli cannot be started: {self._process.errorString()}.")

    def _finish(self, code: int, status: QProcess.ExitStatus) -> None:
        said = bytes(self._process.readAllStandardError().data()).decode(errors="replace")
        self.skipped = _SKIPPED.findall(said)
        _, explained, message = said.rpartition(_PREFIX)
        if not code and status == QProcess.ExitStatus.NormalExit:
            self._end()
        else:
            self._end(message.strip() if explained else f"The work ended unexpectedly ({code}).")

    def _end(self, problem: str = "") -> None:
        self.ended.emit()
        if not self._cancelled:
            self.failed.emit(problem) if problem else self.succeeded.emit()
        self.deleteLater()


def _cli() -> list[str]:
    if getattr(sys, "frozen", False):
        window = Path(sys.executable)
        return [str(window.with_name(f"nextword-cli{window.suffix}"))]
    return [sys.executable, "-m", "nextword_desktop.cli"]
