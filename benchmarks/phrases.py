"""How often a phrase is shown, how often it is wholly right, and the keys that it saves.

A typist goes through the text as for the keystroke savings, and sees a phrase after any key. The
typist takes it with one key if it is wholly right, and otherwise goes on as if it were not there.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from nextword_desktop import Predictor
from nextword_desktop.analysis.typist import PHRASE, keystrokes, targets
from nextword_desktop.engine.engine import Engine
from nextword_desktop.engine.worker import Worker
from nextword_desktop.predict.request import Answer, Options, Request
from nextword_desktop.text.cursor import Cursor

_CONFIDENCES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
_WORDS_A_FILE = 2000


def phrases(texts: Path) -> None:
    paths = sorted(texts.glob("dev/en/*.txt"))
    # The compact model shows too few phrases to be judged on less than all of the text.
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    report("compact", Predictor(), lines)
    lines = [line for path in paths for line in first_lines(path)]
    report("neural", Predictor(neural=True), lines)


def report(name: str, predictor: Predictor, lines: list[str]) -> None:
    characters = sum(map(len, lines))
    print(f"{name}: confidence, shown per 100 words, right, right before a letter, words, savings")
    for confidence in (*_CONFIDENCES, 2):
        count: Counter[str] = Counter()
        engine = Engine(Worker(predictor))
        for line in lines:
            _type(engine, Options(confidence=confidence), line, count)
        shown = max(count["shown"], 1)
        print(
            f"{confidence if confidence < 1 else 'off':>8}"
            f"{100 * count['shown'] / count['words']:8.1f}{count['right'] / shown:8.1%}"
            f"{count['right early'] / max(count['shown early'], 1):8.1%}"
            f"{count['length'] / shown:6.1f}{count['saved'] / characters:8.2%}",
            flush=True,
        )


def first_lines(path: Path) -> Iterator[str]:
    words = 0
    for line in path.read_text(encoding="utf-8").splitlines():
        if words < _WORDS_A_FILE:
            yield line
        words += len(targets(line))


def _type(engine: Engine, options: Options, line: str, count: Counter[str]) -> None:
    def look(at: int) -> Answer:
        cursor = Cursor.at(line[:at])
        answer = engine.answer(Request(cursor, options, wants_phrase=bool(cursor.before.strip())))
        if words := answer.phrase.words:
            count.update({"shown": 1, "length": len(words), "shown early": not cursor.prefix})
        return answer

    count["words"] += len(targets(line))
    for key in keystrokes(line, look):
        count["saved"] += key.end - key.start - 1
        if key.slot == PHRASE:
            count.update({"right": 1, "right early": key.begins_word})
