"""Has the compact model score readings in their sentence."""

import math
from collections.abc import Sequence
from itertools import chain, takewhile

import numpy as np

from nextword_desktop.model.ngrams import NgramModel, Vector
from nextword_desktop.model.vocabulary import START_ID, UNKNOWN_ID
from nextword_desktop.spelling.review import Place

_BEFORE = 6
AFTER = 2
"""So many tokens after a word tell how well it fits."""
# Where spelling is poor, so is punctuation. So this much of a word's own frequency is added to its
# probability in the context.
_DOUBT_OF_CONTEXT, _DOUBT_AT_THE_START = 0.03, 2.0


class CompactScorer:
    def __init__(self, model: NgramModel, ids: list[int]) -> None:
        self._model = model
        self.ids = ids
        """The passage's tokens, as they are taken to be meant so far."""

    def expected(self, at: int) -> Vector:
        """For every word, a number that is proportional to its probability in that place."""
        scores = self._model.distribution(self._context(at))
        scores += np.float32(_DOUBT_AT_THE_START) * self._model.unigram
        return scores

    def first_scores(self, places: Sequence[Place], words: list[list[int]]) -> list[list[float]]:
        """Of some words for each place, by what comes before it."""
        return self._scores([self._context(place.tokens.start) for place in places], words)

    def score(self, places: Sequence[Place]) -> None:
        """Sets the fit of all their readings."""
        readings, contexts, words = [], [], []
        for place in places:
            before, at = self._context(place.tokens.start), place.tokens.stop
            # After the sentence's end or an unknown word, nothing tells them apart.
            after = list(takewhile(UNKNOWN_ID.__lt__, self.ids[at : at + AFTER]))
            readings += place.readings
            contexts.append(before)
            words.append([each.ids[0] for each in place.readings])
            for reading in place.readings:
                reading.fit, ids = 0, [*reading.ids, *after]
                for length in range(1, len(ids)):
                    readings.append(reading)
                    contexts.append(before + ids[:length])
                    words.append([ids[length]])
        scores = chain.from_iterable(self._scores(contexts, words))
        for reading, score in zip(readings, scores, strict=True):
            reading.fit += score

    def _context(self, at: int) -> list[int]:
        before = self.ids[max(at - _BEFORE, 0) : at]
        return before[-before[::-1].index(START_ID) - 1 :] if START_ID in before else before

    def _scores(self, contexts: list[list[int]], words: list[list[int]]) -> list[list[float]]:
        unigram, scores = self._model.unigram.item, []
        found = self._model.probabilities(contexts, words)
        for context, some, chances in zip(contexts, words, found, strict=True):
            doubt = _DOUBT_OF_CONTEXT if len(context) > 1 else _DOUBT_AT_THE_START
            pairs = zip(some, chances, strict=True)
            scores.append([math.log(chance + doubt * unigram(word)) for word, chance in pairs])
        return scores
