"""How much of a text its commonest words or phrases make up."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_CURVE_POINTS = 60


class CoverageRow(NamedTuple):
    length: int
    distinct: int
    cover_50: int
    cover_90: int


class CurveRow(NamedTuple):
    length: int
    commonest: int
    share: float


class Coverage:
    """Keeps only how many items have each count, which is little even for millions of items."""

    def __init__(self, counts: NDArray[Any] | None = None) -> None:
        self._items_with: Counter[float] = Counter()
        if counts is not None:
            self.add(counts)

    def add(self, counts: NDArray[Any]) -> None:
        values, items = np.unique(counts[counts > 0], return_counts=True)
        self._items_with.update(dict(zip(values.tolist(), items.tolist(), strict=True)))

    @property
    def distinct(self) -> int:
        return self._items_with.total()

    @property
    def total(self) -> float:
        return sum(value * items for value, items in self._items_with.items())

    def _corners(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """Numbers of items and the sums of their counts. Between them, the curve is straight."""
        values, items = np.array([(0, 0), *sorted(self._items_with.items(), reverse=True)]).T
        return items.cumsum(), (values * items).cumsum()

    def needed_for(self, percent: int) -> int:
        items, sums = self._corners()
        # Rounded first, so that exactly enough is not taken for a hair too little.
        return int(np.ceil(np.interp(sums[-1] * percent / 100, sums, items).round(6)))

    def row(self, length: int) -> CoverageRow:
        return CoverageRow(length, self.distinct, self.needed_for(50), self.needed_for(90))

    def curve(self, length: int) -> list[CurveRow]:
        if not self.distinct:
            return []
        items, sums = self._corners()
        ranks = np.unique(np.geomspace(1, self.distinct, _CURVE_POINTS).round().astype(int))
        shares = np.interp(ranks, items, sums) / sums[-1]
        return [
            CurveRow(length, *point) for point in zip(ranks.tolist(), shares.tolist(), strict=True)
        ]
