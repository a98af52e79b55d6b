"""From a score for every word to the best words that fit what has been typed."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.predict.lexicon import NO_IDS, Described, Ids, Lexicon
from nextword_desktop.predict.sources.cache_model import total
from nextword_desktop.text import folding

# P(what was typed | the word), relative to typing it exactly.
_CAPITAL_LEFT_OUT = 0.2
_CAPITAL_ADDED = 0.05
_MARK_LEFT_OUT = 0.1
_FEW = 24


class Initial(IntEnum):
    """What the first letter typed says about the word."""

    SMALL = 0
    CAPITAL = 1
    SAYS_NOTHING = 2


def initial_of(typed: str, case_hidden: bool) -> Initial:
    if not typed or case_hidden:
        return Initial.SAYS_NOTHING
    return Initial.CAPITAL if typed[0].isupper() else Initial.SMALL


def case_weight(initial: Initial, has_capital: bool) -> float:
    return ((1, _CAPITAL_LEFT_OUT), (_CAPITAL_ADDED, 1), (1, 1))[initial][has_capital]


@lru_cache(maxsize=200)
def _weights(initial: Initial, plain_letters: int) -> Vector:
    """By a word's traits, when so many letters have been typed without an accent or apostrophe."""
    unmarked, has_capital = np.divmod(np.arange(256), 2)
    by_case = [case_weight(initial, False), case_weight(initial, True)]
    weights = np.take(by_case, has_capital).astype(np.float32)
    weights[unmarked < min(plain_letters, folding.MARKED_LETTERS)] *= _MARK_LEFT_OUT
    return weights


class Matches:
    """The scores of a range of ids, followed by those of some more."""

    def __init__(self, lexicon: Lexicon, scores: Vector, ranged: range, listed: Ids) -> None:
        self._lexicon = lexicon
        self._scores = scores
        self._ranged = ranged
        self._listed = listed
        self.total = total(scores)

    def best_first(self) -> Iterator[tuple[Described, float]]:
        """Each spelling once: its likeliest form, and the score of all its forms.

        This uses the scores up.
        """
        scores, ranged, describe = self._scores, self._ranged, self._lexicon.describe
        # A few passes for the maximum beat any sort, and three words are the usual order.
        few = (int(scores.argmax()) for _ in range(min(_FEW, len(scores))))
        for place in chain(few, self._sorted_places()):
            score = scores.item(place)
            if not score > 0:
                return
            scores[place] = 0
            listed = place - len(ranged)
            described = describe(ranged[place] if listed < 0 else self._listed.item(listed))
            for twin in described.twins:
                if (other := self._place_of(twin)) is not None:
                    score, scores[other] = score + scores.item(other), 0
            yield described, score

    def best(self, count: int) -> Ids:
        """The ids of up to so many of the best. Those that tie for the last place are left out."""
        scores, ranged = self._scores, self._ranged
        least = np.partition(scores, -count - 1)[-count - 1] if len(scores) > count else 0
        places = (scores > least * np.float32(1.001)).nonzero()[0]
        is_listed = places >= len(ranged)
        listed = self._listed.take(places[is_listed] - len(ranged))
        return np.concatenate((places[~is_listed] + ranged.start, listed))

    def _place_of(self, word: int) -> int | None:
        if word in self._ranged:
            return word - self._ranged.start
        places = (self._listed == word).nonzero()[0]
        return len(self._ranged) + places.item(0) if len(places) else None

    def _sorted_places(self) -> Iterator[int]:
        scores = self._scores
        yield from filter(scores.item, np.argsort(-scores)[: np.count_nonzero(scores)].tolist())


class _Fit(NamedTuple):
    """The words that some letters begin, each with P(those letters | the word)."""

    ranged: range
    extras: Ids
    weights: Vector


class Matcher:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # First letters come again and again, and have the most words to weigh.
        self._first_letter_fits: dict[tuple[str, Initial], _Fit] = {}

    def completions(self, scores: Vector, prefix: str, initial: Initial) -> Matches:
        lexicon = self._lexicon
        if not prefix:
            first = lexicon.vocabulary.first_word
            return Matches(lexicon, scores[first:].copy(), range(first, len(scores)), NO_IDS)
        ranged, extras, weights = (
            self._first_letter_fit(prefix, initial)
            if len(prefix) == 1
            else self._fit(prefix, initial)
        )
        fitting = scores[ranged.start : ranged.stop]
        if len(extras):
            fitting = np.concatenate((fitting, scores.take(extras)))
        return Matches(lexicon, fitting * weights, ranged, extras)

    def listed(self, words: Ids, scores: Vector, initial: Initial) -> Matches:
        weights = _weights(initial, 0).take(self._lexicon.traits.take(words))
        return Matches(self._lexicon, scores * weights, range(0), words)

    def _first_letter_fit(self, letter: str, initial: Initial) -> _Fit:
        name = letter.lower(), initial
        fit = self._first_letter_fits.get(name)
        if (
            fit is None
            or len(fit.extras) != self._lexicon.extras_by_first_letter[folding.key(letter)[:1]]
        ):
            fit = self._first_letter_fits[name] = self._fit(letter, initial)
        return fit

    def _fit(self, prefix: str, initial: Initial) -> _Fit:
        lexicon, key = self._lexicon, folding.key(prefix)
        first, last = lexicon.vocabulary.prefix_range(key)
        extras = lexicon.extras_with_prefix(key)
        traits = lexicon.traits[first:last]
        if len(extras):
            traits = np.concatenate((traits, lexicon.traits.take(extras)))
        if typed_marks := folding.marks(prefix):
            marks = np.concatenate((lexicon.marks[first:last], lexicon.marks.take(extras)))
            typed_letters = (1 << min(len(key), folding.MARKED_LETTERS)) - 1
            weights = _weights(initial, 0).take(traits) * (marks & typed_marks == typed_marks)
            weights[marks & (typed_letters & ~typed_marks) != 0] *= _MARK_LEFT_OUT
        else:
            weights = _weights(initial, len(key)).take(traits)
        return _Fit(range(first, last), extras, weights)
