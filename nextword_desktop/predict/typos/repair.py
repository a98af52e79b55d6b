"""The words that a typo may have been meant for, each with P(typed | word).

Cheap tests narrow the vocabulary down, by the letters that a word lacks and how likely it is here,
and then by their order. Only what could still win is compared letter by letter.
"""

import math
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.model.vocabulary import UNKNOWN_ID
from nextword_desktop.predict.lexicon import NO_IDS, Ids, Lexicon
from nextword_desktop.predict.typos import edit_costs
from nextword_desktop.predict.typos.edit_costs import EditCosts
from nextword_desktop.predict.typos.letters import letter_codes
from nextword_desktop.predict.typos.sounds import Sounds
from nextword_desktop.text import folding

SHORTEST = 3
_LONGEST = 30
_LETTERS_FOR_TWO_SLIPS = 5
_MOST_SIFTED = 1200
_MOST_COMPARED = 120
# People look at the suggestions more when they have finished a word than on the way.
_WHOLE_WORD_BONUS = 1.0
_SOUNDS_THE_SAME = 6.0
_SOUNDS_LIKE_ITS_START = 11.0
_MISPLACED_MARK = 7.0
_MOST_COST = 26.0
_LIKELIEST = math.exp(_WHOLE_WORD_BONUS - edit_costs.CHEAPEST)
_BY_LETTERS_LACKING = np.exp(-5.0 * np.arange(10)).astype(np.float32)
_BY_PAIRS_LACKING = np.exp(-3.0 * np.arange(_LONGEST)).astype(np.float32)

# How common the word behind a slip has to be. Names resemble one another more than words do.
_COMMON_WORD = 2e-6
_COMMON_NAME = 2e-5
_VERY_COMMON = 1e-3
_ONE_LIKELY_SLIP, _ANY_ONE_SLIP, _TWO_SLIPS = 8.0, 10.1, 14.0
_LONG_WORD = 8


class Repairer:
    def __init__(self, lexicon: Lexicon, language: str) -> None:
        self._lexicon = lexicon
        self._language = language
        self._slips = EditCosts(language)
        self._commoner_than = cache(self._find_commoner_than)
        self.is_likely_slip = lru_cache(maxsize=5000)(self._is_likely_slip)

    def repairs(self, scores: Vector, prefix: str, to_beat: float) -> tuple[Ids, Vector]:
        """Words that `prefix` does not begin, and their weights; only those that might win."""
        key = folding.key(prefix)
        if not SHORTEST <= len(key) <= _LONGEST:
            return NO_IDS, np.empty(0, np.float32)
        typed = letter_codes(key)
        by_sound, the_same = self._sounds.like(key)
        sound_costs = np.full(len(by_sound), _SOUNDS_LIKE_ITS_START, np.float32)
        sound_costs[:the_same] = _SOUNDS_THE_SAME - _WHOLE_WORD_BONUS
        heard = _best(scores.take(by_sound) * np.exp(-sound_costs), to_beat, _MOST_COMPARED // 4)
        words = np.concatenate(
            [by_sound[heard], self._candidates(typed, scores, to_beat / _LIKELIEST)]
        )
        words, places = np.unique(words, return_index=True)
        as_prefix, as_whole = self._compare(typed, words)
        costs = np.minimum(as_prefix, as_whole - _WHOLE_WORD_BONUS)
        is_heard = places < len(heard)
        costs[is_heard] = np.minimum(costs[is_heard], sound_costs[heard][places[is_heard]])

        typed_marks = folding.marks(prefix)
        marks = self._lexicon.marks.take(words)
        begun = as_prefix < 0.1
        costs[begun] = _MISPLACED_MARK
        wanted = (costs < _MOST_COST) & ~(begun & (marks & typed_marks == typed_marks))
        # An accent takes effort to type, so it is never a slip.
        wanted &= np.bitwise_count(marks) >= typed_marks.bit_count()
        return words[wanted], np.exp(-costs[wanted])

    @cached_property
    def _sounds(self) -> Sounds:
        return Sounds(self._lexicon, self._language)

    def _candidates(self, typed: NDArray[np.uint8], scores: Vector, least: float) -> Ids:
        spellings = self._lexicon.spellings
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

    def _compare(self, typed: NDArray[np.uint8], words: Ids) -> edit_costs.Costs:
        letters = self._lexicon.spellings.letters(words, self._slips.letters_needed(typed))
        return self._slips.costs(typed, *letters)

    def _is_likely_slip(self, form: str) -> bool:
        """Whether it is unknown, and a common word mistyped, unfinished or run together."""
        lexicon = self._lexicon
        key = folding.key(form)
        if lexicon.vocabulary.find(form) != UNKNOWN_ID or len(key) > _LONGEST:
            return False
        if len(key) < SHORTEST:
            return form.islower()
        if not form.islower():
            return self._is_near(key, _COMMON_NAME, edits=1, cost=_ONE_LIKELY_SLIP)
        first, last = lexicon.vocabulary.prefix_range(key)
        if lexicon.unigram[first:last].max(initial=0) > _COMMON_WORD:
            return True
        if any(
            key[:cut] in self._very_common and key[cut:] in self._very_common
            for cut in range(2, len(key) - 1)
        ):
            return True
        if len(key) >= _LONG_WORD:
            return self._is_near(key, _COMMON_WORD, edits=2, cost=_TWO_SLIPS)
        return self._is_near(key, _COMMON_WORD, edits=1, cost=_ANY_ONE_SLIP)

    @cached_property
    def _very_common(self) -> frozenset[str]:
        words = np.flatnonzero(self._lexicon.unigram > _VERY_COMMON)
        return frozenset(map(self._lexicon.vocabulary.key, words.tolist()))

    def _is_near(self, key: str, frequency: float, *, edits: int, cost: float) -> bool:
        typed, spellings = letter_codes(key), self._lexicon.spellings
        words = self._commoner_than(frequency, len(key), edits)
        words = words[spellings.lacking(typed, words) <= edits]
        if len(words):
            letters, _ = spellings.letters(words, len(typed) + 2)
            words = words[_pairs_lacking(letters, typed[:, None]) <= 2 * edits]
        return bool(len(words) and (self._compare(typed, words).as_whole < cost).any())

    def _find_commoner_than(self, frequency: float, length: int, give_or_take: int) -> Ids:
        words = np.flatnonzero(self._lexicon.unigram > frequency)
        _, lengths = self._lexicon.spellings.letters(words, 0)
        near: Ids = words[abs(lengths.astype(int) - length) <= give_or_take]
        return near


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
