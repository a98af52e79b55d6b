"""Random sentences, drawn word by word from a model's own distribution.

Only words and plain punctuation are drawn. A model knows that a number or a link is due but not
which, and it cannot be relied on to close a bracket or a quotation.
"""

import numpy as np

from nextword_desktop.errors import NextwordError
from nextword_desktop.model.ngrams import NgramModel
from nextword_desktop.model.profanity import ProfanityFilter
from nextword_desktop.predict.encoder import ids_of
from nextword_desktop.text import case
from nextword_desktop.text.tokenizer import DASH, is_word, starts_sentence

LONGEST_SENTENCE = 60
"""In tokens. A model of text without full stops would never end one."""

_STOPS = frozenset(".!?")
_ATTACHED = _STOPS | frozenset(",;:-")
_MARKS = _ATTACHED | {DASH}


class Babbler:
    def __init__(
        self,
        model: NgramModel,
        seed: int = 0,
        *,
        temperature: float = 1.0,
        filter_profanity: bool = True,
    ) -> None:
        if seed < 0:
            raise NextwordError(f"--seed must be 0 or more, not {seed}.")
        if not 0.05 <= temperature <= 10:
            raise NextwordError(f"--temperature must be from 0.05 to 10, not {temperature:g}.")
        self._model, self._temperature = model, temperature
        self._vocabulary = vocabulary = model.vocabulary
        self._random = np.random.default_rng(seed)
        language = str(model.metadata.get("language", ""))
        self._filter = ProfanityFilter(language) if filter_profanity else None
        self._allowed = np.ones(len(vocabulary), bool)
        for token in range(vocabulary.first_word):
            self._allowed[token] = vocabulary.form(token) in _MARKS

    def sentence(self, opening: str = "") -> str:
        """`opening`, which is whole words, and the rest of its sentence."""
        text = opening.strip()
        tokens = self._model.tokenizer.context(text.split())
        ids = ids_of(tokens, self._vocabulary.find)
        for left in reversed(range(LONGEST_SENTENCE)):
            # No mark follows another, or stands last but for the full stop.
            ids.append(self._draw(ids, marks=is_word(tokens[-1]) and left > 0))
            token = self._vocabulary.form(ids[-1])
            if text and token not in _ATTACHED and tokens[-1] != "-":
                text += " "
            text += case.written(token, "", sentence_start=starts_sentence(tokens))
            if token in _STOPS:
                return text
            tokens.append(token)
        return text + "."

    def _draw(self, context: list[int], *, marks: bool) -> int:
        odds = self._model.distribution(context).astype(np.float64)
        if self._temperature != 1:
            odds **= 1 / self._temperature
        if not marks:
            odds[: self._vocabulary.first_word] = 0
        while (sums := np.cumsum(odds * self._allowed))[-1] > 0:
            token = int(sums.searchsorted(self._random.random() * sums[-1], side="right"))
            if not (self._filter and self._filter.blocks(self._vocabulary.form(token))):
                return token
            self._allowed[token] = False
        raise NextwordError("The model has no word that the filter lets through. Try --no-filter.")
