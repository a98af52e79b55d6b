"""Cutting the corpus's n-grams into parts that can be worked on alone, and sorting each part.

An n-gram, its shorter n-grams, its rivals and its context all have the same token before the
newest one. So a range of those tokens, a *branch* of the model's tree, needs nothing from the
others but the unigram and the discounts. The branch of a very common token is cut again, by the
token before it, into parts that share only their bigrams.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.vocabulary import START_ID
from nextword_desktop.training.progress import Progress
from nextword_desktop.training.resources import Resources, in_order
from nextword_desktop.training.sorting import run_sums, shared_columns, sorted_order
from nextword_desktop.training.spill import Spill, Spilled
from nextword_desktop.training.words import Text

GATHERING = "Gathering n-grams"
SORTING = "Sorting n-grams"
# A row's columns. Older tokens follow, with START for all before the sentence, then any label.
PREVIOUS, NEWEST, OLDER = range(3)
PART_ROWS = 1 << 18
ROW_BYTES = 400
"""What a row takes at most while its part is worked on."""
_GATHERED_ROW_BYTES = 120

Rows = NDArray[np.int32]


@dataclass(frozen=True)
class Part:
    """Distinct rows in sorted order."""

    columns: Spilled
    uses: Spilled
    shared: Spilled
    """In how many leading columns each row equals the one before."""


@dataclass(frozen=True)
class Branch:
    tokens: range
    order: int
    parts: list[Part]


def rows_of(stream: NDArray[np.int32], order: int, labels: NDArray[Any] | None = None) -> Rows:
    """The longest n-gram that ends at each place. `stream` begins with START."""
    previous = np.roll(stream, 1)
    columns = [previous, stream]
    for _ in range(OLDER, order):
        previous = np.roll(previous, 1) * (columns[PREVIOUS] != START_ID)
        columns.append(previous)
    return np.stack(columns if labels is None else [*columns, labels], axis=1, dtype=np.int32)


def make_branches(
    text: Text,
    order: int,
    labels: Sequence[int],
    new_spill: Callable[[], Spill],
    resources: Resources,
    progress: Progress,
) -> list[Branch]:
    """`labels` has a number for each source. Rows with different ones are counted apart."""
    unsorted, kept = new_spill(), new_spill()
    buckets = _Buckets(text.uses, PREVIOUS, unsorted)

    def gather(blocks: list[tuple[int, Spilled]]) -> None:
        stream = np.concatenate([text.stream(block) for _, block in blocks])
        own = np.array([labels[source] for source, _ in blocks], np.int32)
        column = own.repeat([len(block) for _, block in blocks]) if any(labels) else None
        buckets.add(rows_of(stream, order, column))

    def sort(number: int) -> Branch:
        tokens = buckets.ranges[number]
        if order == OLDER or tokens[0] == START_ID or text.uses[tokens[0]] <= PART_ROWS:
            return Branch(tokens, order, _part(buckets.rows(number), kept, resources))
        sizes = np.zeros(len(text.uses), np.int64)
        for rows in buckets.rows(number):
            np.add.at(sizes, rows[:, OLDER], 1)
        with closing(kept.another(most_bytes=64 * PART_ROWS)) as spill:
            finer = _Buckets(sizes, OLDER, spill)
            for rows in buckets.rows(number):
                finer.add(rows)
            each = (finer.rows(index) for index in range(len(finer.ranges)))
            parts = [part for batches in each for part in _part(batches, kept, resources)]
        return Branch(tokens, order, parts)

    batches = list(_batched(text.blocks, lambda block: len(block[1]), PART_ROWS))
    largest = max(PART_ROWS, *(len(block) for _, block in text.blocks))
    threads = resources.workers_for(largest * _GATHERED_ROW_BYTES)
    list(progress(in_order(gather, batches, threads), GATHERING, len(batches)))
    numbers = range(len(buckets.ranges))
    threads = resources.workers_for(PART_ROWS * ROW_BYTES)
    sorting = in_order(sort, numbers, threads, ahead=len(numbers))
    branches = list(progress(sorting, SORTING, len(numbers)))
    unsorted.close()
    return [branch for branch in branches if branch.parts]


class _Buckets:
    """Rows, put apart by ranges of one column. A range has PART_ROWS at most, or one token."""

    def __init__(self, sizes: NDArray[Any], column: int, spill: Spill) -> None:
        ends = sizes.cumsum()
        self.ranges: list[range] = []
        first = 0
        while first < len(sizes):
            last = int(ends.searchsorted(ends[first] - sizes[first] + PART_ROWS, "right"))
            self.ranges.append(range(first, max(last, first + 1)))
            first = self.ranges[-1].stop
        numbers = np.arange(len(self.ranges), dtype=np.min_scalar_type(len(self.ranges)))
        self._bucket_of = numbers.repeat(list(map(len, self.ranges)))
        self._column = column
        self._spill = spill
        self._pieces: list[tuple[Spilled, NDArray[Any]]] = []

    def add(self, rows: Rows) -> None:
        buckets = self._bucket_of.take(rows[:, self._column])
        # START is never predicted. Its rows go last, and are cut off.
        buckets[rows[:, NEWEST] == START_ID] = len(self.ranges)
        order = buckets.argsort(kind="stable")
        bounds = buckets.take(order).searchsorted(
            np.arange(len(self.ranges) + 1, dtype=buckets.dtype)
        )
        self._pieces.append((self._spill.put(rows.take(order[: bounds[-1]], axis=0)), bounds))

    def rows(self, bucket: int) -> Iterator[Rows]:
        """In no fixed order, and in one batch unless there are more than PART_ROWS."""
        spans = ((piece, at.item(bucket), at.item(bucket + 1)) for piece, at in self._pieces)
        pieces = (
            piece.get(start, min(start + PART_ROWS, stop))
            for piece, first, stop in spans
            for start in range(first, stop, PART_ROWS)
        )
        return map(np.concatenate, _batched(pieces, len, PART_ROWS))


def _batched(items: Iterable[Any], size: Callable[[Any], int], most: int) -> Iterator[list[Any]]:
    batch: list[Any] = []
    total = 0
    for item in items:
        if batch and total + size(item) > most:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size(item)
    if batch:
        yield batch


def _part(batches: Iterable[Rows], spill: Spill, resources: Resources) -> list[Part]:
    """The part that the rows make, or none. Repeats are merged as they come, to save memory."""
    runs: list[tuple[NDArray[Any], ...]] = []
    for rows in batches:
        runs.append(_distinct(np.ascontiguousarray(rows.T), None))
        if sum(len(run[1]) for run in runs) > 2 * len(runs[0][1]):
            runs = _merged(runs, resources)
    return [Part(*map(spill.put, run)) for run in _merged(runs, resources)]


def _merged(
    runs: list[tuple[NDArray[Any], ...]], resources: Resources
) -> list[tuple[NDArray[Any], ...]]:
    if len(runs) < 2:
        return runs
    columns, uses, _ = zip(*runs, strict=True)
    merged = _distinct(np.hstack(columns), np.concatenate(uses))
    resources.require(len(merged[1]) * ROW_BYTES * 3 // 4, "the commonest pair of words")
    return [merged]


def _narrow(counts: NDArray[Any]) -> NDArray[Any]:
    """Fewer bytes to spill."""
    return counts.astype(np.min_scalar_type(counts.max()))


def _distinct(columns: Rows, uses: NDArray[Any] | None) -> tuple[NDArray[Any], ...]:
    order = sorted_order(list(columns))
    columns = columns.take(order, axis=1)
    shared = shared_columns(list(columns))
    starts = np.flatnonzero(shared < len(columns))
    sums = np.diff(starts, append=len(order)) if uses is None else run_sums(uses[order], starts)
    return columns.take(starts, axis=1), _narrow(sums), shared.take(starts)
