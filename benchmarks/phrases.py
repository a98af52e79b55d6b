"""How often a phrase is shown, how often it is wholly right, and the keys that it saves.

A typist goes through the text as for the keystroke savings, and sees a phrase after any key. The
typist takes it with one key if it is wholly right, and otherwise goes on as if it were not there.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from nextword_desktop import Predictor
from nextword_desktop.predict.phrases import Phrase
from nextword_desktop.text.folding import spelling

_WORD = re.compile(r"(?<![@#\w])[^\W\d_]+(?:['’][^\W\d_]+)*")
_CONFIDENCES = (0.3, 0.4, 0.5, 0.55, 0.6, 0.7, 0.8)
_WORDS_A_FILE = 2000

# After each letter: whether the word is suggested, and the phrases from short to long.
Sights = list[tuple[bool, list[Phrase]]]


def phrases(texts: Path) -> None:
    paths = sorted(texts.glob("dev/en/*.txt"))
    # The compact model shows too few phrases to be judged on less than all of the text.
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    report("compact", Predictor(), lines)
    lines = [line for path in paths for line in _first_lines(path)]
    report("neural", Predictor(neural=True), lines)


def report(name: str, predictor: Predictor, lines: list[str]) -> None:
    seen = [
        (line, [_look(predictor, line, word) for word in _WORD.finditer(line)]) for line in lines
    ]
    characters = sum(map(len, lines))
    print(f"{name}: confidence, shown per 100 words, right, right before a letter, words, savings")
    for confidence in (*_CONFIDENCES, 2):
        count: Counter[str] = Counter()
        for line, sights in seen:
            _type(line, sights, confidence, count)
        shown = max(count["shown"], 1)
        print(
            f"{confidence if confidence < 1 else 'off':>8}"
            f"{100 * count['shown'] / count['words']:8.1f}{count['right'] / shown:8.1%}"
            f"{count['right early'] / max(count['shown early'], 1):8.1%}"
            f"{count['length'] / shown:6.1f}{count['saved'] / characters:8.2%}",
            flush=True,
        )


def _first_lines(path: Path) -> Iterator[str]:
    words = 0
    for line in path.read_text(encoding="utf-8").splitlines():
        if words < _WORDS_A_FILE:
            yield line
        words += len(_WORD.findall(line))


def _look(predictor: Predictor, line: str, word: re.Match[str]) -> Sights:
    sights: Sights = []
    for before in (line[:cursor] for cursor in range(*word.span())):
        is_suggested = spelling(word[0]) in map(spelling, predictor.predict(before))
        grown = predictor.phrases(before, confidence=_CONFIDENCES[0]) if before.strip() else []
        sights.append((is_suggested, list(grown)))
        if is_suggested:
            break
    return sights


def _type(line: str, sights: list[Sights], confidence: float, count: Counter[str]) -> None:
    words, at = list(_WORD.finditer(line)), 0
    count["words"] += len(words)
    while at < len(words):
        taken = 1
        for typed, (is_suggested, grown) in enumerate(sights[at]):
            phrase = [(), *(each.words for each in grown if each.probability >= confidence)][-1]
            last = words[min(at + len(phrase), len(words)) - 1]
            is_right = spelling(" ".join(phrase)) == spelling(line[words[at].start() : last.end()])
            if phrase:
                count.update(shown=1, right=is_right, length=len(phrase))
                count.update({} if typed else {"shown early": 1, "right early": is_right})
            if phrase and is_right:
                taken = len(phrase)
            if is_suggested or taken > 1:
                end = words[at + taken - 1].end()
                count["saved"] += end - words[at].start() + line.startswith(" ", end) - typed - 1
                break
        at += taken
