"""Counts of which word followed which few tokens, that can go down as well as up."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.vocabulary import START_ID
from nextword_desktop.predict.lexicon import ID_BITS

# A context is known by the top bits of its ids times these. A rare collision costs one odd word.
_MULTIPLIERS = (0x1E3779B97F4A7C15, 0x42B2AE3D27D4EB4F, 0x165667B19E3779F9)
LONGEST_CONTEXT = len(_MULTIPLIERS)
_MULTIPLIER_ROW = np.array(_MULTIPLIERS, np.int64)
_COLUMNS = np.arange(LONGEST_CONTEXT + 1)
_WORD_MASK = (1 << ID_BITS) - 1
_CONTEXT_MASK = (1 << 63) - 1 - _WORD_MASK
_MOST_RECENT = 1000
_COST_OF_A_MERGE = 2000

Run = tuple[NDArray[np.int64], NDArray[np.float32]]


class NgramTable:
    """A few changes wait in a dictionary. The rest are in sorted runs that merge as they grow.

    A dictionary alone would take ten times the memory, and stall the window each time it grew.
    """

    def __init__(self) -> None:
        self._recent: dict[int, dict[int, float]] = {}
        self._runs: list[Run] = []
        self._merged_in_vain = 0

    def count(self, phrases: NDArray[Any], weights: NDArray[np.float32]) -> None:
        """Count each phrase's last token after every context that its sentence gives it."""
        keys, weights = _keys(phrases, weights)
        if len(keys) > _MOST_RECENT:
            self._add_run(keys, weights)
            return
        for key, by in zip(keys.tolist(), weights.tolist(), strict=True):
            followers = self._recent.setdefault(key & _CONTEXT_MASK, {})
            followers[key & _WORD_MASK] = followers.get(key & _WORD_MASK, 0) + by
        if len(self._recent) > _MOST_RECENT:
            self._add_run(*self._take_recent())

    def scale(self, factor: float) -> None:
        for _, counts in self._runs:
            counts *= factor
        for followers in self._recent.values():
            for word in followers:
                followers[word] *= factor

    def followers(self, context: Sequence[int]) -> Iterator[Run]:
        """The words seen after the last token and how often, then after the last two, and so on."""
        code = 0
        for token, multiplier in zip(reversed(context), _MULTIPLIERS, strict=False):
            code += (token + 1) * multiplier
            words, counts = self._after(code & _CONTEXT_MASK)
            if not len(words):
                return
            yield words, counts

    def _after(self, code: int) -> Run:
        parts = []
        for keys, counts in self._runs:
            first, last = keys.searchsorted((code - 1, code | _WORD_MASK), "right")
            if first < last:
                parts.append((keys[first:last] & _WORD_MASK, counts[first:last]))
        if recent := self._recent.get(code):
            parts.append((np.fromiter(recent, np.int64), np.fromiter(recent.values(), np.float32)))
        if not parts:
            return _NOTHING
        words, counts = parts[0]
        if len(parts) > 1:
            words, counts = _merged(parts)
            # Once merging for each question has cost as much as merging for good, do that.
            self._merged_in_vain += _COST_OF_A_MERGE + len(words)
            if self._runs and self._merged_in_vain > len(self._runs[0][0]):
                self._runs = [_merged([*self._runs, self._take_recent()])]
                self._merged_in_vain = 0
        present = counts > 0
        return words[present], counts[present]

    def _take_recent(self) -> Run:
        recent, self._recent = self._recent.items(), {}
        keys = [code | word for code, followers in recent for word in followers]
        counts = [count for _, followers in recent for count in followers.values()]
        return np.array(keys, np.int64), np.array(counts, np.float32)

    def _add_run(self, keys: NDArray[np.int64], counts: NDArray[np.float32]) -> None:
        run = _merged([(keys, counts)])
        while self._runs and len(self._runs[-1][0]) <= 4 * len(run[0]):
            run = _merged([self._runs.pop(), run])
        if len(run[0]):
            self._runs.append(run)


_NOTHING: Run = np.empty(0, np.int64), np.empty(0, np.float32)


def phrases_of(ids: list[int], first: int = 0) -> NDArray[np.int64]:
    """A row for each token from `first` on: the tokens before it, the oldest first, and itself."""
    padded = np.array([START_ID] * LONGEST_CONTEXT + ids, np.int64)
    return padded.take(np.arange(first, len(ids))[:, None] + _COLUMNS)


def _keys(phrases: NDArray[Any], weights: NDArray[np.float32]) -> Run:
    earlier, words = phrases[:, -2::-1], phrases[:, -1:]
    keys = ((earlier + 1) * _MULTIPLIER_ROW).cumsum(axis=1) & _CONTEXT_MASK | words
    # Nothing is counted that ends in a START, or that reaches back beyond one.
    wanted = np.logical_and.accumulate(phrases[:, :0:-1] != START_ID, axis=1)
    return keys[wanted], weights.take(wanted.nonzero()[0])


def _merged(runs: list[Run]) -> Run:
    keys, counts = (np.concatenate(column) for column in zip(*runs, strict=True))
    order = keys.argsort(kind="stable")
    keys = keys.take(order)
    is_first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    firsts = is_first.nonzero()[0]
    totals = np.add.reduceat(counts.take(order), firsts)
    left = totals.nonzero()[0]
    return keys.take(firsts.take(left)), totals.take(left)
