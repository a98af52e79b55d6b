"""Where the keystrokes go that the neural model does not save, by letter and by kind of word."""

from collections import Counter
from pathlib import Path

from benchmarks.phrases import first_lines
from nextword_desktop import Predictor
from nextword_desktop.analysis.typist import keystrokes, targets
from nextword_desktop.engine.engine import Engine
from nextword_desktop.engine.worker import Worker
from nextword_desktop.predict.language import Language
from nextword_desktop.predict.request import Request
from nextword_desktop.text.cursor import Cursor

_LETTERS = ("first letters", "second letters", "third letters", "later letters")


def remaining_keys(texts: Path) -> None:
    predictor = Predictor(neural=True)
    engine, keys = Engine(Worker(predictor)), Counter[tuple[str, str]]()
    for line in (line for path in sorted(texts.glob("dev/en/*.txt")) for line in first_lines(path)):
        words = {at: (start, end) for start, end in targets(line) for at in range(start, end)}
        for key in keystrokes(
            line,
            lambda at: engine.answer(Request(Cursor.at(line[:at]), predictor.options)),  # noqa: B023
        ):
            if key.start not in words:
                keys["no word", "spaces, digits and marks"] += 1
                continue
            start, end = words[key.start]
            letter = _LETTERS[min(key.start - start, len(_LETTERS) - 1)]
            kind = _kind(predictor.languages[0], line[start:end])
            keys[kind, letter if key.slot is None else "accepting"] += 1
    for (kind, use), count in sorted(keys.items()):
        print(f"{kind:<16}{use:<28}{count / keys.total():6.1%}")


def _kind(language: Language, word: str) -> str:
    if word.lower().replace("’", "'") in language.profile.stop_words:
        return "function words"
    if not language.frequency(word.replace("’", "'")):
        return "unknown words"
    return "other words" if word.islower() else "capitalised"
