"""The child process of the window benchmarks: Nextword, or a bare QPlainTextEdit beside it.

    python -m benchmarks.probe nextword|neural|speaking|bare start|type|idle [FILE]

It prints one JSON value a line, and imports nothing slow that its subject does not.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSocketNotifier, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit

IDLE_SECONDS = 10
PAUSE_MS = 500
"""Between the start and opening a file, as if someone were choosing it."""


def report(value: object) -> None:
    print(json.dumps(value), flush=True)


class Paints(QObject):
    def __init__(self, editor: QPlainTextEdit) -> None:
        super().__init__(editor)
        self.count = 0
        editor.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.count += event.type() == QEvent.Type.Paint
        return False


def when(condition: Callable[[], object], then: Callable[[], object]) -> None:
    QTimer.singleShot(1, lambda: then() if condition() else when(condition, then))


def take_keys(editor: QPlainTextEdit) -> None:
    """Each line of stdin is a key and when it was pressed. Report how long until it is painted."""
    cursor = editor.textCursor()
    cursor.setPosition(editor.document().findBlockByNumber(editor.blockCount() // 2).position())
    editor.setTextCursor(cursor)
    editor.centerCursor()
    paints = Paints(editor)

    def on_keys() -> None:
        for line in os.read(0, 65536).splitlines():
            character, pressed = json.loads(line)
            code = Qt.Key.Key_Return if character == "\r" else ord(character.upper())
            before = paints.count
            for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
                event = QKeyEvent(kind, code, Qt.KeyboardModifier.NoModifier, character)
                QApplication.sendEvent(editor, event)
            QApplication.sendPostedEvents()
            while paints.count == before:
                QApplication.processEvents()
            report(time.monotonic() - pressed)

    QSocketNotifier(0, QSocketNotifier.Type.Read, editor).activated.connect(on_keys)


def stay_idle() -> None:
    used = time.process_time()
    QTimer.singleShot(
        1000 * IDLE_SECONDS, lambda: report((time.process_time() - used) / IDLE_SECONDS)
    )


def go_on(task: str, editor: QPlainTextEdit, since: float) -> None:
    editor.viewport().repaint()
    report(time.monotonic() - since)
    if task == "type":
        take_keys(editor)
    elif task == "idle":
        QTimer.singleShot(3000, stay_idle)


def run_bare(task: str, path: Path | None) -> None:
    application = QApplication([])
    editor = QPlainTextEdit()
    font = editor.font()
    font.setPointSize(13)
    editor.setFont(font)
    editor.resize(720, 370)  # As large as Nextword's text is at first.
    paints = Paints(editor)
    editor.show()

    def begin() -> None:
        since = time.monotonic()
        if path:
            editor.setPlainText(path.read_text(encoding="utf-8"))
        go_on(task, editor, since)

    when(lambda: paints.count, lambda: QTimer.singleShot(PAUSE_MS * bool(path), begin))
    application.exec()


def run_nextword(task: str, path: Path | None, *, is_speaking: bool) -> None:
    from nextword_desktop.ui import app
    from nextword_desktop.ui.system import process
    from nextword_desktop.ui.window import Window

    application = process.make_application()

    def speak(window: Window, then: Callable[[], object]) -> None:
        """From just above where the keys go, so that the spoken word is on screen."""
        from nextword_desktop.text.buffer import Place
        from nextword_desktop.ui.speech.controller import SpeechController

        speech, editor = window.findChild(SpeechController), window.tabs.current.editor
        assert speech
        speech.speak_part(editor, Place(editor.blockCount() // 2 - 4, 0), editor.buffer.end())
        speech.changed.connect(lambda: os._exit(1))  # Silence would spoil the figures.
        when(lambda: editor.decorations.spoken, then)

    def watch() -> None:
        window = next(top for top in application.topLevelWidgets() if isinstance(top, Window))

        def begin() -> None:
            since = time.monotonic()
            if path:
                window.tabs.open(path)
            tab = window.tabs.current
            then = partial(go_on, task, tab.editor, since)
            when(lambda: not tab.is_busy, partial(speak, window, then) if is_speaking else then)

        when(
            lambda: window.bar.buttons[0].label,
            lambda: QTimer.singleShot(PAUSE_MS * bool(path), begin),
        )

    QTimer.singleShot(0, watch)
    app.run(application, [])


if __name__ == "__main__":
    subject, task, *files = sys.argv[1:]
    run = (
        run_bare if subject == "bare" else partial(run_nextword, is_speaking=subject == "speaking")
    )
    run(task, Path(files[0]) if files else None)
