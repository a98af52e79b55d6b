"""Exact counts of all phrases of one to five words, in a fixed share of the memory of the text.

Phrases with different first words are different, so the text is counted in parts, each with the
phrases that begin in one range of ids. A part leaves only its commonest phrases and its coverage.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nextword_desktop.analysis.report.coverage import Coverage
from nextword_desktop.analysis.report.scan import FIRST_WORD, Corpus, Counts
from nextword_desktop.analysis.report.words import CONTENT, VIEWS, Kinds, highest

LENGTHS = range(1, 6)
KEPT = 100
_MOST_PARTS = 24
_SMALLEST_PART = 500_000


class PhraseRow(NamedTuple):
    length: int
    stop_words: str
    phrase: str
    uses: int
    share: float


def parts(corpus: Corpus) -> list[tuple[int, int]]:
    """Ranges of ids with about as many uses each."""
    size = max(_SMALLEST_PART, int(corpus.counts.sum()) // _MOST_PARTS)
    cuts = np.flatnonzero(np.diff(corpus.counts.cumsum() // size)) + 1
    return list(pairwise(sorted({FIRST_WORD, *cuts.tolist(), len(corpus.counts)})))


class Phrases:
    def __init__(self, corpus: Corpus, kinds: Kinds) -> None:
        self._corpus, self._kinds = corpus, kinds
        self.coverage = {length: Coverage() for length in LENGTHS}
        self._leaders: dict[tuple[int, str], list[tuple[int, int]]] = {
            (length, view): [] for length in LENGTHS for view in VIEWS
        }

    def count(self, part: tuple[int, int]) -> None:
        ids = self._corpus.ids
        inside = ids >= part[0]
        inside &= ids < part[1]
        starts = np.flatnonzero(inside)
        del inside
        # For the phrase so far at each start: its number among its like, and its kind.
        numbers = np.zeros(len(starts), np.int64)
        kinds = np.full(len(starts), CONTENT, np.uint8)
        for length in LENGTHS:
            last = ids[starts + (length - 1)]
            goes_on = last >= FIRST_WORD
            starts, last = starts[goes_on], last[goes_on]
            kinds = np.maximum(kinds[goes_on], self._kinds[last])
            keys = numbers[goes_on] * len(self._kinds) + last
            _, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
            first_use = np.full(len(counts), len(starts))
            np.minimum.at(first_use, numbers, np.arange(len(starts)))
            self._keep(length, counts, starts[first_use], kinds[first_use])

    def _keep(self, length: int, counts: Counts, starts: Counts, kinds: Kinds) -> None:
        self.coverage[length].add(counts)
        # Of equally common phrases, the one that comes first in the text leads.
        scores = counts * len(self._corpus.ids) - starts
        for view, highest_kind in VIEWS.items():
            shown = np.flatnonzero(kinds <= highest_kind)
            best = shown[highest(scores[shown], KEPT)]
            self._leaders[length, view] += zip(
                (-counts[best]).tolist(), starts[best].tolist(), strict=True
            )

    def commonest(self) -> Iterator[PhraseRow]:
        corpus = self._corpus
        for (length, view), leaders in self._leaders.items():
            total = self.coverage[length].total
            for negated, start in sorted(leaders)[:KEPT]:
                words = [corpus.spellings[word] for word in corpus.ids[start : start + length]]
                yield PhraseRow(length, view, " ".join(words), -negated, -negated / total)
