"""Running slow work off the GUI thread, and bringing its result back."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from nextword_desktop.errors import NextwordError, explain


def single_shot(parent: QObject, milliseconds: int, slot: Callable[[], object]) -> QTimer:
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(slot)
    return timer


class Dispatcher(QObject):
    """Calls functions on the GUI thread. It has to outlive the threads that use it."""

    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, function: Callable[[], object]) -> None:
        self._posted.emit(function)

    def _call(self, function: Callable[[], object]) -> None:
        function()


class IoQueue:
    """Runs jobs in order, on a thread that exists only while there are some."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._jobs: deque[Callable[[], None]] = deque()
        self._idle = threading.Condition()
        self._epoch = 0

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def run[T](
        self,
        job: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[NextwordError], object] | None = None,
    ) -> None:
        """`done` or `failed` is then called on the GUI thread."""
        with self._idle:
            self._jobs.append(partial(self._attempt, job, done, failed, self._epoch))
            if len(self._jobs) == 1:
                threading.Thread(target=self._work, daemon=True).start()

    def forget_results(self) -> None:
        """The jobs so far still run, but nobody is told how they ended."""
        self._epoch += 1

    def wait(self, seconds: float) -> bool:
        """Only while no window is on show: before it opens, and on leaving."""
        with self._idle:
            return self._idle.wait_for(lambda: not self._jobs, seconds)

    def _work(self) -> None:
        while True:
            self._jobs[0]()
            with self._idle:
                self._jobs.popleft()
                if not self._jobs:
                    self._idle.notify_all()
                    return

    def _attempt(
        self,
        job: Callable[[], Any],
        done: Callable[[Any], object] | None,
        failed: Callable[[NextwordError], object] | None,
        epoch: int,
    ) -> None:
        try:
            result, callback = job(), done
        except Exception as error:  # noqa: BLE001 - `explain` reports what it does not expect.
            result, callback = explain(error), failed
        if callback:
            self._dispatcher.post(lambda: epoch == self._epoch and callback(result))
