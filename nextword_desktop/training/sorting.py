"""Sorting rows of small numbers, and finding the runs of equal ones."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]


def sorted_order(columns: Sequence[NDArray[Any]]) -> Indices:
    """As `np.lexsort`, the first column leading, but several times faster.

    numpy sorts plain numbers with vector instructions. So each pass packs as many columns as fit
    above a row's place into one number, from the last column to the first.
    """
    size = len(columns[0])
    place_bits = size.bit_length()
    places = np.arange(size)
    ranges = [(column, column.min(), column.max()) for column in columns if size]
    waiting = [(column, low, int(high - low).bit_length()) for column, low, high in ranges]
    waiting = [entry for entry in waiting if entry[2]]
    order = places
    while waiting:
        keys, used = np.zeros(size, np.int64), place_bits
        while waiting and used + waiting[-1][2] <= 64:
            column, low, bits = waiting.pop()
            keys |= np.left_shift(column - low if low else column, used, dtype=np.int64)
            used += bits
        if order is not places:
            keys = keys.take(order)
        keys |= places
        keys.view(np.uint64).sort()
        keys &= (1 << place_bits) - 1
        order = keys if order is places else order.take(keys)
    return order


def shared_columns(columns: Sequence[NDArray[Any]]) -> NDArray[np.uint8]:
    """For each sorted row, in how many leading columns it equals the row before."""
    shared = np.zeros(len(columns[0]), np.uint8)
    same = np.ones(len(shared[1:]), bool)
    for column in columns:
        same &= column[1:] == column[:-1]
        shared[1:] += same.view(np.uint8)
    return shared


def runs(begins: NDArray[np.bool_]) -> tuple[Indices, Indices]:
    """Where each run starts, and the run of each row."""
    numbers = begins.astype(np.intp)
    numbers[:1] = 0
    return np.flatnonzero(begins), numbers.cumsum(out=numbers)


def run_sums(counts: NDArray[Any], starts: Indices) -> NDArray[np.int64]:
    totals = np.zeros(len(counts) + 1, np.int64)
    counts.cumsum(out=totals[1:])
    return np.diff(totals.take(starts), append=totals[-1])


def sums(owners: NDArray[Any], values: NDArray[Any], count: int) -> NDArray[np.float32]:
    """Added in double precision, so that a long run loses nothing."""
    return np.bincount(owners, values, count).astype(np.float32)
