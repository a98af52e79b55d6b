"""Setting up the process for a window, and ending it without losing anything."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable

from PySide6.QtCore import QSocketNotifier
from PySide6.QtWidgets import QApplication

from nextword_desktop.engine.memory import use_one_heap
from nextword_desktop.errors import report_without_text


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
