"""How English words sound, by CMUdict. A word that it lacks sounds like those that it resembles.

The file has the sorted words in one row of letters, and beside each letter its sound: none, or a
few of CMUdict's phonemes. So "box" is B, AA1 and K S, and the last letter of "bone" has no sound.
"""

import bisect
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model import container
from nextword_desktop.storage import paths

SHIPPED = paths.MODELS / "en" / "phonemes.nwd"

_GAP = ord(" ")
_REACH = 6
# Each further letter that a place has in common with the word multiplies its vote by so much.
_VOTE_BEFORE, _VOTE_AFTER = 10.0, 16.0
_MOST_VOTERS = 4000


def write(path: Path, words: Mapping[str, Sequence[str]]) -> None:
    """Each word has a sound for each letter."""
    names = sorted({"", *(sound for sounds in words.values() for sound in sounds)})
    numbers = {sound: number for number, sound in enumerate(names)}
    ordered = sorted(words)
    sounds = [numbers[sound] for word in ordered for sound in ("", *words[word])]
    arrays: container.Arrays = {
        "letters": np.frombuffer(f" {' '.join(ordered)} ".encode("ascii"), np.uint8),
        "sounds": np.array([*sounds, 0], "<u2"),
    }
    container.write(path, {"phonemes": 1, "sounds": names}, arrays)


class Lexicon:
    """Words are in small ASCII letters and apostrophes."""

    def __init__(self, path: Path = SHIPPED) -> None:
        metadata, arrays = container.read(path)
        self._names: list[str] = metadata["sounds"]
        self._letters, self._sounds = arrays["letters"], arrays["sounds"]
        self._gaps = np.flatnonzero(self._letters == _GAP).astype(np.int32)
        self._is_stressed = np.array(["1" in name for name in self._names])
        self._places: dict[int, NDArray[np.int32]] = {}

    def find(self, word: str) -> list[str] | None:
        """A sound for each letter."""
        last = len(self._gaps) - 2
        span = self._span(bisect.bisect_left(range(last), word, key=self._word))
        if self._letters[span].tobytes() != word.encode():
            return None
        return [self._names[sound] for sound in self._sounds[span]]

    def guess(self, word: str) -> list[str]:
        """Each letter sounds as it does where the most letters around it are the same."""
        padded = f" {word} ".encode()
        votes = np.array([self._votes(padded, at) for at in range(1, len(word) + 1)])
        best = votes.argmax(axis=1)
        stress = (votes * self._is_stressed).max(axis=1)
        stressed = stress.argmax()
        if stress[stressed]:
            best[stressed] = (votes[stressed] * self._is_stressed).argmax()
        return [
            self._names[sound] if at == stressed else self._names[sound].replace("1", "2")
            for at, sound in enumerate(best)
        ]

    def _span(self, number: int) -> slice:
        return slice(self._gaps[number] + 1, self._gaps[number + 1])

    def _word(self, number: int) -> str:
        return self._letters[self._span(number)].tobytes().decode()

    def _votes(self, word: bytes, at: int) -> NDArray[np.float64]:
        """Each sound's share of the votes of the places that have this letter."""
        if word[at] not in self._places:
            self._places[word[at]] = np.flatnonzero(self._letters == word[at]).astype(np.int32)
        places = self._places[word[at]]
        for step in (1, -1):
            if len(places) > _MOST_VOTERS:
                closer = places[self._letters[places + step] == word[at + step]]
                places = closer if len(closer) else places[:: len(places) // _MOST_VOTERS]
        weights = np.ones(len(places))
        for step, factor, context in (
            (-1, _VOTE_BEFORE, word[at - 1 :: -1]),
            (1, _VOTE_AFTER, word[at + 1 :]),
        ):
            same = np.arange(len(places))
            for distance, letter in enumerate(context[:_REACH], 1):
                same = same[self._letters[places[same] + step * distance] == letter]
                weights[same] *= factor
        votes = np.bincount(self._sounds[places], weights, len(self._names))
        return np.divide(votes, max(votes.sum(), 1))
