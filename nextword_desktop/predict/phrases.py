"""Counts of which word followed which few tokens, that can go down as well as up."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.vocabulary import START_ID
from nextword_desktop.predict.lexicon import ID_BITS

# A context is known by the top bits of its ids times these. A rare collision costs one odd word.
_MULTIPLIERS = (0x1E3779B97F4A7C15, 0x42B2AE3D27D4EB4F, 0x165667B19E3779F9)
LONGEST_CONTEXT = len(_MULTIPLIERS)
_WORD_MASK = (1 << ID_BITS) - 1
_CONTEXT_MASK = (1 << 63) - 1 - _WORD_MASK
_MOST_RECENT = 1000

Run = tuple[NDArray[np.int64], NDArray[np.float32]]


class PhraseCounts:
    """A few changes wait in a dictionary. The rest are in sorted runs that merge as they grow.

    A dictionary alone would take ten times the memory, and stall the window each time it grew.
    """

    def __init__(self) -> None:
        self._recent: dict[int, dict[int, float]] = {}
        self._runs: list[Run] = []

    def count(self, ids: NDArray[np.int64], first: int, by: float) -> None:
        """Count each token from `first` on, after every context that its sentence gives it."""
        keys = _keys(ids, first)
        if len(keys) > _MOST_RECENT:
            self._add_run(keys, np.full(len(keys), by, np.float32))
            return
        for key in keys.tolist():
            followers = self._recent.setdefault(key & _CONTEXT_MASK, {})
            followers[key & _WORD_MASK] = followers.get(key & _WORD_MASK, 0) + by
        if len(self._recent) > _MOST_RECENT:
            recent, self._recent = self._recent.items(), {}
            words = [code | word for code, followers in recent for word in followers]
            counts = [count for _, followers in recent for count in followers.values()]
            self._add_run(np.array(words, np.int64), np.array(counts, np.float32))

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
        words, counts = parts[0] if len(parts) == 1 else _merged(parts)
        present = counts > 0
        return words[present], counts[present]

    def _add_run(self, keys: NDArray[np.int64], counts: NDArray[np.float32]) -> None:
        run = _merged([(keys, counts)])
        while self._runs and len(self._runs[-1][0]) <= 4 * len(run[0]):
            run = _merged([self._runs.pop(), run])
        if len(run[0]):
            self._runs.append(run)


_NOTHING: Run = np.empty(0, np.int64), np.empty(0, np.float32)


def _keys(ids: NDArray[np.int64], first: int) -> NDArray[np.int64]:
    padded = np.concatenate([[START_ID] * LONGEST_CONTEXT, ids])[first:]
    words = ids[first:]
    wanted = words != START_ID
    codes = np.zeros(len(words), np.int64)
    keys = []
    for back, multiplier in enumerate(_MULTIPLIERS, 1):
        earlier = padded[LONGEST_CONTEXT - back : -back]
        codes += (earlier + 1) * multiplier
        keys.append((codes & _CONTEXT_MASK | words)[wanted])
        wanted &= earlier != START_ID
    return np.concatenate(keys)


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
