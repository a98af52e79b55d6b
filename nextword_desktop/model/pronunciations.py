"""How words sound, and what people write for each sound when they cannot spell the word.

A word is a row of graphones: a few letters with their sound, as n, igh and t are in "night". Each
graphone has a cost for every string that may be written in its place, the empty one included.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model import container
from nextword_desktop.model.dictionary import word_hash
from nextword_desktop.model.ngrams import Vector
from nextword_desktop.storage import paths

LONGEST_STRING = 4
_STEPS_PER_NAT = 8
_NEVER = 255


def write(
    path: Path,
    words: Mapping[str, Sequence[int]],
    costs: Mapping[str, NDArray[Any]],
    extra_letters: Mapping[str, float],
) -> None:
    """`words` are keys. `costs` has a row for each string, by graphone."""
    by_hash = dict(sorted((word_hash(key), graphones) for key, graphones in words.items()))
    table = np.rint(np.array(list(costs.values())) * _STEPS_PER_NAT).clip(0, _NEVER)
    arrays: container.Arrays = {
        "hashes": np.array(list(by_hash), "<u4"),
        "lengths": np.array(list(map(len, by_hash.values())), np.uint8),
        "graphones": np.array([each for row in by_hash.values() for each in row], "<u2"),
        "costs": table.astype(np.uint8).ravel(),
    }
    metadata = {"pronunciations": 1, "strings": list(costs), "extra_letters": dict(extra_letters)}
    container.write(path, metadata, arrays)


class Pronunciations:
    def __init__(self, path: Path) -> None:
        metadata, arrays = container.read(path)
        self.extra_letters: dict[str, float] = metadata["extra_letters"]
        """The cost of a letter that stands for nothing."""
        self._hashes, self._lengths = arrays["hashes"], arrays["lengths"]
        self._starts = self._lengths.cumsum(dtype=np.int32) - self._lengths
        self._graphones = arrays["graphones"]
        strings = metadata["strings"]
        self._rows = dict(zip(strings, arrays["costs"].reshape(len(strings), -1), strict=True))

    def costs(self, string: str) -> Vector | None:
        """By graphone; None if the string is never written for one."""
        row = self._rows.get(string)
        return None if row is None else row * np.float32(1 / _STEPS_PER_NAT)

    def find(self, keys: Iterable[str]) -> NDArray[np.int32]:
        """Each word's number here, or -1."""
        hashes = np.fromiter(map(word_hash, keys), np.uint32)
        places = self._hashes.searchsorted(hashes)
        return np.where(self._hashes.take(places, mode="clip") == hashes, places, -1).astype(
            np.int32
        )

    def graphones(self, numbers: NDArray[Any], count: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """The words' first graphones, a row for each place, and their lengths. The rest is junk."""
        places = self._starts.take(numbers) + np.arange(count)[:, None]
        return self._graphones.take(places, mode="clip"), self._lengths.take(numbers)


@cache
def shipped(language: str) -> Pronunciations | None:
    path = paths.MODELS / language / "pronunciations.nwd"
    return (
        Pronunciations(path) if language in paths.shipped_languages() and path.is_file() else None
    )
