"""Kills the real program at random moments while it types and saves, and checks what comes back.

The program types a known stream into the middle of a Windows-1252 file and into an untitled
text, and reports how far it is. After each kill, both must be back, and the file on disk must be
exactly one of the versions that were saved.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

from nextword_desktop.text.buffer import Place
from nextword_desktop.ui import app
from nextword_desktop.ui.access.named_keys import send_character, send_key
from nextword_desktop.ui.system import process
from nextword_desktop.ui.window import Window

PROMISED_SECONDS = 2.0
_ABOVE = "Grüße aus Köln, wo es schön ist und später regnet.\n" * 2000
_BELOW = "\nDas Ende, für heute." * 2000
_STREAM = "".join(f"wörd{number}" + " \n"[number % 9 == 8] for number in range(100_000))


@dataclass
class Outcome:
    kills: int = 0
    during_a_save: int = 0
    most_seconds_lost: float = 0.0


def _on_disk(typed: int) -> bytes:
    return (_ABOVE + _STREAM[:typed] + _BELOW).replace("\n", "\r\n").encode("cp1252")


def kill_repeatedly(kills: int, seed: int, longest_run: float = 2.6) -> Outcome:
    """Raises AssertionError if any text is damaged, or more than the promised seconds are lost."""
    rng = random.Random(seed)
    outcome = Outcome()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "letter.txt")
        path.write_bytes(_on_disk(0))
        environment = {
            **os.environ,
            "NEXTWORD_HOME": f"{folder}/home",
            "QT_QPA_PLATFORM": "offscreen",
        }
        command = [sys.executable, "-m", __name__, str(path)]
        history: list[tuple[float, list[int], bool]] = []
        killed_at = 0.0
        for run in range(kills + 1):
            with subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
            ) as child:
                assert child.stdout
                watchdog = threading.Timer(60, child.kill)
                watchdog.start()
                texts = json.loads(child.stdout.readline() or "null")
                watchdog.cancel()
                killer = threading.Timer(rng.uniform(0.05, longest_run) * (run < kills), child.kill)
                killer.start()
                reports = [json.loads(line) for line in child.stdout if line.endswith(b"\n")]
                killer.join()
            assert texts, "the program did not start"

            back = [len(texts[0]) - len(_ABOVE) - len(_BELOW), len(texts[1])]
            assert texts == [_ABOVE + _STREAM[: back[0]] + _BELOW, _STREAM[: back[1]]], "damaged"
            lost = [at for at, typed, _ in history if typed[0] > back[0] or typed[1] > back[1]]
            seconds = killed_at - lost[0] if lost else 0.0
            assert seconds <= PROMISED_SECONDS, f"{seconds:.2f} s of typing were lost"
            assert not history or all(map(int.__ge__, back, history[0][1], strict=False)), (
                "older text was lost"
            )
            saved = path.read_bytes()
            typed = len(saved.replace(b"\r\n", b"\n")) - len(_ABOVE) - len(_BELOW)
            assert saved == _on_disk(typed), "the file is neither an old version nor a new one"

            outcome.kills += bool(history)
            outcome.during_a_save += bool(history and history[-1][2])
            outcome.most_seconds_lost = max(outcome.most_seconds_lost, seconds)
            history = [(0.0, back, False), *map(tuple, reports)]
            killed_at = history[-1][0]
    return outcome


def _type_until_killed(path: Path) -> None:
    application = process.make_application()
    rng = random.Random()
    typed: list[int] = []

    def step() -> None:
        window = next(top for top in application.topLevelWidgets() if isinstance(top, Window))
        tabs = sorted(window.tabs.all(), key=lambda tab: not tab.path)
        if any(tab.opening for tab in tabs):
            return
        if len(tabs) == 1:
            tabs.append(window.tabs.new())
        if not typed:
            texts = [tab.editor.buffer.copy().text() for tab in tabs]
            print(json.dumps(texts), flush=True)
            typed.extend([len(texts[0]) - len(_ABOVE) - len(_BELOW), len(texts[1])])
            for tab, head in zip(tabs, (_ABOVE + _STREAM[: typed[0]], texts[1]), strict=True):
                tab.editor.select(Place(head.count("\n"), len(head.rpartition("\n")[2])))
        which = rng.randrange(2)
        character = _STREAM[typed[which]]
        if character == "\n":
            send_key(tabs[which].editor, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, "\r")
        else:
            send_character(tabs[which].editor, character)
        typed[which] += 1
        # Half of the time it saves often, and half of the time it relies on the journal.
        if int(time.monotonic() / 3) % 2 and rng.random() < 0.3:
            tabs[0].save()
        if "save" in tabs[0].notices.shown:
            # Killed between a save and its note in the journal, it asks before overwriting.
            tabs[0].save_as(path)
        print(json.dumps([time.monotonic(), typed, tabs[0].is_saving]), flush=True)

    timer = QTimer(interval=5)
    timer.timeout.connect(step)
    timer.start()
    app.run(application, [path])


if __name__ == "__main__":
    _type_until_killed(Path(sys.argv[1]))
