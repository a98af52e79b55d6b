"""The neural model as a source.

A word gets the neural probability of its first token, times its share by the other sources among
the words that begin with that token. So one pass of the network scores the whole lexicon.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.model.vocabulary import START_ID, UNKNOWN_ID
from nextword_desktop.neural.prompt import Prompt, prompt_before
from nextword_desktop.predict.lexicon import Lexicon
from nextword_desktop.predict.sources.cache_model import total
from nextword_desktop.predict.sources.source import Context, Mix, Source
from nextword_desktop.text.tokenizer import LONGEST_WORD

if TYPE_CHECKING:
    from nextword_desktop.neural.model import Forecast
    from nextword_desktop.neural.tokens import Tokens

Forecaster = Callable[[Prompt, Vector], "Forecast | None"]
"""It may give up, and then the other sources answer alone."""

_SHARE = 0.9
# How likely a word is to be written as it is listed, with a capital, and in the other case.
_WRITINGS = np.array([1, 0.15, 0.03], np.float32)
_WRITINGS_IF_CASE_IS_HIDDEN = np.array([0.1, 1, 0.03], np.float32)
# The part of the probability of an unknown word that each token is taken to begin.
_UNKNOWN_PER_TOKEN = 1e-5
_MOST_REMEMBERED = 12
_WORDS_AT_ONCE = 5000


def first_tokens(tokens: Tokens, forms: list[str]) -> NDArray[np.uint16]:
    """By whether a space comes first, by writing, and by word."""
    capitalised = [form[0].upper() + form[1:] for form in forms]
    other = [form.upper() if form.islower() else form.lower() for form in forms]
    written = [*forms, *capitalised, *other]
    found = tokens.firsts([*written, *(" " + form for form in written)])
    return found.reshape(2, len(_WRITINGS), len(forms))


class NeuralSource(Source):
    def __init__(self, tokens: Tokens, forecaster: Forecaster, lexicon: Lexicon) -> None:
        """This takes a moment, and any thread can do it."""
        self._tokens, self._forecaster, self._lexicon = tokens, forecaster, lexicon
        vocabulary = lexicon.vocabulary
        words = range(vocabulary.first_word, len(vocabulary))
        parts = (words[at : at + _WORDS_AT_ONCE] for at in range(0, len(words) + 1, _WORDS_AT_ONCE))
        tables = [first_tokens(tokens, list(map(vocabulary.form, part))) for part in parts]
        self._firsts = np.concatenate(tables, axis=2)
        self._forecasts: dict[Prompt, Forecast] = {}

    def mix(self, mix: Mix, context: Context) -> Mix:
        """The score of START stands for all that is no word of the lexicon."""
        if context.text is None:
            return mix
        lexicon, scores, case_hidden = self._lexicon, mix.scores, context.case_hidden
        first, prompt = lexicon.vocabulary.first_word, prompt_before(context.text)
        if new := range(first + self._firsts.shape[2], len(lexicon)):
            added = first_tokens(self._tokens, list(map(lexicon.form, new)))
            self._firsts = np.concatenate((self._firsts, added), axis=2)
        firsts = self._firsts[int(prompt.spaced)].astype(np.intp)
        writings = _WRITINGS_IF_CASE_IS_HIDDEN if case_hidden else _WRITINGS
        writings = writings / writings.sum()
        everything, all_words = total(scores), total(scores[first:])
        if not all_words:
            return mix
        words = scores[first:] / np.float32(all_words)
        unknown = scores.item(UNKNOWN_ID) / everything
        expected = np.full(len(self._tokens), _UNKNOWN_PER_TOKEN * unknown + 1e-20, np.float32)
        for tokens, weight in zip(firsts, writings, strict=True):
            np.add.at(expected, tokens, words * weight)
        forecast = self._forecast(prompt, expected)
        if forecast is None:
            return mix._replace(is_provisional=True)

        mixed = np.zeros_like(scores)
        ours = mixed[first:]
        ratios = forecast.tokens / expected
        for tokens, weight in zip(firsts, writings, strict=True):
            ours += (ratios * weight).take(tokens)
        ours *= words
        unlisted = {}
        for word, chance in forecast.words.items():
            found = lexicon.find(word, case_hidden)
            if found != UNKNOWN_ID and (case_hidden or lexicon.form(found) == word):
                mixed[found] += chance
            elif len(word) <= LONGEST_WORD:
                mixed[START_ID] += chance
                unlisted[word] = chance
        # Its choice among words counts the same, however sure it is that a word comes at all.
        is_word = _SHARE * total(mixed) + (1 - _SHARE) * all_words / everything
        # The network has read the end of the document itself, so the full lift would be too much.
        if mix.lifts is not None:
            ours *= np.sqrt(np.sqrt(mix.lifts[first:]))
        scale = is_word * _SHARE / (total(mixed) + 1e-20)
        mixed *= np.float32(scale)
        ours += words * np.float32(is_word * (1 - _SHARE))
        mixed[UNKNOWN_ID] = unknown
        mixed[START_ID] += max(1 - is_word - unknown, 0)
        unlisted = {word: each * scale / mixed.item(START_ID) for word, each in unlisted.items()}
        return mix._replace(scores=mixed, unlisted=unlisted, is_neural=True)

    def _forecast(self, prompt: Prompt, expected: Vector) -> Forecast | None:
        forecast = self._forecasts.pop(prompt, None) or self._forecaster(prompt, expected)
        if forecast:
            self._forecasts[prompt] = forecast
            if len(self._forecasts) > _MOST_REMEMBERED:
                del self._forecasts[next(iter(self._forecasts))]
        return forecast
