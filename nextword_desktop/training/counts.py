"""The n-grams of every order in a part, and the few figures that need the whole corpus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.model.vocabulary import START_ID
from nextword_desktop.training.parts import NEWEST, OLDER, PREVIOUS, Branch, Part
from nextword_desktop.training.progress import Progress
from nextword_desktop.training.resources import in_order
from nextword_desktop.training.sorting import (
    Indices,
    run_sums,
    runs,
    shared_columns,
    sorted_order,
    sums,
)
from nextword_desktop.training.spill import Spill, Spilled

COUNTING = "Counting n-grams"
_SMALL_COUNTS = 8


class Tally(NamedTuple):
    """Four figures for each n-gram. The last two are the first two with the sources' weights."""

    uses: NDArray[Any]
    counts: NDArray[Any]
    """What the smoothing goes by: the uses, or Kneser-Ney's number of different tokens before."""
    weighted_uses: Vector
    masses: Vector


@dataclass(frozen=True)
class Counting:
    weights: Sequence[float]
    """By the rows' labels. With a single weight, rows have no label."""
    continuations: bool


@dataclass(frozen=True)
class Grams:
    """The distinct n-grams of one order in a part."""

    rows: Indices
    """The first of the part's rows that has each."""
    starts: Indices
    """The same in the order above. The highest order has the rows above it."""
    owners: Indices
    """For each n-gram of the order above, the one of these that it ends in."""
    real: NDArray[np.bool_]
    """False where it reaches back past its sentence's START."""
    tally: Tally


class Contexts(NamedTuple):
    """The distinct contexts of one length in a part, in the file's order."""

    parents: NDArray[Any]
    oldest: NDArray[Any]
    of_grams: Indices


def grams_in(part: Part, columns: NDArray[Any], order: int, counting: Counting) -> list[Grams]:
    """From the bigrams up."""
    shared = part.shared.get()
    uses: NDArray[Any] = part.uses.get().astype(np.uint32)
    weighted = uses.astype(np.float32)
    labelled = len(counting.weights) > 1
    weights = np.array(counting.weights, np.float32)
    weighted *= weights.take(columns[order]) if labelled else weights[0]
    rows = np.arange(len(uses))
    oldest = [columns[PREVIOUS], *columns[OLDER:order]]
    tables = []
    for length in range(order, 1, -1):
        longer_uses, longer_weighted = uses, weighted
        if length == order and not labelled:
            starts = owners = rows
        else:
            starts, owners = runs(shared < length)
            rows, shared = rows.take(starts), shared.take(starts)
            uses = run_sums(uses, starts)
            weighted = (
                sums(owners, weighted, len(starts))
                if labelled
                else uses.astype(np.float32) * weights[0]
            )
        counts, masses = uses, weighted
        if counting.continuations and length < order:
            # Nothing comes before a START, so an n-gram that begins with one keeps its uses.
            opens = oldest[length - 2].take(rows) == START_ID
            counts = np.where(opens, uses, np.diff(starts, append=len(owners)))
            if labelled:
                continued = sums(owners, longer_weighted / longer_uses, len(starts))
                masses = np.where(opens, weighted, continued)
            else:
                masses = counts.astype(np.float32) * weights[0]
        real = oldest[length - 3].take(rows) != START_ID if length > 2 else np.ones(len(rows), bool)
        tables.append(Grams(rows, starts, owners, real, Tally(uses, counts, weighted, masses)))
    return tables[::-1]


def contexts_in(columns: NDArray[Any], tables: Sequence[Grams], first_token: int) -> list[Contexts]:
    """For the trigrams and up. A trigram's parent is its previous token, less `first_token`."""
    if len(tables) < 2:
        return []
    keys = [columns[PREVIOUS], *columns[OLDER : len(tables) + 1]]
    if len(tables[-1].rows) < columns.shape[1]:
        keys = [key.take(tables[-1].rows) for key in keys]
    order = sorted_order(keys)
    keys = [key.take(order) for key in keys]
    shared = shared_columns(keys)
    places, owners = runs(shared < len(keys))
    shared = shared.take(places)
    of_grams = np.empty(len(order), np.intp)
    of_grams[order] = owners

    levels = []
    for length in range(len(keys), 2, -1):
        starts, parents = runs(shared < length - 1)
        levels.append(Contexts(parents, keys[length - 1].take(places), of_grams))
        places, shared = places.take(starts), shared.take(starts)
        of_grams = parents.take(of_grams.take(tables[length - 2].starts))
    levels.append(Contexts(keys[0].take(places) - first_token, keys[1].take(places), of_grams))
    return levels[::-1]


class Bigrams(NamedTuple):
    """Those of a whole branch, sorted."""

    previous: NDArray[Any]
    newest: NDArray[Any]
    tally: Tally

    def places_of(self, newest: NDArray[Any]) -> Indices:
        """Where the bigrams of one of the branch's parts are among these."""
        whole = len(newest) == len(self.newest)
        return np.arange(len(newest)) if whole else self.newest.searchsorted(newest)

    def plus(self, other: Bigrams) -> Bigrams:
        """Parts of one branch have the same previous token."""
        newest, owners = np.unique(np.append(self.newest, other.newest), return_inverse=True)
        totals = (
            np.bincount(owners, np.append(ours, theirs)).astype(ours.dtype)
            for ours, theirs in zip(self.tally, other.tally, strict=True)
        )
        return Bigrams(np.full_like(newest, self.previous[0]), newest, Tally(*totals))


class Census:
    """What no part knows by itself: the unigrams, the bigrams, and how common each count is."""

    def __init__(
        self,
        branches: Sequence[Branch],
        tokens: int,
        order: int,
        counting: Counting,
        spill: Spill,
        threads: int,
        progress: Progress,
    ) -> None:
        self.counting = counting
        self.order = order
        self.having_count = np.zeros((max(order, 2), _SMALL_COUNTS + 1), np.int64)
        """By order and by count, how many n-grams have it. Larger counts share the last place."""
        self.having_uses: list[Counter[int]] = [Counter() for _ in self.having_count]
        self._bigrams: dict[range, list[Spilled]] = {}
        totals = np.zeros((len(Tally._fields), tokens))
        counted = in_order(self._count, branches, threads, ahead=8)
        for branch, (bigrams, histograms) in zip(
            branches, progress(counted, COUNTING, len(branches)), strict=True
        ):
            self._bigrams[branch.tokens] = list(map(spill.put, (*bigrams[:2], *bigrams.tally)))
            for length, having_count, having_uses in histograms:
                self.having_count[length - 1] += having_count
                self.having_uses[length - 1].update(having_uses)
            uses, _, weighted, _ = bigrams.tally
            figures = Tally(uses, uses, weighted, weighted)
            if counting.continuations and order > 1:
                figures = Tally(uses, np.ones(len(uses)), weighted, weighted / uses)
            for total, figure in zip(totals, figures, strict=True):
                np.add.at(total, bigrams.newest, figure.astype(np.float64))
        self.unigrams = Tally(*totals[:2].astype(np.int64), *totals[2:].astype(np.float32))
        self.having_count[0] = _having(self.unigrams.counts)

    def bigrams(self, branch: Branch) -> Bigrams:
        previous, newest, *tally = (spilled.get() for spilled in self._bigrams[branch.tokens])
        return Bigrams(previous, newest, Tally(*tally))

    def _count(self, branch: Branch) -> tuple[Bigrams, list[tuple[int, Any, dict[int, int]]]]:
        histograms = []
        found: list[Bigrams] = []
        for part in branch.parts:
            columns = part.columns.get()
            pairs, *longer = grams_in(part, columns, branch.order, self.counting)
            own = Bigrams(columns[PREVIOUS][pairs.rows], columns[NEWEST][pairs.rows], pairs.tally)
            found = [found[0].plus(own) if found else own]
            for length, grams in enumerate(longer, 3):
                histograms.append((length, *_histograms(grams.tally, grams.real)))
        return found[0], [*histograms, (2, *_histograms(found[0].tally, True))]


def _histograms(tally: Tally, real: Any) -> tuple[NDArray[Any], dict[int, int]]:
    uses = tally.uses * real
    values, having = np.unique(uses.take(np.flatnonzero(uses > 1)), return_counts=True)
    having_uses = dict(zip(values.tolist(), having.tolist(), strict=True))
    return _having(tally.counts * real), {1: int(np.count_nonzero(uses == 1)), **having_uses}


def _having(counts: NDArray[Any]) -> NDArray[Any]:
    return np.bincount(np.minimum(counts, _SMALL_COUNTS), minlength=_SMALL_COUNTS + 1)
