"""What has been learned of this writer, and how far to go by it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.predict.counting import HALF_LIFE, NgramCounts
from nextword_desktop.predict.lexicon import Ids, Lexicon, with_room
from nextword_desktop.predict.sources.cache_model import CacheModel, CacheParameters, total
from nextword_desktop.predict.sources.ngram_table import LONGEST_CONTEXT
from nextword_desktop.predict.sources.source import Context, Interpolation, Mix, Source
from nextword_desktop.storage import paths
from nextword_desktop.text import folding
from nextword_desktop.text.tokenizer import CASE_HIDING, pieces

_PARAMETERS = CacheParameters(2500.0, 0.85, ((5.0, 4.0), (2.5, 2.0), (1.5, 1.0)), 0.75, 1.0, 0.7)
# The fitted weight is the best for probabilities. Its odds times this rank words the best,
# by whether the neural model has a part.
_BOLDNESS = {False: 3.0, True: 0.5}
FIRST_WEIGHT = 0.6
_LEAST_WEIGHT, _MOST_WEIGHT = 0.03, 0.95
_WEIGHT_RATE = 0.03
_FOREIGN_WEIGHT = 0.001
_RARE = 2e-5
_FADE_EVERY = HALF_LIFE // 30
_PHRASES_AT_ONCE = 5000


class LearnedSource(CacheModel, Source):
    def __init__(self, lexicon: Lexicon, language: str) -> None:
        super().__init__(lexicon, _PARAMETERS)
        self._votes = _stop_word_votes(language)
        # By id: how much more the word has been seen near own stop words than near foreign ones.
        self._leanings: Vector = np.zeros(lexicon.known, np.float32)
        self._times_used: Vector = np.zeros(lexicon.known, np.float32)
        self._unfaded = 0
        self.added: set[str] = set()
        """The stems of the words that were added on purpose, and of their parts."""
        self.weight = FIRST_WEIGHT
        """Its share of the mix, which follows how well it has predicted lately."""

    def times_used(self) -> Vector:
        self._times_used = with_room(self._times_used, len(self._lexicon))
        return self._times_used[: len(self._lexicon)]

    def add(self, counts: NgramCounts) -> Iterator[bool]:
        """In steps, so that others can have a turn."""
        for word in counts.added:
            self.added.update(map(folding.stem, [word, *(each.token for each in pieces(word))]))
        self._unfaded += counts.typed
        if self._unfaded > _FADE_EVERY:
            self.fade(0.5 ** (self._unfaded / HALF_LIFE))
            self._unfaded = 0
        ids = np.empty((2, len(counts.tokens)), np.int64)
        for number, token in enumerate(counts.tokens):
            shown = self._lexicon.add(token, False)
            ids[:, number] = (
                shown,
                self._lexicon.add(token, True) if token[0].isupper() else shown,
            )
            yield True
        np.add.at(self.times_used(), ids[1], counts.uses.astype(np.float32))
        hiding = np.fromiter(map(CASE_HIDING.__contains__, counts.tokens), np.uint8)
        votes = np.array([self._votes.get(token.lower(), 0) for token in counts.tokens], np.float32)
        self._leanings = with_room(self._leanings, len(self._lexicon))
        starts = range(0, len(counts.phrases), _PHRASES_AT_ONCE)
        parts = [slice(first, first + _PHRASES_AT_ONCE) for first in starts]
        for part in parts:
            phrases = counts.phrases[part]
            leanings = votes.take(phrases).sum(axis=1) * counts.weights[part]
            for column in phrases.T:
                np.add.at(self._leanings, ids[1].take(column), leanings)
            yield True
        for part in parts:
            phrases = counts.phrases[part]
            # Nothing says whether the oldest token began a sentence, so its case never counts.
            hidden = np.ones(phrases.shape, np.uint8)
            hidden[:, 1:] = hiding[phrases[:, :-1]]
            leanings = votes.take(phrases).sum(axis=1)
            leanings += (leanings == 0) * self._leanings.take(ids[1].take(phrases[:, -1]))
            self._count_by_language(ids[hidden, phrases], counts.weights[part], leanings < 0)
            yield True

    def mix(self, mix: Mix, context: Context) -> Mix:
        weight, general = context.learned_weight or self.weight, mix.scores
        own = np.empty_like(general)
        self.mix_into(general, context.ids, out=own)
        general_total, own_total = total(general), total(own)
        odds = weight / (1 - weight) * _BOLDNESS[mix.is_neural]
        scores = general * np.float32(own_total / general_total / odds)
        scores += own
        interpolation = Interpolation(general, general_total, own, own_total, weight)
        return mix._replace(scores=scores, interpolation=interpolation)

    def commit(self, mix: Mix, word: int) -> None:
        """One step of online expectation maximisation."""
        if mixed := mix.interpolation:
            weight = self.weight + _WEIGHT_RATE * (mixed.posterior(word) - mixed.weight)
            self.weight = min(max(weight, _LEAST_WEIGHT), _MOST_WEIGHT)

    def _context_ids(self, context: list[int]) -> list[int]:
        context = context[-LONGEST_CONTEXT:]
        if (
            len(context) == LONGEST_CONTEXT
            and (form := self._lexicon.form(context[0]))[0].isupper()
        ):
            context[0] = self._lexicon.find(form, True)
        return super()._context_ids(context)

    def _count_by_language(self, phrases: Ids, weights: Vector, foreign: NDArray[np.bool_]) -> None:
        """Words of another language can be completed, but follow only one another."""
        self._count_words(phrases[:, -1], np.where(foreign, weights * _FOREIGN_WEIGHT, weights))
        wanted = ~foreign | (self._lexicon.unigram.take(phrases[:, -2]) < _RARE)
        wanted &= ~foreign | (phrases[:, -2] >= self._lexicon.vocabulary.first_word)
        self._count_phrases(phrases[wanted], weights[wanted])


def _stop_word_votes(language: str) -> dict[str, int]:
    """1 for a stop word of this language alone, and -1 for one of another."""
    own = set(paths.profile(language).stop_words)
    others = [code for code in paths.shipped_languages() if code != language and own]
    foreign = {word for code in others for word in paths.profile(code).stop_words}
    return {word: (word in own) - (word in foreign) for word in own | foreign}
