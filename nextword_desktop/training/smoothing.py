"""Interpolated modified Kneser-Ney (Chen and Goodman, 1998), with weighted sources.

An n-gram's count decides what part of it is discounted, exactly as in the paper. Its sources
decide how much it weighs against the others in its context. Equal weights give the plain method.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.model.vocabulary import START_ID
from nextword_desktop.training.counts import Grams

# For counts of 1, 2 and 3 or more, where a corpus is too small to estimate them.
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
_MOST_DISCOUNT = 0.97


@dataclass(frozen=True)
class Masses:
    """For each n-gram of one order: its weight, and what is left of that after discounting."""

    whole: Vector
    kept: Vector


def discounts(counts: NDArray[Any]) -> tuple[float, ...]:
    """What to take from counts of 1, 2 and 3 or more, from how many n-grams have each count."""
    having = np.bincount(np.minimum(counts, 5).astype(np.uint8), minlength=6).tolist()
    if not all(having[1:5]):
        return _FALLBACK_DISCOUNTS
    y = having[1] / (having[1] + 2 * having[2])
    estimates = tuple(k - (k + 1) * y * having[k + 1] / having[k] for k in (1, 2, 3))
    return estimates if min(estimates) > 0 else _FALLBACK_DISCOUNTS


class KneserNey:
    def __init__(self, tables: Sequence[Grams], discount_scale: float = 1.0) -> None:
        self.tables = tables
        alike = [1.0] * len(tables[0].by_source)
        self._uses = [table.weighted_counts(alike) for table in tables]
        self._kept_parts: list[NDArray[Any]] = []
        for counts in self._adjusted(alike):
            taken = np.array([0, *discounts(counts)], np.float32)
            if discount_scale != 1:
                taken = np.minimum(taken * discount_scale, _MOST_DISCOUNT * np.arange(4))
            taken = taken.astype(np.float32)[np.minimum(counts, 3).astype(np.uint8)]
            self._kept_parts.append(1 - taken / np.maximum(counts, 1))

    def masses(self, weights: Sequence[float]) -> Iterator[Masses]:
        """From the lowest order to the highest. Both columns are linear in `weights`."""
        for whole, kept_part in zip(self._adjusted(weights), self._kept_parts, strict=True):
            yield Masses(whole, whole * kept_part)

    def shares(self, weights: Sequence[float], context_doubt: float = 0.0) -> Iterator[Vector]:
        """Each n-gram's own part of its probability. A context passes the rest to the order below.

        `context_doubt` is added to every context's total, so that a rare one is trusted less.
        """
        for table, masses in zip(self.tables, self.masses(weights), strict=True):
            totals = (np.bincount(table.context, masses.whole) + context_doubt).astype(np.float32)
            yield masses.kept / totals[table.context]

    def _adjusted(self, weights: Sequence[float]) -> Iterator[Vector]:
        """Below the top order, an n-gram counts once for each different token seen before it."""
        counts = self.tables[0].weighted_counts(weights)
        for table, longer, uses in zip(self.tables, self.tables[1:], self._uses[1:], strict=False):
            longer_counts = longer.weighted_counts(weights)
            continued = np.bincount(longer.suffix, longer_counts / uses, len(table))
            # Nothing comes before a START.
            yield np.where(table.oldest == START_ID, counts, continued.astype(np.float32))
            counts = longer_counts
        yield counts


def unigram(shares: Vector) -> Vector:
    """The lowest order, which passes its rest evenly to every token that can be predicted."""
    probabilities = shares + np.float32((1 - shares.sum(dtype=np.float64)) / (len(shares) - 1))
    probabilities[START_ID] = 0
    return probabilities


def backoffs(contexts: NDArray[Any], shares: Vector, count: int) -> Vector:
    return np.maximum(1 - np.bincount(contexts, shares, count), 1e-9).astype(np.float32)
