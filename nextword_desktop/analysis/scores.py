"""From a typist's counts to the figures that are reported."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, geometric_mean

import numpy as np

from nextword_desktop.analysis import typist
from nextword_desktop.analysis.typist import Tally

_Z95 = 1.96


@dataclass(frozen=True)
class Scores:
    """Rates run from 0 to 1. A margin is half the width of a 95% confidence interval."""

    name: str
    words: int
    top1: float
    top1_margin: float
    top3: float
    top3_margin: float
    savings: float
    savings_margin: float
    perplexity: float | None
    unknown: float
    p50_ms: float
    p99_ms: float


def scores_of(name: str, tally: Tally) -> Scores:
    p50, p99 = 1000 * np.percentile(tally.seconds, [50, 99], method="inverted_cdf")
    tokens = tally[typist.TOKENS]
    return Scores(
        name,
        int(tally[typist.WORDS]),
        *_rate(tally, typist.TOP1, typist.WORDS),
        *_rate(tally, typist.TOP3, typist.WORDS),
        *_rate(tally, typist.SAVED, typist.CHARACTERS),
        perplexity=math.exp(tally[typist.SURPRISE] / tokens) if tokens else None,
        unknown=tally[typist.UNKNOWN] / max(tally[typist.READ_WORDS], 1),
        p50_ms=float(p50),
        p99_ms=float(p99),
    )


def mean_of(rows: Sequence[Scores]) -> Scores:
    """Each source counts the same, whatever its length."""
    figures = {}
    for name in ("top1", "top3", "savings", "unknown", "p50_ms", "p99_ms"):
        figures[name] = fmean(getattr(row, name) for row in rows)
    for name in ("top1_margin", "top3_margin", "savings_margin"):
        figures[name] = math.hypot(*(getattr(row, name) for row in rows)) / len(rows)
    perplexities = [row.perplexity for row in rows if row.perplexity]
    perplexity = geometric_mean(perplexities) if len(perplexities) == len(rows) else None
    return Scores("mean", sum(row.words for row in rows), perplexity=perplexity, **figures)


def _rate(tally: Tally, part: int, whole: int) -> tuple[float, float]:
    """A rate and its margin. The words of a line are easy or hard together, so lines are the draws.

    Few lines say little of the spread. The margin is therefore at least Agresti and Coull's for
    independent words.
    """
    rate, lines, products = tally[part] / tally[whole], tally[typist.LINES], tally.products
    squares = products[part, part] - 2 * rate * products[part, whole]
    squares += rate**2 * products[whole, whole]
    by_lines = squares * lines / max(lines - 1, 1) / tally[whole] ** 2
    draws = tally[whole] + _Z95**2
    middle = (tally[part] + _Z95**2 / 2) / draws
    return rate, _Z95 * math.sqrt(max(by_lines, middle * (1 - middle) / draws))
