"""Tells a likely typing slip from a rare word: a slip is close to a far commoner word."""

from bisect import bisect_right
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA


class CommonWords:
    def __init__(self, keys: Sequence[str], frequencies: Sequence[float]) -> None:
        """`keys` come commonest first."""
        self._keys = keys
        self._negated = [-frequency for frequency in frequencies]

    def has_neighbour(self, key: str, *, edits: int, least_frequency: float) -> bool:
        """Whether a word at least that frequent is within `edits` changed or swapped letters."""
        candidates = self._keys[: bisect_right(self._negated, -least_frequency)]
        nearest = process.extractOne(key, candidates, scorer=OSA.distance, score_cutoff=edits)
        return nearest is not None
