"""Setting up the process for a window, and ending it without losing anything."""

import gc
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from types import TracebackType

from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import QApplication

from nextword_desktop.engine.memory import use_one_heap
from nextword_desktop.ui.system.command import RunningCommand
from nextword_desktop.ui.window import Window

_LONGEST_WAIT_SECONDS = 60


def make_application() -> QApplication:
    sys.excepthook = report_without_text
    threading.excepthook = lambda hook: report_without_text(hook.exc_type, None, hook.exc_traceback)
    use_one_heap()
    # A key then waits a fifth of a millisecond for a busy thread, and not five.
    sys.setswitchinterval(0.0002)
    # A full collection walks every line of every text, while all threads wait.
    gc.set_threshold(2000, 10, 1000)
    # Nothing here is worth numpy's pool of threads, which spin when they start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if getattr(sys, "frozen", False):
        # A browser that we start must not load the bundle's libraries.
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Nextword")
    application.setDesktopFileName("nextword")
    return application


def report_without_text(
    kind: type[BaseException], _error: BaseException | None, trace: TracebackType | None
) -> None:
    """Where a bug is, without the exception's message, which may quote what was typed."""
    print("Traceback:\n", *traceback.format_tb(trace), kind.__name__, sep="", file=sys.stderr)


def on_termination(application: QApplication, end: Callable[[], object]) -> None:
    """Python handles a signal only when it next runs, so the signal has to wake Qt's loop."""
    if sys.platform == "win32":
        return
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    notifier = QSocketNotifier(reader, QSocketNotifier.Type.Read, application)
    notifier.activated.connect(lambda: os.read(reader, 64) and end())


def finish(window: Window) -> None:
    """Wait for every write that has begun."""
    window.leave(keep_unsaved=True)
    window.hide()
    for queue in (window.services.own_files, *window.services.unfinished):
        queue.wait(_LONGEST_WAIT_SECONDS)
    for command in window.findChildren(RunningCommand):
        command.wait()
    window.assistant.worker.stop(wait_seconds=2)
