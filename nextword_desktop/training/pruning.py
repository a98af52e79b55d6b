"""Keeping the n-grams that matter most, within a size, and laying them out as the file's levels.

An n-gram's worth is the relative entropy that dropping it alone would cause (Stolcke, 1998).
Its share goes to its context's back-off, so every distribution still sums to 1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Level, Vector
from nextword_desktop.training import smoothing
from nextword_desktop.training.counts import Grams, Indices
from nextword_desktop.training.progress import Progress

_FOLLOWER_BYTES = 4
_SEARCH_STEPS = 16
_LEAST_WORTH = 1e-30


@dataclass(frozen=True)
class _Candidates:
    """The n-grams of one order that may be kept."""

    grams: NDArray[Any]
    worths: Vector
    contexts: Indices
    """The distinct contexts, in the order below."""
    context_of: NDArray[Any]
    """For each n-gram, its place in `contexts`."""


def prune(
    tables: Sequence[Grams],
    shares: Sequence[Vector],
    weights: Sequence[float],
    budget: int,
    progress: Progress,
) -> list[Level]:
    """Levels that take at most `budget` bytes in the file. `shares` begins with the unigram."""
    candidates = _candidates(tables, shares, weights, budget // _FOLLOWER_BYTES)
    chosen = _choose(tables, candidates, 0)
    if _size(*chosen) > budget:
        low, high = 1e-9, 1e12
        for _ in progress(range(_SEARCH_STEPS), "Pruning"):
            price = (low * high) ** 0.5
            fits = _size(*_choose(tables, candidates, price)) <= budget
            low, high = (low, price) if fits else (price, high)
        chosen = _choose(tables, candidates, high)
    return _levels(tables, shares, *chosen)


def _candidates(
    tables: Sequence[Grams], shares: Sequence[Vector], weights: Sequence[float], most: int
) -> list[_Candidates]:
    candidates = []
    lower = shares[0]
    for below, table, share in zip(tables, tables[1:], shares[1:], strict=False):
        backoff = smoothing.backoffs(table.context, share, len(below))[table.context]
        lower = lower[table.suffix]
        probability = share + backoff * lower
        worth = probability * np.log(probability / ((backoff + share) * lower))
        worth -= backoff * (1 - lower) * np.log1p(share / backoff)
        uses = np.bincount(table.context, table.weighted_counts(weights), len(below))
        worth *= uses.astype(np.float32)[table.context]
        np.maximum(worth, _LEAST_WORTH, out=worth)
        lower = probability

        least = np.partition(worth, -most - 1)[-most - 1] if len(worth) > most else 0
        grams = np.flatnonzero(worth > least)
        contexts, context_of = np.unique(table.context[grams], return_inverse=True)
        candidates.append(_Candidates(grams, worth[grams], contexts, context_of))
    return candidates


def _context_bytes(length: int, levels: int) -> int:
    return 8 if length == levels else 12


def _choose(
    tables: Sequence[Grams], candidates: Sequence[_Candidates], price: float
) -> tuple[list[NDArray[Any]], list[NDArray[Any]]]:
    """The contexts and n-grams of each level that are worth `price` a byte."""
    contexts: list[NDArray[Any]] = []
    grams: list[NDArray[Any]] = []
    parents = np.empty(0, np.int32)
    for length in range(len(candidates), 0, -1):
        level, below = candidates[length - 1], tables[length - 1]
        profits = level.worths - np.float32(price * _FOLLOWER_BYTES)
        context_profits = np.bincount(level.context_of, profits.clip(min=0), len(level.contexts))
        wanted = np.zeros(len(below), bool)
        wanted[level.contexts] = context_profits > price * _context_bytes(length, len(candidates))
        wanted[parents] = True
        grams.insert(0, level.grams[(profits > 0) & wanted[level.contexts][level.context_of]])
        contexts.insert(0, np.flatnonzero(wanted))
        parents = below.suffix[contexts[0]]
    return contexts, grams


def _size(contexts: Sequence[NDArray[Any]], grams: Sequence[NDArray[Any]]) -> int:
    return _FOLLOWER_BYTES * sum(map(len, grams)) + sum(
        _context_bytes(length, len(contexts)) * len(level)
        for length, level in enumerate(contexts, 1)
    )


def _levels(
    tables: Sequence[Grams],
    shares: Sequence[Vector],
    contexts: Sequence[NDArray[Any]],
    grams: Sequence[NDArray[Any]],
) -> list[Level]:
    levels = []
    parents = np.zeros(1, np.int32)
    for length, (nodes, kept) in enumerate(zip(contexts, grams, strict=True), 1):
        below, table = tables[length - 1], tables[length]
        kept = kept[np.argsort(table.context[kept], kind="stable")]
        owners = np.searchsorted(nodes, table.context[kept])
        level = Level(
            parents=np.searchsorted(parents, below.suffix[nodes]),
            oldest_tokens=below.oldest[nodes],
            backoffs=smoothing.backoffs(owners, shares[length][kept], len(nodes)),
            follower_contexts=owners,
            followers=table.newest[kept],
            shares=shares[length][kept],
        )
        levels.append(level)
        parents = nodes
    return levels
