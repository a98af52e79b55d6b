"""Fitting the sources' weights to a sample of the text that the model is meant for.

The sample only moves one number a source. None of its words or phrases enter the model.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.errors import NextwordError
from nextword_desktop.model.vocabulary import START_ID
from nextword_desktop.training.counts import Census, grams_in
from nextword_desktop.training.parts import NEWEST, OLDER, PREVIOUS, Branch, Part, Rows, rows_of
from nextword_desktop.training.progress import Progress
from nextword_desktop.training.smoothing import KneserNey
from nextword_desktop.training.words import Text

COMPARING = "Comparing sources"
FITTING = "Fitting weights"
_MOST_WORDS = 100_000
_MOST_WORDS_BY_SOURCES = 2_500_000
_EVIDENCE_BYTES = 180
_STEPS = 150
# Pulls the weights together. The likeliest ones suit the sample better than they suit other text.
_PULL = 2e-3
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def fit_weights(
    branches: Sequence[Branch],
    census: Census,
    method: KneserNey,
    sample: Text,
    first_word: int,
    context_doubt: float,
    progress: Progress,
) -> list[float]:
    """The weights under which the words of `sample` are likeliest. The largest is 1.

    The branches' rows are labelled by source, and `census` weighs them all alike.
    """
    words = int(sample.uses[first_word:].sum())
    if not words:
        raise NextwordError("The sample to fit to has no word that the sources have.")
    sources = len(census.counting.weights)
    step = -(-words // min(_MOST_WORDS, _MOST_WORDS_BY_SOURCES // sources))
    rows = [
        rows_of(stream, branches[0].order)[np.flatnonzero(stream >= first_word)[::step]]
        for _, stream in sample.streams()
    ]
    evidence = _evidence(branches, census, method, np.concatenate(rows), progress)
    tokens = len(sample.uses) - 1

    logs = np.zeros(evidence.shape[-1])
    step_sizes = np.full_like(logs, 0.1)
    previous = np.zeros_like(logs)
    for _ in progress(range(_STEPS), FITTING):
        weights = np.exp(logs - logs.max())
        slope = weights * _slope(evidence, weights, context_doubt, tokens)
        slope -= slope.mean() + _PULL * (logs - logs.mean())
        # Resilient propagation: it needs no learning rate.
        step_sizes *= np.where(slope * previous < 0, 0.5, 1.2)
        logs += np.sign(slope) * step_sizes.clip(max=0.5, out=step_sizes)
        previous = slope
    return [float(f"{weight:.2g}") for weight in np.exp(logs - logs.max())]


def memory_needed(sample: Text, sources: int) -> int:
    words = min(int(sample.uses.sum()), _MOST_WORDS)
    return min(words * sources, _MOST_WORDS_BY_SOURCES) * _EVIDENCE_BYTES


def _evidence(
    branches: Sequence[Branch], census: Census, method: KneserNey, sample: Rows, progress: Progress
) -> NDArray[np.float32]:
    """By order, word and source: the n-gram's kept mass, and its context's kept and whole mass."""
    sources = len(census.counting.weights)
    wanted = [
        [np.unique(hashes, return_inverse=True) for hashes in (grams, contexts, contexts)]
        for grams, contexts in _hashes(sample.T, census.order)
    ]
    totals = [[np.zeros(len(known) * sources) for known, _ in each] for each in wanted]
    for branch in progress(branches, COMPARING):
        for part in branch.parts:
            columns = part.columns.get()
            masses = _row_masses(branch, part, columns, census, method)
            for order, (grams, contexts) in enumerate(_hashes(columns, census.order)):
                (known_grams, _), (known_contexts, _), _ = wanted[order]
                kept, whole = masses[order]
                rows, places = _find(contexts, known_contexts)
                cells = places * sources + columns[-1][rows]
                np.add.at(totals[order][1], cells, kept[rows])
                np.add.at(totals[order][2], cells, whole[rows])
                found, places = _find(grams[rows], known_grams)
                rows = rows[found]
                np.add.at(totals[order][0], places * sources + columns[-1][rows], kept[rows])
    evidence = np.empty((census.order, 3, len(sample), sources), np.float32)
    for order, kind in np.ndindex(census.order, 3):
        evidence[order, kind] = totals[order][kind].reshape(-1, sources)[wanted[order][kind][1]]
    return evidence


def _hashes(columns: NDArray[Any], order: int) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """For each order, 64 bits that stand for each row's n-gram, and 64 for its context."""
    contexts = np.zeros(columns.shape[1], np.uint64)
    for column in (PREVIOUS, *range(OLDER, order), None)[:order]:
        yield contexts + columns[NEWEST].astype(np.uint64), contexts
        if column is not None:
            contexts = (contexts + columns[column].astype(np.uint64)) * _HASH_FACTOR


def _find(hashes: NDArray[Any], known: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    places = known.searchsorted(hashes).clip(max=len(known) - 1)
    found = np.flatnonzero(known[places] == hashes)
    return found, places[found]


def _row_masses(
    branch: Branch, part: Part, columns: NDArray[Any], census: Census, method: KneserNey
) -> list[tuple[NDArray[Any], NDArray[Any]]]:
    """For each order, what each row adds to its n-gram's kept and whole mass."""
    tables = grams_in(part, columns, branch.order, census.counting)
    bigrams = census.bigrams(branch)
    uses = part.uses.get().astype(np.float64)
    oldest = [columns[NEWEST], columns[PREVIOUS], *columns[OLDER:]]
    masses = []
    grams, longer_uses = np.arange(len(uses)), uses
    for order in range(branch.order, 0, -1):
        real: Any = True
        if order > 1:
            table = tables[order - 2]
            grams, tally = table.owners[grams], table.tally
            real = table.real[grams]
            if order == 2:
                grams = bigrams.places_of(columns[NEWEST][table.rows])[grams]
                tally = bigrams.tally
        else:
            grams, tally = columns[NEWEST], census.unigrams
        whole = uses * real
        if order < census.order:
            # The uses of the longer n-gram share the one count that it gives.
            whole /= np.where(oldest[order - 1] == START_ID, 1, longer_uses)
        masses.append((whole * method.kept_parts(order, tally.counts[grams]), whole))
        longer_uses = tally.uses[grams]
    return masses[::-1]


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
