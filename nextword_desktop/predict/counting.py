"""Counting the n-grams of a text. Whatever is learned, typed or imported, comes through here."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.vocabulary import START_ID, UNKNOWN_ID, blank_earlier_sentences
from nextword_desktop.predict.encoder import Encoder
from nextword_desktop.predict.sources.ngram_table import phrases_of
from nextword_desktop.storage import paths
from nextword_desktop.text.gate import screen
from nextword_desktop.text.tokenizer import START, UNKNOWN, Tokenizer, is_word

HALF_LIFE = 150_000
"""A use counts half once the user has typed this many more tokens."""
# Enough for a word not to be taken for a slip.
_USES_OF_AN_ADDED_WORD = 3


class NgramCounts(NamedTuple):
    """What is learned from some text, in the form that is both stored and predicted from."""

    tokens: list[str]
    """As they were written. The first is the start of a sentence, and the second a blank."""
    uses: NDArray[np.int64]
    """How often each token was used. It never fades, and tells a slip from a word."""
    phrases: NDArray[np.int64]
    """Rows of four places in `tokens`: three of context, and the token that followed."""
    weights: NDArray[np.float32]
    """How much each phrase counts; 1 for a use just now."""
    typed: int = 0
    """By how many tokens it makes everything before it older."""


class NgramCounter:
    def __init__(self, languages: Iterable[str]) -> None:
        profiles = map(paths.profile, languages)
        self._tokenizer = Tokenizer(word for each in profiles for word in each.abbreviations)

    def count(self, text: str, *, typed: bool) -> NgramCounts:
        """Secrets are withheld, and numbers and addresses are reduced to their kinds."""
        numbers = {START: START_ID, UNKNOWN: UNKNOWN_ID}

        def number(token: str, _case_hidden: bool) -> int:
            # A key such as "a.B.c.d" is the one kind of non-word that keeps its letters.
            return numbers.setdefault(token, len(numbers)) if token.count(".") < 4 else UNKNOWN_ID

        lines = map(Encoder(self._tokenizer, number).ids, screen(text.splitlines()))
        phrases = phrases_of([token for line in lines for token in line])
        phrases = phrases[phrases[:, -1] > UNKNOWN_ID]
        # No phrase tells what came before its sentence.
        blank_earlier_sentences(phrases)
        used = np.unique(np.concatenate([[START_ID, UNKNOWN_ID], phrases.ravel()]))
        tokens, phrases = list(numbers), used.searchsorted(phrases)
        return NgramCounts(
            [tokens[number] for number in used.tolist()],
            np.bincount(phrases[:, -1], minlength=len(used)),
            phrases,
            np.ones(len(phrases), np.float32),
            len(phrases) * typed,
        )

    def added_words(self, text: str) -> NgramCounts:
        """The words of `text`, each by itself and in the case that it is given in."""
        words = list(dict.fromkeys(filter(is_word, self.count(text, typed=False).tokens)))
        phrases = np.full((len(words), 4), UNKNOWN_ID, np.int64)
        phrases[:, -1] = np.arange(len(words)) + 2
        uses = np.array([0, 0] + [_USES_OF_AN_ADDED_WORD] * len(words), np.int64)
        return NgramCounts([START, UNKNOWN, *words], uses, phrases, uses[2:].astype(np.float32))
