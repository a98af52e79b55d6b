"""From a score for every word to the best words that fit what has been typed."""

from collections.abc import Iterator
from enum import Enum, auto

import numpy as np

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.predict.lexicon import Ids, Lexicon
from nextword_desktop.predict.usage import total
from nextword_desktop.text import folding

# P(what was typed | the word), relative to typing it exactly.
_CAPITAL_LEFT_OUT = 0.2
_CAPITAL_ADDED = 0.05
_MARK_LEFT_OUT = 0.1
_FEW = 24
_NO_IDS: Ids = np.empty(0, np.int64)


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


class Matches:
    """The scores of a range of ids, followed by those of some more."""

    def __init__(self, lexicon: Lexicon, scores: Vector, ranged: range, listed: Ids) -> None:
        self._lexicon = lexicon
        self._scores = scores
        self._ranged = ranged
        self._listed = listed
        self.total = total(scores)

    def best_first(self) -> Iterator[tuple[int, str, float]]:
        """Each spelling once: its likeliest id and form, and the score of all its forms.

        This uses the scores up.
        """
        scores, ranged, listed = self._scores, self._ranged, self._listed
        for place in self._places_best_first():
            score, scores[place] = scores.item(place), 0
            word = ranged[place] if place < len(ranged) else listed.item(place - len(ranged))
            form = self._lexicon.form(word)
            for twin in self._lexicon.twins(word, form):
                if twin != word and (other := self._place_of(twin)) is not None:
                    score, scores[other] = score + scores.item(other), 0
            yield word, form, score

    def _place_of(self, word: int) -> int | None:
        if word in self._ranged:
            return word - self._ranged.start
        places = (self._listed == word).nonzero()[0]
        return len(self._ranged) + places.item(0) if len(places) else None

    def _places_best_first(self) -> Iterator[int]:
        scores = self._scores
        # A few passes for the maximum beat any sort, and three words are the usual order.
        for _ in range(min(_FEW, len(scores))):
            place = int(scores.argmax())
            if not scores.item(place) > 0:
                return
            yield place
        yield from filter(scores.item, np.argsort(-scores)[: np.count_nonzero(scores)].tolist())


def completions(lexicon: Lexicon, scores: Vector, prefix: str, initial: Initial) -> Matches:
    key = folding.key(prefix)
    if not key:
        first = lexicon.vocabulary.first_word
        return Matches(lexicon, scores[first:].copy(), range(first, len(scores)), _NO_IDS)

    first, last = lexicon.vocabulary.prefix_range(key)
    fitting, capitals, marks = (
        scores[first:last],
        lexicon.capitals[first:last],
        lexicon.marks[first:last],
    )
    extras = lexicon.extras_with_prefix(key)
    if extras is not None:
        fitting = np.concatenate([fitting, scores.take(extras)])
        capitals = np.concatenate([capitals, lexicon.capitals.take(extras)])
        marks = np.concatenate([marks, lexicon.marks.take(extras)])
    fitting = fitting * _CASE_WEIGHTS[initial].take(capitals, mode="clip")
    typed_marks = folding.marks(prefix)
    typed_letters = (1 << min(len(key), folding.MARKED_LETTERS)) - 1
    fitting[(marks & (typed_letters & ~typed_marks)).astype(bool).nonzero()] *= _MARK_LEFT_OUT
    if typed_marks:
        fitting[(marks & typed_marks) != typed_marks] = 0
    return Matches(lexicon, fitting, range(first, last), _NO_IDS if extras is None else extras)


def listed(lexicon: Lexicon, words: Ids, scores: Vector, initial: Initial) -> Matches:
    cases = _CASE_WEIGHTS[initial].take(lexicon.capitals.take(words), mode="clip")
    return Matches(lexicon, scores * cases, range(0), words)
