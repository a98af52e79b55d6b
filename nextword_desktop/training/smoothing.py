"""The four ways from counts to probabilities, with weighted sources.

An n-gram's count decides what part of it is discounted, exactly as in the papers. Its sources
decide how much it weighs against the others in its context. Equal weights give the plain methods.

Each method also says what an n-gram is worth to the model: about the relative entropy that
dropping it would cause (Stolcke, 1998).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model import ngrams
from nextword_desktop.model.ngrams import Vector
from nextword_desktop.model.vocabulary import START_ID
from nextword_desktop.training.counts import Census, Tally
from nextword_desktop.training.recipe import Recipe
from nextword_desktop.training.sorting import Indices, sums

# For counts of 1, 2 and 3 or more, where a corpus is too small to estimate them.
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
_MOST_DISCOUNT = 0.97
_KATZ_RELIABLE = 5
# Stupid Backoff gives an unseen token nothing, but the predictor needs to be able to raise it.
_UNSEEN_USES = 1e-4
# Without it, pruning would keep every n-gram that was seen once in a context seen once.
_CHANCE_USES = 0.9
_LEAST_REST = 1e-9


class Smoothed(NamedTuple):
    values: Vector
    """What the file stores."""
    probabilities: Vector
    worths: Vector
    """For each use of the context."""


class Method(ABC):
    def __init__(self, census: Census, recipe: Recipe) -> None:
        self._census = census
        self._recipe = recipe
        self._predictable = len(census.unigrams.uses) - 1

    @abstractmethod
    def values(self, order: int, tally: Tally, contexts: Indices, count: int) -> Vector:
        """For the n-grams of one order. `contexts` are numbers below `count`."""

    @abstractmethod
    def smooth(
        self, order: int, tally: Tally, contexts: Indices, count: int, lower: Vector
    ) -> Smoothed:
        """`lower` is each n-gram's probability without its oldest token."""

    @abstractmethod
    def backoffs(
        self, contexts: NDArray[Any], values: Vector, count: int, lower: Callable[[], Vector]
    ) -> Vector:
        """The weights of contexts that have only these n-grams left."""

    def unigram(self) -> Vector:
        """What the discounts take goes evenly to the tokens that `_heirs` names."""
        tally = self._census.unigrams
        values = self.values(1, tally, np.zeros(len(tally.uses), np.intp), 1)
        heirs = self._heirs()
        heirs[START_ID] = False
        rest = max(1 - values.sum(dtype=np.float64), _LEAST_REST)
        return np.asarray(values + heirs * rest / np.count_nonzero(heirs), np.float32)

    def _heirs(self) -> NDArray[np.bool_]:
        return np.ones(self._predictable + 1, bool)


class _Interpolating(Method):
    def smooth(
        self, order: int, tally: Tally, contexts: Indices, count: int, lower: Vector
    ) -> Smoothed:
        shares = self.values(order, tally, contexts, count)
        backoff = _rest(contexts, shares, count).take(contexts)
        probability = shares + backoff * lower
        worths = probability * np.log(probability / ((backoff + shares) * lower))
        worths -= backoff * (1 - lower) * np.log1p(shares / backoff)
        return Smoothed(shares, probability, worths)

    def backoffs(
        self, contexts: NDArray[Any], values: Vector, count: int, lower: Callable[[], Vector]
    ) -> Vector:
        return _rest(contexts, values, count)


class KneserNey(_Interpolating):
    """Interpolated and modified (Chen and Goodman, 1998)."""

    def kept_parts(self, order: int, counts: NDArray[Any]) -> Vector:
        taken = np.array([0, *discounts(self._census.having_count[order - 1].tolist())])
        if self._recipe.discount_scale != 1:
            taken = np.minimum(taken * self._recipe.discount_scale, _MOST_DISCOUNT * np.arange(4))
        each: Vector = taken.astype(np.float32).take(counts, mode="clip")
        each /= np.maximum(counts, 1, dtype=np.float32)
        return 1 - each

    def values(self, order: int, tally: Tally, contexts: Indices, count: int) -> Vector:
        # The doubt makes a rare context trusted less.
        totals = sums(contexts, tally.masses, count) + np.float32(self._recipe.context_doubt)
        return tally.masses * self.kept_parts(order, tally.counts) / totals.take(contexts)


class AddOne(_Interpolating):
    """(count + 1) / (total + tokens): the count's share, and the rest evenly."""

    def values(self, order: int, tally: Tally, contexts: Indices, count: int) -> Vector:
        totals = sums(contexts, tally.masses, count) + np.float32(self._predictable)
        return tally.masses / totals.take(contexts)

    def smooth(
        self, order: int, tally: Tally, contexts: Indices, count: int, lower: Vector
    ) -> Smoothed:
        even = np.full_like(lower, 1 / self._predictable)
        return super().smooth(order, tally, contexts, count, even)


class _BackingOff(Method):
    def smooth(
        self, order: int, tally: Tally, contexts: Indices, count: int, lower: Vector
    ) -> Smoothed:
        own = self.values(order, tally, contexts, count)
        # Most of a context's n-grams are dropped together, so its weight cannot make up for one.
        divergence = own * np.log(own / lower) - own + lower
        trust = 1 - _CHANCE_USES / tally.uses.astype(np.float32)
        return Smoothed(own, own, divergence * trust)


class Katz(_BackingOff):
    """Back-off with Good-Turing discounts (Katz, 1987)."""

    def values(self, order: int, tally: Tally, contexts: Indices, count: int) -> Vector:
        ratios = good_turing(self._census.having_count[order - 1].tolist())
        kept = np.array([1, *ratios, 1], np.float32).take(tally.counts, mode="clip")
        totals = sums(contexts, tally.masses, count)
        # A context with nothing to discount would rule out every other word. It gets one use more.
        is_closed = np.bincount(contexts, kept < 1, count) == 0
        totals += is_closed * totals / sums(contexts, tally.counts, count).clip(min=1)
        return np.asarray(tally.masses * kept / totals.take(contexts))

    def backoffs(
        self, contexts: NDArray[Any], values: Vector, count: int, lower: Callable[[], Vector]
    ) -> Vector:
        return _rest(contexts, values, count) / _rest(contexts, lower(), count)

    def _heirs(self) -> NDArray[np.bool_]:
        unseen: NDArray[np.bool_] = self._census.unigrams.uses == 0
        return unseen if np.count_nonzero(unseen) > 1 else super()._heirs()


class StupidBackoff(_BackingOff):
    """Relative frequencies, and a fixed factor for each step back (Brants and others, 2007)."""

    def values(self, order: int, tally: Tally, contexts: Indices, count: int) -> Vector:
        return tally.masses / sums(contexts, tally.masses, count).take(contexts)

    def backoffs(
        self, contexts: NDArray[Any], values: Vector, count: int, lower: Callable[[], Vector]
    ) -> Vector:
        return np.full(count, self._recipe.backoff_factor, np.float32)

    def unigram(self) -> Vector:
        masses = self._census.unigrams.masses
        masses = np.where(masses > 0, masses, np.float32(_UNSEEN_USES * masses[masses > 0].min()))
        masses[START_ID] = 0
        return masses / np.float32(masses.sum(dtype=np.float64))


METHODS: dict[str, type[Method]] = {
    ngrams.KNESER_NEY: KneserNey,
    ngrams.STUPID_BACKOFF: StupidBackoff,
    ngrams.KATZ: Katz,
    ngrams.ADD_ONE: AddOne,
}


def discounts(having: Sequence[int]) -> tuple[float, ...]:
    """What to take from counts of 1, 2 and 3 or more, from how many n-grams have each count."""
    if not all(having[1:5]):
        return _FALLBACK_DISCOUNTS
    y = having[1] / (having[1] + 2 * having[2])
    estimates = tuple(k - (k + 1) * y * having[k + 1] / having[k] for k in (1, 2, 3))
    return estimates if min(estimates) > 0 else _FALLBACK_DISCOUNTS


def good_turing(having: Sequence[int]) -> tuple[float, ...]:
    """What part to keep of a count of 1, 2 and so on. Larger counts are kept whole.

    That is up to 5, or as far as the estimates lie between 0 and 1. If a corpus is too small for
    any, half a use is taken from each count up to 5.
    """
    for most in range(_KATZ_RELIABLE, 1, -1):
        if all(having[1 : most + 2]) and (whole := (most + 1) * having[most + 1] / having[1]) < 1:
            ratios = tuple(
                ((r + 1) * having[r + 1] / (r * having[r]) - whole) / (1 - whole)
                for r in range(1, most + 1)
            )
            if all(0 < ratio <= 1 for ratio in ratios):
                return ratios
    return tuple(1 - 0.5 / r for r in range(1, _KATZ_RELIABLE + 1))


def _rest(contexts: NDArray[Any], values: Vector, count: int) -> Vector:
    return np.maximum(1 - np.bincount(contexts, values, count), _LEAST_REST).astype(np.float32)
