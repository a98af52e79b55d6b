"""The entry point of `nextword`."""

import argparse
import os
import sys
from functools import partial
from pathlib import Path
from typing import NoReturn

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

import nextword_desktop
from nextword_desktop.access import ways
from nextword_desktop.errors import explain
from nextword_desktop.storage.paths import user_folder
from nextword_desktop.ui.dialogs.prompts import message_box
from nextword_desktop.ui.models.selection import selection_of
from nextword_desktop.ui.system import process
from nextword_desktop.ui.system.instance import Instance
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.warm_up import WarmUp
from nextword_desktop.ui.window import Window

_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def main() -> NoReturn:
    parser = argparse.ArgumentParser(
        prog="nextword", description="A text editor that predicts your next word, offline."
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="text files to open")
    parser.add_argument("--model", type=Path, metavar="FILE", help="a model of your own")
    parser.add_argument("--access", choices=ways.NAMES, help="start with this way of writing")
    parser.add_argument(
        "--self-test", action="store_true", help="try and time the window; with FILE, more of it"
    )
    parser.add_argument(
        "--version", action="version", version=f"Nextword {nextword_desktop.__version__}"
    )
    options = parser.parse_args()
    if sys.platform == "linux" and not any(map(os.environ.get, _SCREEN_VARIABLES)):
        sys.exit("nextword: There is no display to open a window on.")
    application = process.make_application()
    try:
        if options.self_test:
            from nextword_desktop.ui.self_test import self_test

            status = self_test(options.model, options.files[:1])
        else:
            files = [path.absolute() for path in options.files]
            status = run(application, files, options.model, options.access or "")
    except Exception as error:  # noqa: BLE001 - `explain` reports what it does not expect.
        cause = explain(error)
        print(f"nextword: {cause}", file=sys.stderr, flush=True)
        if not options.self_test:  # A start from a menu has no terminal.
            message_box(None, "Nextword Cannot Start", str(cause)).exec()
        status = 1
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    # All is written. Taking a large text apart piece by piece would only keep the user waiting.
    os._exit(status)


def run(
    application: QApplication, files: list[Path], model: Path | None = None, way: str = ""
) -> int:
    home = user_folder()
    instance = Instance(home)
    if not instance.claim(files, way):
        return 0
    services = Services(home)
    if way:
        services.choose_way(way)
    warm_up = WarmUp(services)
    window = Window(services, selection_of(services).replaced_by(model))
    warm_up.before_showing(window.suggestions)
    _open(window, files)
    # The timer fires after the first paint, which loading numpy would otherwise hold up.
    QTimer.singleShot(0, window.suggestions.worker.start)
    instance.called.connect(partial(_open, window))
    instance.way_chosen.connect(services.choose_way)
    instance.listen(services.dispatcher)
    if sys.platform == "darwin":
        application.installEventFilter(_FinderRequests(window))

    def end() -> None:
        window.leave(keep_unsaved=True)
        application.exit()

    process.on_termination(application, end)
    status = application.exec()
    window.finish()
    instance.release()
    return status


def _open(window: Window, files: list[Path]) -> None:
    for path in files:
        window.tabs.open(path, may_be_new=True)
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()


class _FinderRequests(QObject):
    """macOS hands over files as events, and not as arguments."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            _open(self._window, [Path(event.file())])
        return isinstance(event, QFileOpenEvent)
