"""The words that a typo may have been meant for, each with P(typed | word).

Completion and correction both ask here. A word can be missed by the fingers or by the ear, and each
has its own search and costs. Cheap tests narrow the vocabulary down, so that only what could still
win is compared letter by letter.
"""

import math
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model import pronunciations
from nextword_desktop.model.ngrams import Vector
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.predict.lexicon import NO_IDS, Ids, Lexicon
from nextword_desktop.predict.typos import edit_costs
from nextword_desktop.predict.typos.edit_costs import Costs, EditCosts
from nextword_desktop.predict.typos.letters import letter_codes
from nextword_desktop.predict.typos.sound_costs import SoundCosts
from nextword_desktop.predict.typos.sound_rules import SoundRules
from nextword_desktop.storage import paths
from nextword_desktop.text import folding

SHORTEST = 3
_LONGEST = 30
_LETTERS_FOR_TWO_SLIPS = 5
_MOST_SIFTED = 1200
_MOST_COMPARED = 120
# How many of the commonest words a search by ear goes through, and how many it brings back.
_WIDE_SEARCH, _USUAL_SEARCH, _NARROW_SEARCH = (24_000, 90), (8000, 30), (3500, 20)
_MISPLACED_MARK = 7.0
_OTHER_MARKS = 2.5
_MOST_COST = 26.0
_BY_LETTERS_LACKING = np.exp(-4.0 * np.arange(10)).astype(np.float32)
_BY_PAIRS_LACKING = np.exp(-3.0 * np.arange(_LONGEST)).astype(np.float32)
# Against a slip stands that the letters are a new word, at this cost and this more for each.
_NEW_WORD, _NEW_LETTER = 5.0, 2.0
COMMON_WORD, _VERY_COMMON_WORD = 2e-6, 3e-5


class Repairer:
    def __init__(self, lexicon: Lexicon, language: str) -> None:
        self._lexicon = lexicon
        self._language = language
        self._slips = EditCosts(language)
        self.meant = lru_cache(maxsize=5000)(self._meant)

    def prepare(self) -> Iterator[bool]:
        """Does in short steps what the first search would otherwise do at once."""
        return self._by_ear.prepare()

    def repairs(self, scores: Vector, prefix: str, to_beat: float) -> tuple[Ids, Vector]:
        """Words that `prefix` does not begin, and their weights; only those that might win."""
        key = folding.key(prefix)
        if not SHORTEST <= len(key) <= _LONGEST:
            return NO_IDS, np.empty(0, np.float32)
        words = np.union1d(
            self._by_ear.search(key, scores, *_USUAL_SEARCH, is_whole=False),
            self._by_letters(key, scores, to_beat * math.exp(edit_costs.CHEAPEST)),
        )
        slipped, heard = self._compare(key, words), self._by_ear.costs(key, words)
        costs = np.minimum(slipped.as_prefix, np.minimum(*heard))

        typed_marks = folding.marks(prefix)
        marks = self._lexicon.marks.take(words)
        begun = slipped.as_prefix < 0.1
        costs[begun] = _MISPLACED_MARK
        wanted = (costs < _MOST_COST) & ~(begun & (marks & typed_marks == typed_marks))
        # An accent takes effort to type, so it is never a slip.
        wanted &= np.bitwise_count(marks) >= typed_marks.bit_count()
        return words[wanted], np.exp(-costs[wanted])

    def corrections(self, scores: Vector, word: str, *, widely: bool) -> tuple[Ids, Vector]:
        """Whole words that `word` may stand for, each with minus the logarithm of P(word | it)."""
        key = folding.key(word)[:_LONGEST]
        search = _WIDE_SEARCH if widely else _NARROW_SEARCH
        words = self._by_ear.search(key, scores, *search, is_whole=True)
        if widely or not self._by_ear.finds_slips:
            words = np.union1d(words, self._by_letters(key, scores, 0))
        slipped, heard = self._compare(key, words), self._by_ear.costs(key, words)
        costs = -np.logaddexp(-slipped.as_whole, -heard.as_whole)
        marks = np.bitwise_count(self._lexicon.marks.take(words))
        costs[marks != folding.marks(word).bit_count()] += _OTHER_MARKS
        wanted = (costs < 2 * _MOST_COST) & (words >= self._lexicon.vocabulary.first_word)
        return words[wanted], costs[wanted]

    @cached_property
    def _by_ear(self) -> SoundCosts | SoundRules:
        if known := pronunciations.shipped(self._language):
            return SoundCosts(self._lexicon, known)
        return SoundRules(self._lexicon, self._language)

    def _by_letters(self, key: str, scores: Vector, least: float) -> Ids:
        typed, spellings = letter_codes(key), self._lexicon.spellings
        most_lacking = 1 if len(typed) < _LETTERS_FOR_TWO_SLIPS else 2
        lacking = spellings.lacking(typed, slice(len(scores)))
        words = (lacking <= most_lacking).nonzero()[0]
        bounds = scores.take(words) * _BY_LETTERS_LACKING.take(lacking.take(words))
        words = words[_best(bounds, least, _MOST_SIFTED)]
        if len(words) <= _MOST_COMPARED // 4:
            return words

        # Those with the right letters in the wrong order go next.
        letters, _ = spellings.letters(words, len(typed) + 2)
        breaks = _pairs_lacking(letters, typed[:, None])
        bounds = scores.take(words) * _BY_PAIRS_LACKING.take(breaks)
        return words[_best(bounds, 0, _MOST_COMPARED)]

    def _compare(self, key: str, words: Ids) -> Costs:
        typed = letter_codes(key)
        letters = self._lexicon.spellings.letters(words, self._slips.letters_needed(typed))
        return self._slips.costs(typed, *letters)

    def _meant(self, form: str) -> int | None:
        """The common word that one which the model lacks is a misspelling of; None for a new word.

        It is UNKNOWN_ID for a word that is unfinished, or two that are run together.
        """
        vocabulary, key = self._lexicon.vocabulary, folding.key(form)
        unigram = self._lexicon.unigram[: self._lexicon.known]
        if form.islower():
            first, last = vocabulary.prefix_range(key)
            halves = ({key[:cut], key[cut:]} for cut in range(1, len(key)))
            is_unfinished = len(key) < SHORTEST or unigram[first:last].max(initial=0) > COMMON_WORD
            if is_unfinished or any(map(self._are_run_together, halves)):
                return UNKNOWN_ID
        if len(key) < SHORTEST:
            return None
        words, costs = self.corrections(unigram, form, widely=True)
        costs -= np.log(unigram.take(words))
        is_slip = costs.min(initial=np.inf) < _NEW_WORD + _NEW_LETTER * len(key)
        return int(words[costs.argmin()]) if is_slip else None

    def _are_run_together(self, words: set[str]) -> bool:
        """A stop word and a common word, as in "alot"."""
        found = map(self._lexicon.vocabulary.find, words)
        return not words.isdisjoint(paths.profile(self._language).stop_words) and all(
            word != UNKNOWN_ID and self._lexicon.unigram.item(word) > _VERY_COMMON_WORD
            for word in found
        )


def _pairs_lacking(letters: NDArray[np.uint8], column: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """How many pairs of typed letters each word lacks thereabouts."""
    pairs = letters[:-1].astype(np.uint16) << 8 | letters[1:]
    wanted = column[:-1].astype(np.uint16) << 8 | column[1:]
    found = (pairs[:-2] == wanted) | (pairs[1:-1] == wanted) | (pairs[2:] == wanted)
    found[1:] |= pairs[:-3] == wanted[1:]
    found |= pairs[:-2] == wanted.byteswap()
    counts: NDArray[np.uint8] = (~found).sum(axis=0, dtype=np.uint8)
    return counts


def _best(scores: NDArray[Any], least: float, most: int) -> Ids:
    """The places of the highest scores above `least`, in no order."""
    above = (scores > least).nonzero()[0]
    if len(above) <= most:
        return above
    return above.take(scores.take(above).argpartition(-most)[-most:])
