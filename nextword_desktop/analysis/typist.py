"""The simulated typist, who looks at the offer before each letter and never misses a word."""

import re
import time
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.engine.engine import Engine
from nextword_desktop.engine.worker import Worker
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.predict.encoder import ids_of
from nextword_desktop.predict.predictor import Predictor
from nextword_desktop.predict.request import Answer, Request
from nextword_desktop.text.cursor import Cursor
from nextword_desktop.text.tokenizer import START, is_word

# Not the tokenizer's words: a measure must not move with the thing that it measures.
_TARGET = re.compile(
    r"[@#]\w+ | \b(?: www\. | [a-z][a-z0-9+]*:// )\S+ | (?P<word> [^\W\d_]+ (?:['’][^\W\d_]+)* )",
    re.IGNORECASE | re.VERBOSE,
)
# More of a document than any context sees. What lies above it is counted once, not passed again.
_WINDOW = 20_000
_LEAST_PROBABILITY = float(np.finfo(np.float32).tiny)
PHRASE = -1

WORDS, TOP1, TOP3, CHARACTERS, SAVED, TOKENS, SURPRISE, READ_WORDS, UNKNOWN, LINES = range(10)


def targets(line: str) -> list[tuple[int, int]]:
    """Where the words to predict are: all but those in links, handles and hashtags."""
    return [match.span() for match in _TARGET.finditer(line) if match["word"]]


class Keystroke(NamedTuple):
    start: int
    end: int
    """It writes the text from `start` to here."""
    slot: int | None = None
    """Of the suggestion that it accepts, or PHRASE."""
    begins_word: bool = False


def keystrokes(text: str, look: Callable[[int], Answer | None]) -> Iterator[Keystroke]:
    """`look` gives what is on offer when so much of the text is written."""
    at = 0
    for start, end in [*targets(text), (len(text), len(text))]:
        while at < end:
            key = Keystroke(at, at + 1, None, at == start)
            if at >= start and (offer := look(at)):
                phrase, words = " ".join(offer.phrase.words), list(map(_comparable, offer.words))
                stop, word = start + len(phrase), _comparable(text[start:end])
                is_whole = not text[stop : stop + 1].isalpha()
                if phrase and is_whole and _comparable(phrase) == _comparable(text[start:stop]):
                    key = key._replace(end=stop + text.startswith(" ", stop), slot=PHRASE)
                elif word in words:
                    # Accepting brings the following space with it.
                    key = key._replace(end=end + text.startswith(" ", end), slot=words.index(word))
            yield key
            at = key.end


@dataclass
class Tally:
    products: NDArray[np.float64] = field(default_factory=lambda: np.zeros((LINES + 1,) * 2))
    """Over all lines, the sum of each of a line's counts times each other one."""
    seconds: array[float] = field(default_factory=lambda: array("f"))

    def __getitem__(self, count: int) -> float:
        return self.products.item(count, LINES)

    def add(self, other: Tally) -> None:
        self.products += other.products
        self.seconds += other.seconds


class Typist:
    """Types one text. With `document` the earlier lines stay; otherwise each line stands alone."""

    def __init__(self, predictor: Predictor, *, document: bool, perplexity: bool) -> None:
        self.tally = Tally()
        self._engine, self._options = Engine(Worker(predictor)), predictor.options
        self._document, self._perplexity = document, perplexity
        self._model = predictor.languages[0].model
        self._find = lru_cache(maxsize=50_000)(self._model.vocabulary.find)
        self._above = ""

    def type(self, line: str) -> int:
        """Returns the number of words."""
        counts = [0.0] * LINES + [1.0]
        counts[CHARACTERS] = len(line)
        for key in keystrokes(line, lambda at: self._look(self._above + line[:at])):
            counts[WORDS] += key.begins_word
            counts[TOP1] += key.begins_word and key.slot == 0
            counts[TOP3] += key.begins_word and key.slot is not None
            counts[SAVED] += key.end - key.start - 1
        self._read(line, counts)
        self.tally.products += np.outer(counts, counts)
        if self._document:
            self._keep(line)
        return int(counts[WORDS])

    def _look(self, before: str) -> Answer:
        began = time.perf_counter()
        answer = self._engine.answer(Request(Cursor.at(before), self._options))
        self.tally.seconds.append(time.perf_counter() - began)
        return answer

    def _read(self, line: str, counts: list[float]) -> None:
        """What the model alone makes of the line, token by token as it was trained."""
        context: list[int] = []
        tokens = self._model.tokenizer.tokens(line)
        for token, found in zip(tokens, ids_of(tokens, self._find), strict=True):
            counts[READ_WORDS] += is_word(token)
            if token == START:
                context.clear()
            elif found == UNKNOWN_ID:
                counts[UNKNOWN] += is_word(token)
            elif self._perplexity:
                probability = self._model.distribution(context).item(found)
                counts[TOKENS] += 1
                counts[SURPRISE] -= log(max(probability, _LEAST_PROBABILITY))
            context.append(found)

    def _keep(self, line: str) -> None:
        self._above += line + "\n"
        if len(self._above) > 2 * _WINDOW and (cut := self._above.rfind("\n", 0, -_WINDOW)) > 0:
            self._engine.worker.edit(0, [], self._above[:cut].split("\n"))
            self._above = self._above[cut + 1 :]


def _comparable(word: str) -> str:
    return word.casefold().replace("’", "'")
