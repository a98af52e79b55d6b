"""From a score for every word to the best words that fit what has been typed."""

from collections.abc import Iterator
from enum import Enum, auto

import numpy as np

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.predict.lexicon import Lexicon
from nextword_desktop.text import folding

# P(what was typed | the word), relative to typing it exactly.
_CAPITAL_LEFT_OUT = 0.2
_CAPITAL_ADDED = 0.05
_MARK_LEFT_OUT = 0.1
_FEW = 24


class Initial(Enum):
    """What the first letter typed says about the word."""

    SMALL = auto()
    CAPITAL = auto()
    SAYS_NOTHING = auto()


# For a word without a capital of its own, and for one with.
_CASE_WEIGHTS = {
    Initial.SMALL: np.array([1, _CAPITAL_LEFT_OUT], np.float32),
    Initial.CAPITAL: np.array([_CAPITAL_ADDED, 1], np.float32),
    Initial.SAYS_NOTHING: np.ones(2, np.float32),
}


class Matcher:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._vocabulary = lexicon.vocabulary
        self._case_weights = {
            initial: weights.take(self._vocabulary.capitals, mode="clip")
            for initial, weights in _CASE_WEIGHTS.items()
        }

    def matches(self, scores: Vector, prefix: str, initial: Initial) -> "Matches":
        key = folding.key(prefix)
        if not key:
            first = self._vocabulary.first_word
            return Matches(self._lexicon, scores[first:].copy(), first, len(scores), [])

        first, last = self._vocabulary.prefix_range(key)
        extras = [
            word
            for word in self._lexicon.extras_with_prefix(key)
            if word < len(scores) and scores[word]
        ]
        fitting = scores[first:last] * self._case_weights[initial][first:last]
        marks = self._vocabulary.marks[first:last]
        if extras:
            forms = [self._lexicon.form(word) for word in extras]
            weights = _CASE_WEIGHTS[initial].take([form[0].isupper() for form in forms])
            fitting = np.concatenate([fitting, scores.take(extras) * weights])
            marks = np.concatenate([marks, np.fromiter(map(folding.marks, forms), np.uint32)])

        typed_marks = folding.marks(prefix)
        typed_letters = (1 << min(len(key), folding.MARKED_LETTERS)) - 1
        fitting[(marks & (typed_letters & ~typed_marks)).astype(bool).nonzero()] *= _MARK_LEFT_OUT
        if typed_marks:
            fitting[(marks & typed_marks) != typed_marks] = 0
        return Matches(self._lexicon, fitting, first, last, extras)


class Matches:
    """The scores of the ids from `first` up to `last`, followed by those of `extras`."""

    def __init__(
        self, lexicon: Lexicon, scores: Vector, first: int, last: int, extras: list[int]
    ) -> None:
        self._lexicon = lexicon
        self._scores = scores
        self._first = first
        self._last = last
        self._extras = extras

    def total(self) -> float:
        return float(np.einsum("i->", self._scores))

    def best_first(self) -> Iterator[tuple[int, str, float]]:
        """Each spelling once: its likeliest id and form, and the score of all its forms.

        This uses the scores up.
        """
        ranged = self._last - self._first
        for index in self._indices_best_first():
            if self._scores[index] <= 0:
                continue
            word = self._first + index if index < ranged else self._extras[index - ranged]
            form = self._lexicon.form(word)
            score = 0.0
            for twin in self._lexicon.twins(word, form):
                if self._first <= twin < self._last:
                    place = twin - self._first
                elif twin in self._extras:
                    place = ranged + self._extras.index(twin)
                else:
                    continue
                score += self._scores.item(place)
                self._scores[place] = 0
            yield word, form, score

    def _indices_best_first(self) -> Iterator[int]:
        # A few passes for the maximum beat any sort, and three words are the usual order.
        for _ in range(min(_FEW, len(self._scores))):
            index = int(self._scores.argmax())
            if not self._scores[index] > 0:
                return
            yield index
        yield from np.argsort(-self._scores)[: np.count_nonzero(self._scores)].tolist()
