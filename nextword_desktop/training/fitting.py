"""Fitting the sources' weights to a sample of the text that the model is meant for.

The sample only moves one number a source. None of its words or phrases enter the model.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.errors import NextwordError
from nextword_desktop.training.counts import Grams, Indices
from nextword_desktop.training.progress import Progress
from nextword_desktop.training.smoothing import KneserNey

_MOST_WORDS = 100_000
_STEPS = 150
# Pulls the weights together. The likeliest ones suit the sample better than they suit other text.
_PULL = 2e-3


def fit_weights(
    method: KneserNey, sample: Indices, first_word: int, context_doubt: float, progress: Progress
) -> list[float]:
    """The weights under which the words of `sample` are likeliest. The largest is 1."""
    places = np.flatnonzero(sample >= first_word)
    if not len(places):
        raise NextwordError("The sample to fit to has no word that the sources have.")
    places = places[:: -(-len(places) // _MOST_WORDS)]
    evidence = _evidence(method, _look_up(method.tables, sample), places, progress)

    logs = np.zeros(evidence.shape[-1])
    step_sizes = np.full_like(logs, 0.1)
    previous = np.zeros_like(logs)
    for _ in progress(range(_STEPS), "Fitting weights"):
        weights = np.exp(logs - logs.max())
        slope = weights * _slope(evidence, weights, context_doubt, len(method.tables[0]) - 1)
        slope -= slope.mean() + _PULL * (logs - logs.mean())
        # Resilient propagation: it needs no learning rate.
        step_sizes *= np.where(slope * previous < 0, 0.5, 1.2)
        logs += np.sign(slope) * step_sizes.clip(max=0.5, out=step_sizes)
        previous = slope
    return [float(f"{weight:.2g}") for weight in np.exp(logs - logs.max())]


def _look_up(tables: Sequence[Grams], sample: Indices) -> list[NDArray[Any]]:
    """For each order, the n-gram that ends at each place of the sample, or -1."""
    tokens = len(tables[0])
    found: list[NDArray[Any]] = [sample]
    for back, table in enumerate(tables[1:], 1):
        keys = np.append(table.suffix.astype(np.int64) * tokens + table.oldest, 1 << 62)
        wanted = found[-1].astype(np.int64) * tokens + np.roll(sample, back)
        grams = keys.searchsorted(wanted)
        found.append(np.where(keys[grams] == wanted, grams, -1))
    return found


def _evidence(
    method: KneserNey, found: Sequence[NDArray[Any]], places: NDArray[Any], progress: Progress
) -> NDArray[np.float32]:
    """By order, word and source: the n-gram's kept mass, and its context's kept and whole mass."""
    tables = method.tables
    sources = len(tables[0].by_source)
    evidence = np.zeros((len(tables), 3, len(places), sources), np.float32)
    contexts = [np.zeros(len(places), int), *(grams[places - 1] for grams in found[:-1])]
    for source in progress(range(sources), "Comparing sources", "source"):
        for order, masses in enumerate(method.masses(np.eye(sources)[source].tolist())):
            present = np.flatnonzero(masses.whole)
            owners = tables[order].context[present]
            # One place more than there are contexts, so that -1 finds a zero.
            size = len(tables[max(order - 1, 0)]) + 1
            evidence[order, :, :, source] = (
                np.append(masses.kept, np.float32(0))[found[order][places]],
                np.bincount(owners, masses.kept[present], size)[contexts[order]],
                np.bincount(owners, masses.whole[present], size)[contexts[order]],
            )
    return evidence


def _slope(
    evidence: NDArray[np.float32], weights: NDArray[Any], doubt: float, tokens: int
) -> NDArray[Any]:
    """The gradient of the mean log probability."""
    probability = np.full((evidence.shape[2], 1), 1 / tokens, np.float32)
    gradient = np.zeros(evidence.shape[2:], np.float32)
    for by_source in evidence:
        own, kept, whole = by_source @ weights.astype(np.float32)[:, None]
        whole += np.float32(doubt + 1e-20)
        lower = probability
        probability = lower + (own - kept * lower) / whole
        gradient *= 1 - kept / whole
        gradient += (
            by_source[0] - by_source[1] * lower - by_source[2] * (probability - lower)
        ) / whole
    slope: NDArray[Any] = (gradient / probability).mean(axis=0, dtype=np.float64)
    return slope
