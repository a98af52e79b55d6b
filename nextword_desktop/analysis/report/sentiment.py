"""The tone of each source, from the scores of a sample of its sentences."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from vaderSentiment import vaderSentiment  # type: ignore[import-untyped]

from nextword_desktop.analysis.report.word_scores import read_word_scores
from nextword_desktop.errors import NextwordError
from nextword_desktop.text import folding
from nextword_desktop.text.tokenizer import START, Tokenizer, is_word

# VADER's time grows with the square of a sentence's length.
_LONGEST_SENTENCE = 80


class SentimentRow(NamedTuple):
    source: str
    sentences: int
    mean: float
    lower_quartile: float
    median: float
    upper_quartile: float
    negative: float
    neutral: float
    positive: float


class Scorer(NamedTuple):
    score: Callable[[str], float]
    neutral_below: float
    file_name: str = ""
    """Empty for VADER."""


def scorer_for(language: str, scores_file: Path | None, tokenizer: Tokenizer) -> Scorer | None:
    if scores_file:
        return Scorer(_ListedScores(scores_file, tokenizer), 1e-9, scores_file.name)
    if language != "en":
        return None
    vader = vaderSentiment.SentimentIntensityAnalyzer()

    def score(sentence: str) -> float:
        # It knows "isn't" only with a straight apostrophe.
        return float(vader.polarity_scores(folding.normalise(sentence))["compound"])

    return Scorer(score, 0.05)


class _ListedScores:
    """The sum of the scores in a sentence. "not good", where it is listed, goes before "good"."""

    def __init__(self, path: Path, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        entries = ((self._tokens(entry), score) for entry, score in read_word_scores(path).items())
        # A token such as <emoji> stands for sad and glad ones alike.
        self._scores = {
            tokens: score
            for tokens, score in entries
            if tokens
            and all(is_word(token) or token == "-" for token in tokens)
            and tokens[0] != "-"
        }
        if not self._scores:
            raise NextwordError(f"{path} has scores, but no words before them.")
        self._longest = max(map(len, self._scores))

    def _tokens(self, text: str) -> tuple[str, ...]:
        return tuple(map(folding.spelling, self._tokenizer.tokens(text)[1:]))

    def __call__(self, sentence: str) -> float:
        tokens, total = self._tokens(sentence), 0.0
        while tokens:
            longest = range(min(self._longest, len(tokens)), 0, -1)
            length = next((each for each in longest if tokens[:each] in self._scores), 1)
            total += self._scores.get(tokens[:length], 0)
            tokens = tokens[length:]
        return total


def sentences(lines: Sequence[str], tokenizer: Tokenizer) -> Iterator[str]:
    for line in lines:
        chunks: list[str] = []
        for chunk in line.split():
            chunks.append(chunk)
            ends = tokenizer.recent_chunk_tokens(chunk)[-1:] == (START,)
            if ends or len(chunks) == _LONGEST_SENTENCE:
                yield " ".join(chunks)
                chunks.clear()
        if chunks:
            yield " ".join(chunks)


def sentence_scores(
    lines: Sequence[str], tokenizer: Tokenizer, scorer: Scorer, most: int
) -> list[float]:
    return list(map(scorer.score, islice(sentences(lines, tokenizer), most)))


def summary(source: str, scores: Sequence[float], scorer: Scorer) -> SentimentRow:
    values = np.array(scores)
    lower, median, upper = np.percentile(values, (25, 50, 75)).tolist()
    edge = scorer.neutral_below
    sides = (values <= -edge, abs(values) < edge, values >= edge)
    negative, neutral, positive = (float(side.mean()) for side in sides)
    mean = float(values.mean())
    return SentimentRow(
        source, len(values), mean, lower, median, upper, negative, neutral, positive
    )
