"""Every word's letters as arrays, so that thousands can be compared with a typo at once."""

import sys
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

# A slip moves a letter by a place or so. The first three letters typed are therefore looked for
# among a word's first four, and the next six among its third to eleventh.
_TYPED_ZONES = (range(3), range(3, 9))
_WORD_ZONES = (range(4), range(2, 11))
_LINE_END = ord("\n")
# The small letters of Greek, Cyrillic, Hebrew and Arabic.
_ALPHABETS = (range(0x3B1, 0x3CA), range(0x430, 0x460), range(0x5D0, 0x5EB), range(0x621, 0x64B))


@cache
def _codes() -> NDArray[np.uint8]:
    """By code point. The commonest alphabets take the bytes that no key in ASCII needs."""
    free = [*range(128, 256), *range(ord("A"), ord("Z") + 1), *range(_LINE_END + 1, 32)]
    letters = [*map(ord, "æðøþđħıłŋœŧ"), *(point for span in _ALPHABETS for point in span)]
    codes = np.resize(np.array(free[len(letters) :], np.uint8), sys.maxunicode + 1)
    codes[:128], codes[letters] = range(128), free[: len(letters)]
    return codes


def letter_codes(key: str) -> NDArray[np.uint8]:
    """One byte a letter. Only those of rarer scripts share one, and only among themselves."""
    if key.isascii():
        return np.frombuffer(key.encode(), np.uint8)
    return _codes()[np.frombuffer(key.encode("utf-32-le"), np.uint32)]


class LetterTable:
    def __init__(self, keys: str) -> None:
        """`keys` has one line for each id."""
        self._letters, self._starts, self._lengths, self._zones = _columns(keys)
        self._waiting: list[str] = []

    def extend(self, keys: Iterable[str]) -> None:
        self._waiting += keys

    def lacking(self, typed: NDArray[np.uint8], words: NDArray[Any] | slice) -> NDArray[np.uint8]:
        """How many typed letters each word lacks thereabouts. Each takes a slip at least."""
        self._take_in_waiting()
        wanted = 0
        for zone, places in enumerate(_TYPED_ZONES):
            for letter in typed[places.start : places.stop].tolist():
                wanted |= 1 << 32 * zone + letter % 32
        zones = self._zones[words] if isinstance(words, slice) else self._zones.take(words)
        counts: NDArray[np.uint8] = wanted.bit_count() - np.bitwise_count(zones & np.uint64(wanted))
        return counts

    def letters(self, words: NDArray[Any], count: int) -> tuple[NDArray[np.uint8], NDArray[Any]]:
        """The words' first letters, a row for each place, and their lengths. The rest is junk."""
        places = self._starts.take(words) + np.arange(count)[:, None]
        return self._letters.take(places, mode="clip"), self._lengths.take(words)

    def _take_in_waiting(self) -> None:
        if self._waiting:
            letters, starts, lengths, zones = _columns("\n".join([*self._waiting, ""]))
            self._starts = np.concatenate([self._starts, starts + len(self._letters)])
            self._letters = np.concatenate([self._letters, letters])
            self._lengths = np.concatenate([self._lengths, lengths])
            self._zones = np.concatenate([self._zones, zones])
            self._waiting = []


def _columns(keys: str) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any]]:
    letters = letter_codes(keys)
    ends = np.flatnonzero(letters == _LINE_END).astype(np.int32)
    starts = np.concatenate([[0], ends[:-1] + 1]).astype(np.int32)
    lengths = (ends - starts).clip(max=255).astype(np.uint8)
    zones = np.zeros((len(starts), 2), "<u4")
    for place in range(_WORD_ZONES[-1].stop):
        bits = (lengths > place).astype(np.uint32) << letters.take(starts + place, mode="clip") % 32
        for zone, places in enumerate(_WORD_ZONES):
            if place in places:
                zones[:, zone] |= bits
    return letters, starts, lengths, zones.view("<u8").ravel()
