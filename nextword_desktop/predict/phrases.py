"""Counts of which word followed which few tokens, that can go down as well as up."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.predict.lexicon import ID_BITS

_CONTEXT_MASK = (1 << 63 - ID_BITS) - 1
_WORD_MASK = (1 << ID_BITS) - 1
_MOST_RECENT = 20_000

_Run = tuple[NDArray[np.int64], NDArray[np.int32]]


class PhraseCounts:
    """Recent changes wait in a dictionary, then move to sorted runs that merge as they grow.

    A dictionary alone would take ten times the memory, and stall the window each time it grew.
    Contexts are known by a 41-bit hash: a rare collision costs one odd suggestion.
    """

    def __init__(self) -> None:
        self._recent: dict[int, dict[int, int]] = {}
        self._runs: list[_Run] = []

    def change(self, context: Sequence[int], word: int, by: int) -> None:
        code = hash(tuple(context)) & _CONTEXT_MASK
        followers = self._recent.setdefault(code, {})
        followers[word] = followers.get(word, 0) + by
        if not followers[word]:
            del followers[word]
            if not followers:
                del self._recent[code]
        if len(self._recent) > _MOST_RECENT:
            self._store_recent()

    def followers(self, context: Sequence[int]) -> _Run | None:
        """The words seen after `context`, and how often."""
        code = hash(tuple(context)) & _CONTEXT_MASK
        parts = []
        for keys, counts in self._runs:
            first = keys.searchsorted(code << ID_BITS)
            last = keys.searchsorted(code << ID_BITS | _WORD_MASK, "right")
            if first < last:
                parts.append((keys[first:last] & _WORD_MASK, counts[first:last]))
        if recent := self._recent.get(code):
            parts.append((np.fromiter(recent, np.int64), np.fromiter(recent.values(), np.int32)))
        if not parts:
            return None
        words, counts = parts[0] if len(parts) == 1 else _merged(parts)
        present = counts > 0
        words = words[present]
        return (words, counts[present]) if len(words) else None

    def _store_recent(self) -> None:
        entries = self._recent.items()
        keys = [code << ID_BITS | word for code, followers in entries for word in followers]
        counts = [count for _, followers in entries for count in followers.values()]
        self._recent = {}
        run = _merged([(np.array(keys, np.int64), np.array(counts, np.int32))])
        while self._runs and len(self._runs[-1][0]) <= 2 * len(run[0]):
            run = _merged([self._runs.pop(), run])
        self._runs.append(run)


def _merged(runs: list[_Run]) -> _Run:
    keys, counts = (np.concatenate(column) for column in zip(*runs, strict=True))
    order = keys.argsort(kind="stable")
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    totals = np.add.reduceat(counts[order], firsts, dtype=np.int32)
    return keys[firsts[totals != 0]], totals[totals != 0]
