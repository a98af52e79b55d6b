"""Which n-grams are kept: by count, by coverage, by rank in their context, and within a size.

For the size, every n-gram and context gets a *price*: the most that a byte may cost for it to be
worth its bytes. Adding up the bytes at each price then gives the one at which the file just fits.
"""

import math
import threading
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.training.counts import Census
from nextword_desktop.training.recipe import Recipe
from nextword_desktop.training.sorting import Indices, runs, sorted_order, sums

FOLLOWER_BYTES = 4
_LEAST_WORTH = 1e-30
_PRICE_STEPS = 3

Prices = NDArray[np.uint16]
"""The upper bits of a positive float, which keep its order. 0 is for what is never kept."""


class Candidates(NamedTuple):
    """The contexts of one length, and the n-grams that follow them."""

    parents: NDArray[Any]
    oldest: NDArray[Any]
    context_prices: Prices
    contexts: NDArray[Any]
    newest: NDArray[Any]
    values: Vector
    prices: Prices


def dearer_than(
    price: int, levels: Sequence[Candidates], parent_numbers: NDArray[Any] | None = None
) -> list[Candidates]:
    """What is left of levels that follow one another, numbered anew."""
    left = []
    for level in levels:
        is_kept = level.context_prices > price
        nodes, grams = np.flatnonzero(is_kept), np.flatnonzero(level.prices > price)
        parents = level.parents.take(nodes)
        parents = parents if parent_numbers is None else parent_numbers.take(parents)
        parent_numbers = numbers_of(is_kept)
        left.append(
            Candidates(
                parents.astype(np.int32),
                level.oldest.take(nodes),
                level.context_prices.take(nodes),
                parent_numbers.take(level.contexts.take(grams)),
                level.newest.take(grams),
                level.values.take(grams),
                level.prices.take(grams),
            )
        )
    return left


def numbers_of(is_kept: NDArray[np.bool_]) -> NDArray[np.int32]:
    numbers = is_kept.cumsum(dtype=np.int32)
    numbers -= 1
    return numbers


def context_bytes(length: int, order: int) -> int:
    return 8 if length == order - 1 else 12


def prices_of(
    worths: Vector, contexts: Indices, count: int, own_bytes: int, floor: int
) -> tuple[Prices, Prices]:
    """For the contexts and for their n-grams, whose worth is 0 if they are not to be kept.

    A context costs `own_bytes`, which those of its n-grams that are worth their own must pay for.
    One with no n-gram above `floor` will be dropped anyway, so its price is left at 0.
    """
    each = worths / FOLLOWER_BYTES
    own_prices = _coarse(each)
    has_chance = np.zeros(count, bool)
    has_chance[contexts.take(np.flatnonzero(own_prices > floor))] = True
    paying = np.flatnonzero(has_chance.take(contexts) & (own_prices > 0))
    # Most contexts have no chance, and the others get numbers of their own.
    hopeful = np.flatnonzero(has_chance)
    owners = numbers_of(has_chance).take(contexts.take(paying)).astype(np.intp)
    offers = each.take(paying)
    price = np.zeros(len(hopeful), np.float32)
    # Leaving out the n-grams below the mean raises the mean.
    for step in range(_PRICE_STEPS):
        if step:
            paying = np.flatnonzero(offers > price.take(owners))
            if len(paying) == len(offers):
                break
            owners, offers = owners.take(paying), offers.take(paying)
        sizes = np.bincount(owners, minlength=len(hopeful)).astype(np.float32)
        price = sums(owners, offers, len(hopeful)) / (sizes + own_bytes / FOLLOWER_BYTES)
    context_prices = np.zeros(count, np.uint16)
    context_prices[hopeful] = _coarse(price)
    return context_prices, np.minimum(own_prices, context_prices.take(contexts))


def _coarse(prices: NDArray[Any]) -> Prices:
    return (prices.view(np.uint32) >> 15).astype(np.uint16)


class Budget:
    """The price at which all that was offered fits. It only rises, so cheaper ones can go now."""

    def __init__(self, most_bytes: int) -> None:
        self.price = 0
        self._most_bytes = most_bytes
        self._bytes_at = np.zeros(1 << 16, np.int64)
        self._lock = threading.Lock()

    def offer(self, level: Candidates, own_bytes: int) -> None:
        sizes = sum(
            each * np.bincount(prices[prices > self.price], minlength=len(self._bytes_at))
            for prices, each in ((level.context_prices, own_bytes), (level.prices, FOLLOWER_BYTES))
        )
        with self._lock:
            self._bytes_at += sizes
            too_many = np.flatnonzero(self._bytes_at[::-1].cumsum()[::-1] > self._most_bytes)
            self.price = int(too_many.max(initial=0))

    @property
    def spent(self) -> int:
        return int(self._bytes_at[self.price + 1 :].sum())


class Rules:
    """The kinds of pruning that do not depend on the size."""

    def __init__(self, recipe: Recipe, census: Census, first_word: int) -> None:
        self._recipe = recipe
        self._first_word = first_word
        self._cutoffs = [_cutoff(each, recipe.ngram_coverage) for each in census.having_uses]

    def apply(
        self,
        order: int,
        worths: Vector,
        real: NDArray[np.bool_] | bool,
        uses: NDArray[Any],
        contexts: Indices,
        newest: NDArray[Any],
        likelihoods: Sequence[Vector],
    ) -> Vector:
        """`worths`, with 0 for what is not to be kept. Later `likelihoods` break ties."""
        least, tied_share = self._cutoffs[order - 1]
        allowed = (uses >= max(least, self._recipe.least_count(order))) & real
        if tied_share < 1:
            tied = np.flatnonzero((uses == least) & real)
            best = np.argsort(-worths[tied], kind="stable")
            allowed[tied[best[math.ceil(tied_share * len(tied) - 1e-9) :]]] = False
        if self._recipe.top_k:
            words = np.flatnonzero(allowed & (newest >= self._first_word))
            keys = [-each[words].view(np.int32) for each in likelihoods]
            words = words[sorted_order([contexts[words], *keys])]
            starts, owners = runs(np.diff(contexts[words], prepend=-1) > 0)
            allowed[:] = False
            allowed[words[np.arange(len(words)) - starts[owners] < self._recipe.top_k]] = True
        return np.fmax(worths, np.float32(_LEAST_WORTH)) * allowed


def _cutoff(having_uses: Counter[int], coverage: float) -> tuple[int, float]:
    """The fewest uses that an n-gram needs, and what share of those with just so many is kept."""
    missing = coverage * sum(uses * having for uses, having in having_uses.items())
    for uses, having in sorted(having_uses.items(), reverse=True):
        if 0 < missing <= uses * having:
            return uses, missing / (uses * having)
        missing -= uses * having
    return 1, 1.0
