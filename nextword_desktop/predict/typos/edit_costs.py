"""How likely it is that someone who means a word types these letters instead.

Costs are minus the logarithm of a probability, and add up along the cheapest way to explain the
letters: a weighted edit distance, computed for many words at once.
"""

from itertools import permutations
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.predict.typos.letters import letter_codes
from nextword_desktop.storage import paths
from nextword_desktop.text import folding

_SWAPPED = 3.6
_DOUBLE_TYPED_ONCE = 3.4
_LEFT_OUT = 3.8
_DOUBLED = 3.6
_EXTRA_NEIGHBOUR = 7.5
_EXTRA = 9.5
_ALIKE_INSTEAD = 5.8
_NEIGHBOUR_INSTEAD = 5.0
_OTHER_INSTEAD = 7.5
_ON_FIRST_LETTER = 0.5
CHEAPEST = _DOUBLE_TYPED_ONCE
_MOST_LEFT_OUT = 3
NEVER = np.float32(1000)


class Costs(NamedTuple):
    as_prefix: Vector
    """Of the typed letters being some beginning of the word."""
    as_whole: Vector

    @classmethod
    def of(cls, by_length: Vector, lengths: NDArray[Any]) -> Self:
        """From a row of costs for each length of the words' beginnings."""
        used = np.arange(1, len(by_length) + 1)[:, None]
        return cls(
            np.where(used <= lengths, by_length, NEVER).min(axis=0),
            np.where(used == lengths, by_length, NEVER).min(axis=0),
        )


class EditCosts:
    def __init__(self, language: str) -> None:
        self._neighbours = np.zeros((256, 256), bool)
        for one, other in _neighbouring_keys(language):
            self._neighbours[_code(one), _code(other)] = True
        self._neighbours |= self._neighbours.T
        self._instead = np.where(self._neighbours, _NEIGHBOUR_INSTEAD, _OTHER_INSTEAD)
        self._instead = self._instead.astype(np.float32)
        for group in paths.profile(language).alike:
            for one, other in permutations(group, 2):
                self._instead[_code(one), _code(other)] = _ALIKE_INSTEAD
        np.fill_diagonal(self._instead, 0)

    @staticmethod
    def letters_needed(typed: NDArray[np.uint8]) -> int:
        return len(typed) + _MOST_LEFT_OUT

    def costs(
        self, typed: NDArray[np.uint8], words: NDArray[np.uint8], lengths: NDArray[Any]
    ) -> Costs:
        """`words` has a column for each word, and `letters_needed` rows."""
        places, count = words.shape
        left_out = np.full(words.shape, _LEFT_OUT, np.float32)
        left_out[1:][words[1:] == words[:-1]] = _DOUBLE_TYPED_ONCE
        left_out[0] += _ON_FIRST_LETTER
        instead = self._instead[typed].take(words, axis=1)
        same = instead == 0
        instead[0, 0][~same[0, 0]] += _ON_FIRST_LETTER

        # Each cell holds its cost less that of leaving out all the word's letters so far.
        # Leaving out one more is then free, and a running minimum takes the place of a loop.
        instead -= left_out
        swap = _SWAPPED - left_out[1:] - left_out[:-1]
        swapped = np.where(same[1:, :-1] & same[:-1, 1:], swap, NEVER)
        before = row = np.zeros((places + 1, count), np.float32)
        for index, extra in enumerate(self._extra_costs(typed.tolist())):
            new = row + extra
            np.minimum(new[1:], row[:-1] + instead[index], out=new[1:])
            if index:
                np.minimum(new[2:], before[:-2] + swapped[index - 1], out=new[2:])
            before, row = row, np.minimum.accumulate(new, out=new)

        return Costs.of(row[1:] + left_out.cumsum(axis=0), lengths)

    def _extra_costs(self, typed: list[int]) -> list[float]:
        costs = []
        for index, letter in enumerate(typed):
            beside = typed[max(index - 1, 0) : index] + typed[index + 1 : index + 2]
            near = any(self._neighbours.item(letter, other) for other in beside)
            costs.append(_DOUBLED if letter in beside else _EXTRA_NEIGHBOUR if near else _EXTRA)
        return costs


def _code(letter: str) -> int:
    return int(letter_codes(folding.key(letter))[0])


def _neighbouring_keys(language: str) -> list[tuple[str, str]]:
    """On a physical keyboard with the language's layout, where each row sits a little right."""
    rows = [
        [key for key in row.split() if len(key) == 1 and key.isalpha()]
        for row in paths.keyboard(language)["rows"][1:4]
    ]
    pairs = []
    for row, below in zip(rows, [*rows[1:], []], strict=True):
        for place, key in enumerate(row):
            near = row[place + 1 : place + 2] + below[max(place - 1, 0) : place + 1]
            pairs += [(key, other) for other in near]
    return pairs
