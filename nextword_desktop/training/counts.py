"""Counting n-grams by sorting, one order at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.vocabulary import START_ID
from nextword_desktop.training.progress import Progress

Indices = NDArray[np.int32]
_BLOCK = 1 << 18


@dataclass(frozen=True)
class Grams:
    """The distinct n-grams of one order, sorted by their tokens from the newest to the oldest.

    `suffix` (all but the oldest token) and `context` (all but the newest) index the order below.
    """

    suffix: Indices
    context: Indices
    oldest: Indices
    newest: Indices
    by_source: list[tuple[Indices, Indices]]
    """For each source, the n-grams that it has and how often."""

    def __len__(self) -> int:
        return len(self.suffix)

    def weighted_counts(self, weights: Sequence[float]) -> NDArray[np.float32]:
        counts = np.zeros(len(self), np.float32)
        for weight, (grams, uses) in zip(weights, self.by_source, strict=True):
            counts[grams] += np.float32(weight) * uses.astype(np.float32)
        return counts


def count_ngrams(
    streams: Sequence[Indices], tokens: int, order: int, progress: Progress
) -> list[Grams]:
    """The tables of orders 1 to `order`. No n-gram crosses a START, or ends in one."""
    stream = np.concatenate(streams)
    bounds = np.cumsum([0, *map(len, streams)])
    every_token = np.arange(tokens, dtype=np.int32)
    nothing = np.zeros(tokens, np.int32)
    predicted = np.where(stream == START_ID, -1, stream)
    tables = [Grams(nothing, nothing, every_token, every_token, _tally(predicted, bounds))]

    # `places` stays sorted by the n-gram that ends there, so each order only refines the last.
    places = np.flatnonzero(predicted >= 0)
    places = (np.sort(stream[places].astype(np.int64) << 32 | places) & 0xFFFFFFFF).astype(np.int32)
    gram_at, grams = stream, stream[places]
    for length in progress(range(2, order + 1), "Counting", "order"):
        extendable = tables[-1].oldest[grams] != START_ID
        places, grams = places[extendable], grams[extendable]
        keys = grams.astype(np.int64) * tokens + stream[places - (length - 1)]
        _sort_together(keys, places, grams)
        first = np.diff(keys, prepend=-1) != 0
        suffix, oldest = (part.astype(np.int32) for part in np.divmod(keys[first], tokens))
        context = gram_at[places[first] - 1]
        grams = first.cumsum(dtype=np.int32) - 1
        gram_at = np.full(len(stream), -1, np.int32)
        gram_at[places] = grams
        newest = tables[-1].newest[suffix]
        tables.append(Grams(suffix, context, oldest, newest, _tally(gram_at, bounds)))
    return tables


def _sort_together(keys: NDArray[np.int64], places: Indices, groups: Indices) -> None:
    """Sort by `keys`, which are in order already from one group to the next."""
    cuts = np.unique(np.searchsorted(groups, groups[::_BLOCK]))
    for start, end in zip(cuts, np.append(cuts[1:], len(keys)), strict=False):
        order = keys[start:end].argsort()
        keys[start:end] = keys[start:end][order]
        places[start:end] = places[start:end][order]


def _tally(gram_at: Indices, bounds: NDArray[Any]) -> list[tuple[Indices, Indices]]:
    tallies = []
    for part in np.split(gram_at, bounds[1:-1]):
        grams, uses = np.unique(part[part >= 0], return_counts=True)
        tallies.append((grams, uses.astype(np.int32)))
    return tallies
