"""Whole documents typed at 80 words a minute in the real window, with the neural model.

Just before each key the typist takes the grey phrase if it is wholly right, or else the word if
it is among the suggestions. So an answer that comes late saves nothing.
"""

import re
import tempfile
import time
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer

from nextword_desktop.engine.worker import Answer, Neural
from nextword_desktop.storage.paths import user_folder
from nextword_desktop.text.folding import spelling
from nextword_desktop.ui.access.keyboard import send_character, send_key
from nextword_desktop.ui.models.selection import ModelSelection
from nextword_desktop.ui.self_test import wait_until
from nextword_desktop.ui.system import process
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.window import Window

_KEY_MS = 60_000 // (80 * 5)
# Enough for the neural model to move on twice, and read its passage anew.
_CHARACTERS = 5000
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_PLAIN = Qt.KeyboardModifier.NoModifier


def typist(texts: Path) -> None:
    process.make_application()
    print(f"{'':<28}savings  neural answers  at a word's start  share of a core")
    for path in (*texts.glob("authors/*.later.txt"), texts / "dev/en/blogs.txt"):
        with tempfile.TemporaryDirectory() as home:
            window = Window(Services(Path(home), neural_home=user_folder()), ModelSelection.load)
            window.show()
            window.activateWindow()
            window.assistant.worker.start()
            if not wait_until(lambda: window.neural.state is Neural.ON):  # noqa: B023
                raise SystemExit("The neural model is not installed.")
            text = path.read_text(encoding="utf-8")[:_CHARACTERS].rpartition(" ")[0]
            print(f"{path.name:<28}{_type(window, text)}", flush=True)
            process.finish(window)


def _type(window: Window, text: str) -> str:
    count: Counter[str] = Counter()

    def note(answer: Answer) -> None:
        begins = not answer.request.before[-1:].isalpha()
        count.update(answers=1, neural=answer.is_neural)
        count.update(starts=begins, neural_starts=begins and answer.is_neural)

    window.assistant.suggested.connect(note)
    words = {at: word for word in _WORD.finditer(text) for at in range(*word.span())}
    used, since, at = time.process_time(), time.monotonic(), 0
    loop, beat = QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer)
    beat.timeout.connect(loop.quit)
    beat.start(_KEY_MS)
    while at < len(text):
        loop.exec()
        at = _press(window, text, at, words.get(at))
        count["keys"] += 1
    core = (time.process_time() - used) / (time.monotonic() - since)
    return (
        f"{1 - count['keys'] / len(text):7.1%}{count['neural'] / count['answers']:16.1%}"
        f"{count['neural_starts'] / count['starts']:19.1%}{core:17.1%}"
    )


def _press(window: Window, text: str, at: int, word: re.Match[str] | None) -> int:
    """Press one key, and return how far the text then is."""
    editor = window.tabs.current.editor
    grey = editor.grey.text
    labels = [spelling(button.label) for button in window.suggestions.buttons]
    end = at + len(grey)
    if grey and spelling(text[at:end]) == spelling(grey) and not text[end : end + 1].isalpha():
        send_key(editor, Qt.Key.Key_Tab, _PLAIN)
    elif word and window.assistant.is_current and spelling(word[0]) in labels:
        window.assistant.accept(labels.index(spelling(word[0])))
        end = word.end()
    elif text[at] == "\n":
        send_key(editor, Qt.Key.Key_Return, _PLAIN)
        return at + 1
    else:
        send_character(editor, text[at])
        return at + 1
    return end + text.startswith(" ", end)
