"""Figures about single words: their kinds and stems, their neighbours, and their TF-IDF."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import snowballstemmer  # type: ignore[import-untyped]
from numpy.typing import NDArray

from nextword_desktop.analysis.report.scan import Corpus
from nextword_desktop.model.profanity import ProfanityFilter
from nextword_desktop.storage import paths

# In this order, so that a phrase is of the highest kind among its words.
CONTENT, STOP, HIDDEN = range(3)
VIEWS = {"with": STOP, "without": CONTENT}
"""With stop words and without: the highest kind that is shown."""
STEMMED_WORDS = 50_000
NEIGHBOURS = 8
GRAPHS = 4
"""Of the commonest words, when the user has chosen none."""

Kinds = NDArray[np.uint8]


class StemRow(NamedTuple):
    stem: str
    uses: int
    forms: str


class DistinctiveRow(NamedTuple):
    source: str
    word: str
    uses: int
    tf_idf: float


class NeighbourRow(NamedTuple):
    word: str
    side: str
    neighbour: str
    share: float


def kinds_of(spellings: Sequence[str], language: str, *, show_profanity: bool) -> Kinds:
    """An empty spelling stands for something that is no word."""
    stop_words = frozenset(paths.profile(language).stop_words)
    is_profane = ProfanityFilter(language).blocks

    def kind(word: str) -> int:
        if not word or (not show_profanity and is_profane(word)):
            return HIDDEN
        # A lone letter is an initial, or what is left of "e-mail".
        return STOP if word in stop_words or len(word) == 1 else CONTENT

    return np.fromiter(map(kind, spellings), np.uint8, len(spellings))


def highest(scores: NDArray[Any], count: int) -> list[int]:
    """The places of the highest scores above zero. Of equal ones, the earlier comes first."""
    least = np.partition(scores, -count)[-count] if count < len(scores) else 0
    places = np.flatnonzero((scores >= least) & (scores > 0))
    return [int(place) for place in places[np.argsort(-scores[places], kind="stable")[:count]]]


def commonest_stems(corpus: Corpus, kinds: Kinds, language: str, count: int) -> list[StemRow]:
    if not (name := paths.profile(language).name):
        return []
    stem_of = snowballstemmer.stemmer(name).stemWord
    families: defaultdict[str, list[int]] = defaultdict(list)
    for word in highest(corpus.counts * (kinds == CONTENT), STEMMED_WORDS):
        families[stem_of(corpus.spellings[word])].append(word)
    uses = {stem: sum(map(corpus.counts.item, words)) for stem, words in families.items()}
    return [
        StemRow(stem, uses[stem], ", ".join(corpus.spellings[word] for word in families[stem][:4]))
        for stem in sorted(uses, key=uses.__getitem__, reverse=True)[:count]
    ]


def distinctive_words(corpus: Corpus, kinds: Kinds, count: int) -> Iterator[DistinctiveRow]:
    """A word's share of its source, times ln(sources / sources that have the word).

    A word that the source uses less than the whole corpus does is not its own, whatever it scores.
    """
    texts = [text for text in corpus.texts if text.total]
    sources_with = np.zeros(len(corpus.spellings))
    for text in texts:
        sources_with[text.words] += 1
    overall = corpus.counts / corpus.counts.sum()
    for text in texts:
        shares = text.counts / text.total
        scores = shares * np.log(len(texts) / sources_with[text.words])
        shown = (kinds[text.words] == CONTENT) & (shares > overall[text.words])
        for place in highest(scores * shown, count):
            word = corpus.spellings[text.words[place]]
            yield DistinctiveRow(text.name, word, text.counts.item(place), scores.item(place))


def neighbours(corpus: Corpus, kinds: Kinds, word: int) -> Iterator[NeighbourRow]:
    places = np.flatnonzero(corpus.ids == word)
    for side, step in (("before", -1), ("after", 1)):
        counts = np.bincount(corpus.ids[places + step], minlength=len(kinds))
        yield from side_rows(corpus.spellings, kinds, word, side, counts / len(places))


def side_rows(
    spellings: Sequence[str], kinds: Kinds, word: int, side: str, shares: NDArray[Any]
) -> Iterator[NeighbourRow]:
    for other in highest(shares * (kinds != HIDDEN), NEIGHBOURS):
        yield NeighbourRow(spellings[word], side, spellings[other], shares.item(other))


def graphed_words(
    chosen: Sequence[str], spellings: list[str], kinds: Kinds, weights: NDArray[Any]
) -> dict[str, int | None]:
    """The chosen words with their ids, or None where they are missing. Else the commonest words."""
    if chosen:
        return {word: spellings.index(word) if word in spellings else None for word in chosen}
    return {spellings[word]: word for word in highest(weights * (kinds == CONTENT), GRAPHS)}
