"""`nextword --self-test`: the real window does its main job, in a temporary folder."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressBar

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.paths import user_folder
from nextword_desktop.ui import process
from nextword_desktop.ui.choice import starting_with
from nextword_desktop.ui.keyboard import send_character, send_key
from nextword_desktop.ui.services import Services
from nextword_desktop.ui.window import Window
from nextword_desktop.ui.worker import Answer, Neural

_PATIENCE_SECONDS = 30


def wait_until(condition: Callable[[], object], seconds: float = _PATIENCE_SECONDS) -> bool:
    """Run the event loop until `condition` holds."""
    loop, timer = QEventLoop(), QTimer()
    deadline = time.monotonic() + seconds

    def look() -> None:
        if time.monotonic() > deadline:
            loop.exit(1)
        elif condition():
            loop.exit(0)

    timer.timeout.connect(look)
    timer.start(1)
    gave_up = loop.exec()
    timer.stop()
    return not gave_up


def _complaints(window: Window) -> str:
    notices = [*window.notices.shown.values(), *window.tabs.current.notices.shown.values()]
    return " ".join(notice.message for notice in notices if not notice.findChild(QProgressBar))


def _gets_neural_answer(window: Window, answers: list[Answer]) -> bool:
    """Types and deletes a letter, since an answer that came late shows only at the next key."""
    editor = window.tabs.current.editor
    if window.assistant.is_current and not answers[-1].is_neural:
        if answers[-1].request.before.endswith(" "):
            send_character(editor, "h")
        else:
            send_key(editor, Qt.Key.Key_Backspace, Qt.KeyboardModifier.NoModifier)
    return bool(answers) and answers[-1].is_neural


def self_test(model: Path | None) -> int:
    last = time.perf_counter()

    def check(step: str, condition: Callable[[], object]) -> None:
        nonlocal last
        wait_until(lambda: condition() or _complaints(window))
        if not condition():
            raise NextwordError(f"The self-test failed at “{step}”. {_complaints(window)}")
        print(f"{step:<20}{1000 * (time.perf_counter() - last):6.0f} ms", flush=True)
        last = time.perf_counter()

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "self-test.txt")
        path.write_text("Grüße für später.\n", encoding="utf-8", newline="")
        services = Services(Path(folder, "home"), neural_home=user_folder())
        services.change_settings(learning="on", learning_offered=True, neural_offered=True)
        window = Window(services, starting_with(model, services))
        try:
            window.show()
            check(
                "window", lambda: window.isVisible() and not window.windowIcon().pixmap(32).isNull()
            )
            window.assistant.worker.start()
            check("first suggestions", lambda: window.assistant.is_current)
            window.tabs.open(path)
            tab = window.tabs.current
            check("open", lambda: tab.editor.buffer.lines == ["Grüße für später.", ""])
            tab.editor.select(tab.editor.buffer.end())
            for character in "Thank you very ":
                send_character(tab.editor, character)
            first = window.suggestions.buttons[0]
            check("suggest", lambda: window.assistant.is_current and first.label == "much")
            send_key(tab.editor, Qt.Key.Key_1, Qt.KeyboardModifier.ControlModifier)
            check("accept", lambda: tab.editor.buffer.lines[-1] == "Thank you very much ")
            window.tabs.save(tab)
            expected = "Grüße für später.\nThank you very much ".encode()
            check("save", lambda: not tab.is_modified and path.read_bytes() == expected)
            learned: list[tuple[str, int]] = []
            window.learner.run(lambda schooling: schooling.store.words(), learned.extend)
            check("learn", lambda: ("much", 1) in learned)
            if window.neural.state in (Neural.LOADING, Neural.ON):
                answers: list[Answer] = []
                window.assistant.suggested.connect(answers.append)
                check("neural model", lambda: window.neural.state is Neural.ON)
                for character in "for your ":
                    send_character(tab.editor, character)
                check("neural suggestions", partial(_gets_neural_answer, window, answers))
        finally:
            process.finish(window)
    print("The self-test passed.")
    return 0
