"""What has been learned of this writer, and how far to go by it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.predict.lexicon import Lexicon, with_room
from nextword_desktop.predict.ngram_counts import HALF_LIFE, NgramCounts
from nextword_desktop.predict.sources.cache_model import CacheModel, CacheParameters, total
from nextword_desktop.text.tokenizer import CASE_HIDING

_PARAMETERS = CacheParameters(2500.0, 0.85, ((5.0, 2.5), (1.5, 1.2), (1.0, 1.0)), 0.7)
FIRST_TRUST = 0.6
_LEAST_TRUST, _MOST_TRUST = 0.03, 0.95
_TRUST_RATE = 0.03
_FADE_EVERY = HALF_LIFE // 30
_PHRASES_AT_ONCE = 5000


class Rivals(NamedTuple):
    """What was expected without the learned words, and with them."""

    general: Vector
    own: Vector
    own_total: float
    trust: float

    def credit_for(self, word: int) -> float:
        """The learned words' part in the probability of `word`."""
        if word >= len(self.general):
            return self.trust
        ours = self.trust * self.own.item(word) / self.own_total
        both = ours + (1 - self.trust) * self.general.item(word)
        return ours / both if both else self.trust


class Personal:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._usage = CacheModel(lexicon, _PARAMETERS)
        self._times_used: Vector = np.zeros(lexicon.known, np.float32)
        self._unfaded = 0
        self.trust = FIRST_TRUST
        """Its share of the mix, which follows how well it has predicted lately."""

    def times_used(self) -> Vector:
        self._times_used = with_room(self._times_used, len(self._lexicon))
        return self._times_used[: len(self._lexicon)]

    def absorb(self, lesson: NgramCounts) -> Iterator[bool]:
        """In steps, so that others can have a turn."""
        self._unfaded += lesson.typed
        if self._unfaded > _FADE_EVERY:
            self._usage.fade(0.5 ** (self._unfaded / HALF_LIFE))
            self._unfaded = 0
        ids = np.empty((2, len(lesson.tokens)), np.int64)
        for number, token in enumerate(lesson.tokens):
            shown = self._lexicon.id_of(token, False)
            ids[:, number] = (
                shown,
                self._lexicon.id_of(token, True) if token[0].isupper() else shown,
            )
            yield True
        np.add.at(self.times_used(), ids[1], lesson.uses.astype(np.float32))
        hiding = np.fromiter(map(CASE_HIDING.__contains__, lesson.tokens), np.uint8)
        for first in range(0, len(lesson.phrases), _PHRASES_AT_ONCE):
            part = slice(first, first + _PHRASES_AT_ONCE)
            phrases = lesson.phrases[part]
            hidden = np.zeros(phrases.shape, np.uint8)
            hidden[:, 1:] = hiding[phrases[:, :-1]]
            self._usage.count(ids[hidden, phrases], lesson.weights[part])
            yield True

    def uses(self) -> Vector:
        return self._usage.uses()

    def mix(self, scores: Vector, context: list[int], trust: float | None) -> tuple[Vector, Rivals]:
        """`scores` must sum to 1. A `trust` holds for this mix alone."""
        trust = trust or self.trust
        own = np.empty_like(scores)
        self._usage.mix_into(scores, context, out=own)
        mass = total(own)
        mixed = scores * np.float32(mass * (1 - trust) / trust)
        mixed += own
        return mixed, Rivals(scores, own, mass, trust)

    def observe(self, rivals: Rivals, word: int) -> None:
        """A mix was followed by `word`: one step of online expectation maximisation."""
        trust = self.trust + _TRUST_RATE * (rivals.credit_for(word) - rivals.trust)
        self.trust = min(max(trust, _LEAST_TRUST), _MOST_TRUST)
