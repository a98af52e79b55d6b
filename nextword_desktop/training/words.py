"""Choosing the vocabulary: which words to keep, and in which written forms."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model import dictionary
from nextword_desktop.model.shipped import unknown_words
from nextword_desktop.model.vocabulary import MOST_TOKENS, Vocabulary
from nextword_desktop.text.tokenizer import CASE_HIDING, is_word
from nextword_desktop.training.corpus import Corpus
from nextword_desktop.training.misspellings import misspellings
from nextword_desktop.training.recipe import Recipe
from nextword_desktop.training.resources import in_order
from nextword_desktop.training.spill import Spilled
from nextword_desktop.training.word_forms import missing_forms

# What a second form needs: uses where case shows, and a share of the spelling's uses.
# Small letters need more, since people leave out capitals far more often than they add them.
_FORM_USES = 3
_CAPITAL_SHARE = 0.02
_SMALL_SHARE = 0.12
_MOST_OF_FILE = 0.7
_LEAST_WORD_BYTES = 9
# The kinds of place. Small letters say nothing in a sentence that begins with one: it is careless.
_TELLING, _CARELESS, _HIDDEN = _KINDS = range(3)


class WordUses:
    """How often each written token is used, in each kind of place."""

    def __init__(self, corpus: Corpus, weights: Sequence[float], threads: int) -> None:
        self.tokens = tokens = corpus.tokens
        self.hiding = np.fromiter(map(CASE_HIDING.__contains__, tokens), bool)
        self.is_word = np.fromiter(map(is_word, tokens), bool)
        self.is_lower = np.fromiter(map(str.islower, tokens), bool)
        self._is_small_word = self.is_word & self.is_lower
        self.words_by_source = [0] * len(weights)
        self.plain = np.zeros((len(tokens), len(_KINDS)), np.int64)
        self.weighted = np.zeros(self.plain.shape)
        alike = len(set(weights)) == 1
        for source, words, cells in in_order(self._cells, corpus.blocks, threads):
            self.words_by_source[source] += words
            np.add.at(self.plain.ravel(), cells, 1)
            if not alike:
                np.add.at(self.weighted.ravel(), cells, float(weights[source]))
        if alike:
            self.weighted += self.plain

    def _cells(self, block: tuple[int, Spilled]) -> tuple[int, int, NDArray[Any]]:
        stream = block[1].get().astype(np.intp)
        small = self._is_small_word.take(stream)
        starts = np.flatnonzero(stream == 0)
        careless = small.take(starts + 1, mode="clip")
        careless = np.repeat(careless, np.diff(starts, append=len(stream))) & small
        hidden = np.roll(self.hiding.take(stream), 1)
        kinds = np.maximum(careless * np.uint8(_CARELESS), hidden * np.uint8(_HIDDEN))
        words = int(np.count_nonzero(self.is_word.take(stream)))
        return block[0], words, stream * len(_KINDS) + kinds


@dataclass(frozen=True)
class Text:
    """The corpus as vocabulary ids, found just as the predictor finds them."""

    blocks: list[tuple[int, Spilled]]
    hiding: NDArray[np.bool_]
    ids: NDArray[np.int32]
    """For each written token: its id where case shows, and where it is hidden."""
    uses: NDArray[np.int64]
    """For each id."""

    @classmethod
    def of(cls, corpus: Corpus, uses: WordUses, vocabulary: Vocabulary) -> Text:
        ids = vocabulary.find_all(corpus.tokens)
        totals = np.zeros(len(vocabulary), np.int64)
        for kind in _KINDS:
            np.add.at(totals, ids[:, int(kind == _HIDDEN)], uses.plain[:, kind])
        return cls(corpus.blocks, uses.hiding, ids.ravel(), totals)

    def stream(self, block: Spilled) -> NDArray[np.int32]:
        written = block.get().astype(np.intp)
        places: NDArray[np.intp] = 2 * written + np.roll(self.hiding.take(written), 1)
        return self.ids.take(places)

    def streams(self) -> Iterator[tuple[int, NDArray[np.int32]]]:
        return ((source, self.stream(block)) for source, block in self.blocks)


def choose_vocabulary(uses: WordUses, recipe: Recipe, listed: Mapping[str, float]) -> Vocabulary:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    spellings = np.fromiter(map(numbers.__getitem__, map(str.lower, uses.tokens)), np.intp)
    del numbers
    spelling_uses = np.bincount(spellings, uses.plain.sum(axis=1))
    spelling_weights = np.bincount(spellings, uses.weighted.sum(axis=1))
    wanted = (spelling_uses >= recipe.least_count(1))[spellings]
    if recipe.min_word_count is None:
        once = np.flatnonzero(wanted & uses.is_word & (spelling_uses == 1)[spellings]).tolist()
        unknown = unknown_words([uses.tokens[number] for number in once])
        wanted[[number for number in once if uses.tokens[number] in unknown]] = False
    if recipe.vocabulary_coverage < 1:
        word_weights = spelling_weights * (np.bincount(spellings, uses.is_word) > 0)
        wanted &= _covering(word_weights, recipe.vocabulary_coverage)[spellings] | ~uses.is_word

    shares, is_told = _form_shares(uses, spellings)
    weights = shares * spelling_weights[spellings]
    kept = np.flatnonzero(wanted & (shares > 0))
    kept = kept[np.lexsort((spellings[kept], -weights[kept]))]
    commonest = [
        uses.tokens[number] if told else _untold_form(uses.tokens[number])
        for number, told in zip(kept.tolist(), is_told[kept].tolist(), strict=True)
    ]
    if recipe.drop_misspellings:
        form_uses = (shares * spelling_uses[spellings])[kept].tolist()
        wrong = set(misspellings(dict(zip(commonest, form_uses, strict=True)), recipe.language))
        commonest = [form for form in commonest if form not in wrong]
        # Either variety must be able to offer its own spelling of each word.
        pairs, kept_forms = dictionary.shipped(recipe.language).pairs(), set(commonest)
        commonest += [form for pair in pairs if kept_forms.intersection(pair) for form in pair]
    if listed:
        missing = missing_forms(listed, tuple(commonest), recipe.language)
        commonest += islice(missing, recipe.listed_words)
    return _within_size(commonest, recipe)


def _within_size(commonest: list[str], recipe: Recipe) -> Vocabulary:
    """Rare words go if there are too many, or if they would leave the n-grams too little room."""
    room = _MOST_OF_FILE * recipe.max_mb * 1e6
    most = min(recipe.vocabulary_size or len(commonest), int(room / _LEAST_WORD_BYTES) + 1)
    while True:
        if most < len(commonest):
            words = count()
            commonest = [form for form in commonest if not is_word(form) or next(words) < most]
        vocabulary = Vocabulary.of(commonest[: MOST_TOKENS - 3])
        size = sum(array.nbytes for array in vocabulary.arrays.values()) + 4 * len(vocabulary)
        most = int(0.98 * (len(vocabulary) - vocabulary.first_word) * room / size)
        if size <= room or most < 1:
            return vocabulary


def _covering(weights: NDArray[Any], coverage: float) -> NDArray[np.bool_]:
    """The fewest of `weights` that make up that share of their sum."""
    order = np.argsort(-weights, kind="stable")
    before = weights[order].cumsum() - weights[order]
    chosen = np.zeros(len(weights), bool)
    chosen[order[before < coverage * weights.sum() * (1 - 1e-12)]] = True
    return chosen


def _form_shares(uses: WordUses, spellings: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """For each written token: its share of its spelling's use, or 0 if it deserves no id.

    And whether that spelling was ever seen where case shows.
    """
    telling = uses.weighted[:, _TELLING]
    totals = np.bincount(spellings, telling)[spellings]
    is_told = totals > 0
    shares = np.divide(telling, totals, out=np.ones(len(totals)), where=is_told)
    least = np.where(uses.is_lower, _SMALL_SHARE, _CAPITAL_SHARE)
    kept = (shares >= least) & (uses.plain[:, _TELLING] >= _FORM_USES)
    order = np.lexsort((-np.where(is_told, shares, uses.plain.sum(axis=1)), spellings))
    kept[order[np.diff(spellings[order], prepend=-1) > 0]] = True
    return shares * kept, is_told


def _untold_form(form: str) -> str:
    """It was seen only where any word has a capital. Most such words have none of their own."""
    ordinary = form[1:] == form[1:].lower() and form.partition("'")[0] != "I"
    return form.lower() if ordinary else form
