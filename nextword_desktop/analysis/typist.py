"""A simulated typist, who looks at the suggestions before each letter and never misses one."""

import re
import time
from array import array
from dataclasses import dataclass, field
from functools import lru_cache
from math import log

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.predict.predictor import Predictor
from nextword_desktop.text.gate import withheld_text
from nextword_desktop.text.tokenizer import CASE_HIDING, START, is_word

# Not the tokenizer's words: a measure must not move with the thing that it measures.
_TARGET = re.compile(
    r"[@#]\w+ | \b(?: www\. | [a-z][a-z0-9+]*:// )\S+ | (?P<word> [^\W\d_]+ (?:['’][^\W\d_]+)* )",
    re.IGNORECASE | re.VERBOSE,
)
# More of a document than any context sees. What lies above it is counted once, not passed again.
_WINDOW = 20_000
_LEAST_PROBABILITY = float(np.finfo(np.float32).tiny)

WORDS, TOP1, TOP3, CHARACTERS, SAVED, TOKENS, SURPRISE, READ_WORDS, UNKNOWN, LINES = range(10)


def targets(line: str) -> list[tuple[int, int]]:
    """Where the words to predict are: all but those in links, handles and hashtags."""
    return [match.span() for match in _TARGET.finditer(line) if match["word"]]


@dataclass
class Tally:
    products: NDArray[np.float64] = field(default_factory=lambda: np.zeros((LINES + 1,) * 2))
    """Over all lines, the sum of each of a line's counts times each other one."""
    seconds: "array[float]" = field(default_factory=lambda: array("f"))

    def __getitem__(self, count: int) -> float:
        return self.products.item(count, LINES)

    def add(self, other: "Tally") -> None:
        self.products += other.products
        self.seconds += other.seconds


class Typist:
    """Types one text. With `document` the earlier lines stay; otherwise each line stands alone."""

    def __init__(self, predictor: Predictor, *, document: bool, perplexity: bool) -> None:
        self.tally = Tally()
        self._predictor, self._document, self._perplexity = predictor, document, perplexity
        self._model = predictor.languages[0].model
        self._find = lru_cache(maxsize=50_000)(self._model.vocabulary.find)
        self._above = ""
        predictor.document = predictor.new_document()

    def type(self, line: str) -> int:
        """Returns the number of words."""
        counts = [0.0] * LINES + [1.0]
        counts[CHARACTERS] = len(line)
        for start, end in targets(line):
            counts[WORDS] += 1
            cursor, place = self._first_offer(line, start, end)
            counts[TOP1] += cursor == start and place == 0
            counts[TOP3] += cursor == start
            if cursor < end:
                # Accepting takes a key, and brings the following space with it.
                counts[SAVED] += end - cursor - (line[end : end + 1] != " ")
        self._read(line, counts)
        self.tally.products += np.outer(counts, counts)
        if self._document:
            self._keep(line)
        return int(counts[WORDS])

    def _first_offer(self, line: str, start: int, end: int) -> tuple[int, int]:
        """The cursor at which the word is first offered, or `end`, and its place in the bar."""
        wanted = _comparable(line[start:end])
        for cursor in range(start, end):
            before = self._above + line[:cursor]
            began = time.perf_counter()
            offered = self._predictor.predict(before)
            self.tally.seconds.append(time.perf_counter() - began)
            for place, word in enumerate(offered):
                if _comparable(word) == wanted:
                    return cursor, place
        return end, -1

    def _read(self, line: str, counts: list[float]) -> None:
        """What the model alone makes of the line, token by token as it was trained."""
        context: list[int] = []
        previous = START
        for token in self._model.tokenizer.tokens(line):
            found = self._find(token, case_hidden=previous in CASE_HIDING)
            previous = token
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
            self._predictor.document.add(withheld_text(self._above[:cut]))
            self._above = self._above[cut + 1 :]


def _comparable(word: str) -> str:
    return word.casefold().replace("’", "'")
