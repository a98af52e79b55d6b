"""How likely it is that someone who spells a word by ear writes these letters.

As in `edit_costs`, costs add up along the cheapest explanation, for many words at once.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model.ngrams import Vector
from nextword_desktop.model.pronunciations import LONGEST_STRING, Pronunciations
from nextword_desktop.predict.lexicon import Ids, Lexicon
from nextword_desktop.predict.typos.edit_costs import NEVER, Costs

_SEARCHED_WORDS = 24_000
_SEARCHED_PLACES = 14
_WORDS_AT_ONCE = 1000
_MOST_LEFT_OUT = 3
_DOUBLED = 4.0
# Those who spell by ear look at the suggestions when they have finished a word.
_UNFINISHED = 5.0
# For the search, a graphone is either written in a plausible way, or it is not.
_PLAUSIBLE = 3.6
_UNWRITTEN, _UNEXPLAINED = 3.5, 2.0
_NOT_LOOKED_UP = -2


class SoundCosts:
    finds_slips = True
    """Its search is loose enough to find a common word with a slip of the fingers too."""

    def __init__(self, lexicon: Lexicon, pronunciations: Pronunciations) -> None:
        self._lexicon, self._pronunciations = lexicon, pronunciations
        # The last item stands for every extra word.
        self._numbers = np.full(lexicon.known + 1, _NOT_LOOKED_UP, np.int32)
        self._numbers[-1] = -1
        left_out = pronunciations.costs("")
        assert left_out is not None
        self._left_out = left_out
        self._commonest = self._unprepared = lexicon.commonest(_SEARCHED_WORDS)
        self._tables = cache(self._table)
        self._row = lru_cache(maxsize=1000)(pronunciations.costs)

    def prepare(self) -> Iterator[bool]:
        while len(self._unprepared):
            self._look_up(self._unprepared[:_WORDS_AT_ONCE])
            self._unprepared = self._unprepared[_WORDS_AT_ONCE:]
            yield True

    def costs(self, typed: str, words: Ids) -> Costs:
        """A word with no known pronunciation costs NEVER."""
        numbers = self._look_up(words)
        graphones, lengths = self._pronunciations.graphones(numbers, len(typed) + _MOST_LEFT_OUT)
        graphones = graphones.astype(np.intp)
        # Each cell holds its cost less that of leaving out all the word's graphones so far.
        rows = [np.zeros((len(graphones) + 1, len(words)), np.float32)]
        for end, letter in enumerate(typed, 1):
            extra = self._pronunciations.extra_letters.get(letter, float(NEVER))
            row = rows[-1] + (min(extra, _DOUBLED) if typed[:end].endswith(2 * letter) else extra)
            for start, costs in self._strings(typed, end):
                written = (costs - self._left_out).take(graphones)
                written += rows[start][:-1]
                np.minimum(row[1:], written, out=row[1:])
            rows.append(np.minimum.accumulate(row, out=row))
        totals = rows[-1][1:] + self._left_out.take(graphones).cumsum(axis=0)
        as_prefix, as_whole = Costs.of(totals, lengths * (numbers >= 0))
        return Costs(as_prefix + _UNFINISHED, as_whole)

    def search(self, typed: str, priors: Vector, among: int, most: int, *, is_whole: bool) -> Ids:
        """Of so many common words, those that share the longest subsequence with `typed`."""
        typed = typed[:31]
        masks = np.zeros(len(self._left_out) + 1, np.uint32)
        for end in range(1, len(typed) + 1):
            for start, costs in self._strings(typed, end):
                masks[:-1] |= (costs < _PLAUSIBLE) * np.uint32(1 << start)
        words, graphones, audible = self._tables(among)
        # Hyyrö's bit-parallel method: each bit that is cleared is one more match.
        state: NDArray[Any] = np.full(len(words), 2**32 - 1, np.uint32)
        for place in range(min(len(typed) + _MOST_LEFT_OUT, _SEARCHED_PLACES)):
            matches = masks.take(graphones[place], mode="wrap")
            matches &= state
            carried = state + matches
            state -= matches
            state |= carried
        shared = np.bitwise_count(~state).astype(np.float32)
        if not is_whole:
            audible = np.minimum(audible, len(typed))
        worths = np.log(priors.take(words) + np.float32(1e-20))
        worths += shared * _UNEXPLAINED - np.maximum(audible - shared, 0) * _UNWRITTEN
        return words if len(words) <= most else words.take(worths.argpartition(-most)[-most:])

    def _strings(self, typed: str, end: int) -> Iterator[tuple[int, Vector]]:
        """Where each string that ends there begins, and its costs."""
        for start in range(max(end - LONGEST_STRING, 0), end):
            if (costs := self._row(typed[start:end])) is not None:
                yield start, costs

    def _look_up(self, words: Ids) -> NDArray[np.int32]:
        new = words[self._numbers.take(words, mode="clip") == _NOT_LOOKED_UP]
        if len(new):
            keys = map(self._lexicon.vocabulary.key, new.tolist())
            self._numbers[new] = self._pronunciations.find(keys)
        return self._numbers.take(words, mode="clip")

    def _table(self, count: int) -> tuple[Ids, NDArray[Any], Vector]:
        """The commonest words, with their graphones and how many of those are heard."""
        words = self._commonest[:count]
        words = words[self._look_up(words) >= 0]
        graphones, lengths = self._pronunciations.graphones(self._numbers[words], _SEARCHED_PLACES)
        graphones[np.arange(_SEARCHED_PLACES)[:, None] >= lengths] = len(self._left_out)
        is_audible = np.append(self._left_out > _PLAUSIBLE / 2, False)
        audible = is_audible.take(graphones).sum(axis=0, dtype=np.float32)
        return words, graphones.astype(np.intp), audible
