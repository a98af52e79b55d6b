"""Counting the n-grams of a text. Whatever is learned, typed or imported, comes through here."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.shipped import unknown_words
from nextword_desktop.model.vocabulary import (
    START_ID,
    UNKNOWN_ID,
    Vocabulary,
    blank_earlier_sentences,
)
from nextword_desktop.predict.encoder import Encoder
from nextword_desktop.predict.sources.ngram_table import phrases_of
from nextword_desktop.storage import paths
from nextword_desktop.text import folding
from nextword_desktop.text.gate import screen
from nextword_desktop.text.tokenizer import START, UNKNOWN, Tokenizer, is_word

HALF_LIFE = 150_000
"""A use counts half once the user has typed this many more tokens."""
# Enough for a word not to be taken for a slip.
_USES_OF_AN_ADDED_WORD = 3
_MOST_HELD_BACK = 200_000

Phrases = NDArray[np.int64]


class NgramCounts(NamedTuple):
    """What is learned from some text, in the form that is both stored and predicted from."""

    tokens: list[str]
    """As they were written. The first is the start of a sentence, and the second a blank."""
    uses: NDArray[np.int64]
    """How often each token was used. It never fades, and tells a slip from a word."""
    phrases: Phrases
    """Rows of four places in `tokens`: three of context, and the token that followed."""
    weights: NDArray[np.float32]
    """How much each phrase counts; 1 for a use just now."""
    typed: int = 0
    """By how many tokens it makes everything before it older."""
    added: Sequence[str] = ()
    """The tokens that the user has added on purpose, and that are words whatever they resemble."""


def added_words(words: Sequence[str]) -> NgramCounts:
    """Each by itself, and in the case that it is given in."""
    phrases = np.full((len(words), 4), UNKNOWN_ID, np.int64)
    phrases[:, -1] = np.arange(len(words)) + 2
    uses = np.array([0, 0] + [_USES_OF_AN_ADDED_WORD] * len(words), np.int64)
    return NgramCounts(
        [START, UNKNOWN, *words], uses, phrases, uses[2:].astype(np.float32), added=words
    )


class NgramCounter:
    """Holds back the phrases of an unknown word, in memory, until the word is used again.

    The gate cannot tell every password from a name, but a password is seldom written twice.
    """

    def __init__(
        self, languages: Iterable[str], known: Sequence[Vocabulary], learned: Sequence[str] = ()
    ) -> None:
        """`learned` are the tokens of what was learned before. They keep their places."""
        profiles = map(paths.profile, languages)
        tokenizer = Tokenizer(word for each in profiles for word in each.abbreviations)
        self._encoder, self._known = Encoder(tokenizer, self._number), known
        self._tokens = list(learned or (START, UNKNOWN))
        self._numbers = dict(zip(self._tokens, range(len(self._tokens)), strict=True))
        # The forms of an unknown word share a row in `_missing_uses`. All else has the first row.
        self._rows_by_stem = dict.fromkeys(map(folding.stem, self._tokens), 0)
        self._rows = array("q", [0]) * len(self._tokens)
        self._missing_uses = array("q", [0])
        self._held_back: Phrases = np.empty((0, 4), np.int64)

    def count(self, text: str, *, typed: bool) -> NgramCounts:
        return self.admit(self.phrases(screen(text.splitlines()))[0], typed=typed)

    def phrases(self, lines: Iterable[str]) -> tuple[Phrases, NDArray[np.int64]]:
        """Of lines that have passed the gate, and for each phrase the number of its line."""
        ids = list(map(self._encoder.ids, lines))
        phrases = phrases_of(list(chain.from_iterable(ids)))
        # No phrase tells what came before its sentence.
        blank_earlier_sentences(phrases)
        self._judge_new_tokens()
        wanted = phrases[:, -1] > UNKNOWN_ID
        return phrases[wanted], np.repeat(np.arange(len(ids)), list(map(len, ids)))[wanted]

    def has_unknown_word(self, phrases: Phrases) -> NDArray[np.bool_]:
        """One that no model knows, and that was not learned before this counter was made."""
        return np.array(np.frombuffer(self._rows, np.int64).take(phrases).any(axis=1))

    def must_wait(self, phrases: Phrases) -> NDArray[np.bool_]:
        rows = np.frombuffer(self._rows, np.int64).take(phrases)
        return np.array((np.frombuffer(self._missing_uses, np.int64).take(rows) > 0).any(axis=1))

    def admit(self, phrases: Phrases, *, typed: bool) -> NgramCounts:
        """Those that need not be held back, and the earlier ones that they release."""
        rows, missing = (np.frombuffer(each, np.int64) for each in (self._rows, self._missing_uses))
        np.subtract.at(missing, rows.take(phrases[:, -1]), 1)
        age, phrases = len(phrases) * typed, np.concatenate([self._held_back, phrases])
        waits = self.must_wait(phrases)
        self._held_back, phrases = phrases[waits][-_MOST_HELD_BACK:], phrases[~waits]
        used = np.unique(np.concatenate([[START_ID, UNKNOWN_ID], phrases.ravel()]))
        phrases = used.searchsorted(phrases)
        return NgramCounts(
            [self._tokens[number] for number in used.tolist()],
            np.bincount(phrases[:, -1], minlength=len(used)),
            phrases,
            np.ones(len(phrases), np.float32),
            age,
        )

    def _number(self, token: str, _case_hidden: bool) -> int:
        # A key such as "a.B.c.d" is the one kind of non-word that keeps its letters.
        is_key = token.count(".") > 3
        return UNKNOWN_ID if is_key else self._numbers.setdefault(token, len(self._numbers))

    def _judge_new_tokens(self) -> None:
        new = list(islice(reversed(self._numbers), len(self._numbers) - len(self._tokens)))[::-1]
        unknown = unknown_words(list(filter(is_word, new)), self._known)
        for token in new:
            row = 0
            if token in unknown:
                row = self._rows_by_stem.setdefault(folding.stem(token), len(self._missing_uses))
            if row == len(self._missing_uses):
                self._missing_uses.append(2)
            self._rows.append(row)
        self._tokens += new
