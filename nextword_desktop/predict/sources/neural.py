"""The neural model as a source.

One pass of the network scores the first token of every word of the lexicon, and a few more tell
apart the likeliest words that share one.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.model.vocabulary import START_ID, UNKNOWN_ID
from nextword_desktop.neural.prompt import Branch, Prompt, prompt_before
from nextword_desktop.predict.lexicon import Lexicon
from nextword_desktop.predict.matching import Initial, case_weight
from nextword_desktop.predict.sources.cache_model import total
from nextword_desktop.predict.sources.source import Context, Mix, Source
from nextword_desktop.predict.sources.token_search import DEPTH, TokenSearch, WordTree
from nextword_desktop.text import folding
from nextword_desktop.text.tokenizer import LONGEST_WORD

if TYPE_CHECKING:
    from nextword_desktop.neural.tokens import Tokens

Forecaster = Callable[[Prompt, list[Branch]], "list[Vector] | None"]
"""As `NeuralModel.forecast`. It may give up, and then the other sources answer alone."""

_SHARE = 0.9
# How likely a word is to be written as it is listed, with a capital, and in the other case.
_WRITINGS = np.array([1, 0.15, 0.03], np.float32)
_WRITINGS_IF_CASE_IS_HIDDEN = np.array([0.1, 1, 0.03], np.float32)
_MOST_REMEMBERED = 32
_WORDS_AT_ONCE = 5000
# The network has read the end of the document itself, so the full lift would be too much.
_POWER_OF_LIFTS = 0.3


def _table(tokens: Tokens, forms: list[str]) -> NDArray[np.uint16]:
    """By whether a space comes first, by place in the word, by writing, and by word."""
    capitalised = [form[0].upper() + form[1:] for form in forms]
    other = [form.upper() if form.islower() else form.lower() for form in forms]
    written = [*forms, *capitalised, *other]
    found = [tokens.of_words([space + form for form in written], DEPTH) for space in ("", " ")]
    return np.reshape(found, (2, DEPTH, len(_WRITINGS), len(forms)))


class NeuralSource(Source):
    def __init__(self, tokens: Tokens, forecaster: Forecaster, lexicon: Lexicon) -> None:
        """This takes a moment, and any thread can do it."""
        self._tokens, self._forecaster, self._lexicon = tokens, forecaster, lexicon
        vocabulary = lexicon.vocabulary
        words = range(vocabulary.first_word, len(vocabulary))
        parts = (words[at : at + _WORDS_AT_ONCE] for at in range(0, len(words) + 1, _WORDS_AT_ONCE))
        tables = [_table(tokens, list(map(vocabulary.form, part))) for part in parts]
        self._table = np.concatenate(tables, axis=-1)
        self._rows: dict[tuple[Prompt, Branch], Vector] = {}
        self._last: tuple[Prompt, Vector, WordTree] | None = None

    def mix(self, mix: Mix, context: Context) -> Mix:
        """The score of START stands for all that is no word of the lexicon."""
        lexicon, scores, case_hidden = self._lexicon, mix.scores, context.case_hidden
        first = lexicon.vocabulary.first_word
        everything, all_words = total(scores), total(scores[first:])
        if context.text is None or not all_words:
            return mix
        prompt, words = prompt_before(context.text), scores[first:] / np.float32(all_words)
        unknown = scores.item(UNKNOWN_ID) / everything
        if not (tree := self._tree(prompt, words, unknown, case_hidden)):
            return mix._replace(is_provisional=True)
        search = TokenSearch(tree, folding.spelling(context.typed), context.initial)
        is_whole = search.run(prompt.spaced, partial(self._forecast, prompt))

        mixed = np.zeros_like(scores)
        ours, chances = mixed[first:], search.chances.reshape(len(_WRITINGS), -1)
        np.add.reduce(chances, out=ours)
        unlisted = {}
        for word, chance in search.spelt.items():
            found = lexicon.find(word, case_hidden)
            if found != UNKNOWN_ID and (case_hidden or lexicon.form(found) == word):
                mixed[found] += chance
            elif len(word) <= LONGEST_WORD:
                mixed[START_ID] += chance
                unlisted[word] = chance
        # Its choice among words counts the same, however sure it is that a word comes at all.
        is_word = _SHARE * total(mixed) + (1 - _SHARE) * all_words / everything
        if context.initial != Initial.SAYS_NOTHING:
            self._weigh_case(ours, chances, context)
        if mix.lifts is not None:
            lifted = (mix.lifts[first:] != 1).nonzero()[0]
            ours[lifted] *= mix.lifts[first:][lifted] ** _POWER_OF_LIFTS
        scale = is_word * _SHARE / (total(mixed) + 1e-20)
        mixed *= np.float32(scale)
        ours += words * np.float32(is_word * (1 - _SHARE))
        mixed[UNKNOWN_ID] = unknown
        mixed[START_ID] += max(1 - is_word - unknown, 0)
        unlisted = {word: each * scale / mixed.item(START_ID) for word, each in unlisted.items()}
        return mix._replace(
            scores=mixed, unlisted=unlisted, is_neural=True, is_provisional=not is_whole
        )

    def _tree(
        self, prompt: Prompt, words: Vector, unknown: float, case_hidden: bool
    ) -> WordTree | None:
        """It stays the same while one word is typed."""
        if self._last and self._last[0] == prompt and np.array_equal(self._last[1], words):
            return self._last[2]
        if not (rows := self._forecast(prompt, [()])):
            return None
        lexicon = self._lexicon
        if new := range(lexicon.vocabulary.first_word + self._table.shape[-1], len(lexicon)):
            added = _table(self._tokens, list(map(lexicon.form, new)))
            self._table = np.concatenate((self._table, added), axis=-1)
        writings = _WRITINGS_IF_CASE_IS_HIDDEN if case_hidden else _WRITINGS
        table = self._table[int(prompt.spaced)].reshape(DEPTH, -1)
        priors = np.outer(writings / writings.sum(), words).ravel()
        self._last = prompt, words, WordTree(self._tokens, table, priors, unknown, rows[0])
        return self._last[2]

    def _weigh_case(self, scores: Vector, chances: Vector, context: Context) -> None:
        """Matching weighs the first letter by each word's listed case. The network knows better."""
        lexicon, key = self._lexicon, folding.key(context.typed)
        ids = np.r_[slice(*lexicon.vocabulary.prefix_range(key)), lexicon.extras_with_prefix(key)]
        places = ids - lexicon.vocabulary.first_word
        _, capitalised, other = chances.take(places, axis=1)
        ratio = case_weight(context.initial, True) / case_weight(context.initial, False)
        scores[places] += np.where(
            lexicon.traits.take(ids) & 1,
            other * (1 / ratio - 1),
            (capitalised + other) * (ratio - 1),
        )

    def _forecast(self, prompt: Prompt, branches: list[Branch]) -> list[Vector] | None:
        if missing := [branch for branch in branches if (prompt, branch) not in self._rows]:
            if (rows := self._forecaster(prompt, missing)) is None:
                return None
            self._rows.update(
                ((prompt, branch), row) for branch, row in zip(missing, rows, strict=True)
            )
        rows = [self._rows.pop((prompt, branch)) for branch in branches]
        self._rows.update(
            ((prompt, branch), row) for branch, row in zip(branches, rows, strict=True)
        )
        for key in list(self._rows)[:-_MOST_REMEMBERED]:
            del self._rows[key]
        return rows
