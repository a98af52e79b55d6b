"""Whole documents typed at 80 words a minute in the real window, with the neural model.

Just before each key the typist takes the grey phrase if it is wholly right, or else the word if
it is among the suggestions. So an answer that comes late saves nothing.
"""

import random
import re
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer

from nextword_desktop.analysis.typist import PHRASE, keystrokes
from nextword_desktop.engine.neural_thread import Neural
from nextword_desktop.engine.selection import ModelSelection
from nextword_desktop.predict.request import Answer, Phrase
from nextword_desktop.storage.paths import user_folder
from nextword_desktop.ui.access.named_keys import send_character, send_key
from nextword_desktop.ui.self_test import wait_until
from nextword_desktop.ui.system import process
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.window import Window

_KEY_MS = 60_000 // (80 * 5)
# Enough for the neural model to move on twice, and read its passage anew.
_CHARACTERS = 5000
_JUMPS = 25
_PLAIN = Qt.KeyboardModifier.NoModifier


def typist(texts: Path) -> None:
    process.make_application()
    print(f"{'':<28}savings  neural answers  at a word's start  share of a core")
    for path in (*texts.glob("authors/*.later.txt"), texts / "dev/en/blogs.txt"):
        with tempfile.TemporaryDirectory() as home:
            window = Window(Services(Path(home), neural_home=user_folder()), ModelSelection.load)
            window.show()
            window.activateWindow()
            window.suggestions.worker.start()
            if not wait_until(lambda: window.neural.state is Neural.ON):  # noqa: B023
                raise SystemExit("The neural model is not installed.")
            text = path.read_text(encoding="utf-8")[:_CHARACTERS].rpartition(" ")[0]
            print(f"{path.name:<28}{_type(window, text)}", flush=True)
            print(f"{'':<28}{_jump(window, path.read_text(encoding='utf-8'))}", flush=True)
            window.finish()


def _jump(window: Window, text: str) -> str:
    """To the starts of words all over a text, while the last place is still being read."""
    editor, answers = window.tabs.current.editor, []
    editor.selectAll()
    editor.insertPlainText(text)
    window.suggestions.suggested.connect(lambda answer: answers.append((time.monotonic(), answer)))
    places = [match.end() for match in re.finditer(" ", text)]
    seconds = []
    for place in random.Random(1).sample(places, _JUMPS):
        wait_until(lambda: False, seconds=1)
        cursor, since = editor.textCursor(), time.monotonic()
        cursor.setPosition(place)
        answers.clear()
        editor.setTextCursor(cursor)
        if wait_until(lambda: bool(answers)) and answers[0][1].is_neural:
            seconds.append(answers[0][0] - since)
    return (
        f"after {len(seconds)} of {_JUMPS} jumps the first answer was neural:"
        f" p50 {statistics.median(seconds or [0]):.2f} s, worst {max(seconds, default=0):.2f} s"
    )


def _type(window: Window, text: str) -> str:
    count: Counter[str] = Counter()

    def note(answer: Answer) -> None:
        begins = not answer.request.cursor.before[-1:].isalpha()
        count.update(answers=1, neural=answer.is_neural)
        count.update(starts=begins, neural_starts=begins and answer.is_neural)

    window.suggestions.suggested.connect(note)
    editor, used, since = window.tabs.current.editor, time.process_time(), time.monotonic()
    loop, beat = QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer)
    beat.timeout.connect(loop.quit)
    beat.start(_KEY_MS)

    def look(_at: int) -> Answer | None:
        offer = window.suggestions.engine.offer if window.suggestions.is_current else None
        # Grey text leaves out the word being typed, if that is whole.
        typed = offer.request.cursor.prefix if offer else ""
        shown = Phrase(tuple((typed + editor.grey.text).split()) if editor.grey.words else ())
        return offer and offer._replace(phrase=shown)

    for key in keystrokes(text, look):
        if key.slot == PHRASE:
            send_key(editor, Qt.Key.Key_Tab, _PLAIN)
        elif key.slot is not None:
            window.suggestions.accept(key.slot)
        elif text[key.start] == "\n":
            send_key(editor, Qt.Key.Key_Return, _PLAIN)
        else:
            send_character(editor, text[key.start])
        count["keys"] += 1
        loop.exec()
    core = (time.process_time() - used) / (time.monotonic() - since)
    return (
        f"{1 - count['keys'] / len(text):7.1%}{count['neural'] / count['answers']:16.1%}"
        f"{count['neural_starts'] / count['starts']:19.1%}{core:17.1%}"
    )
