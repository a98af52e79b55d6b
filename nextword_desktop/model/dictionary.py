"""What is a word of a language, and in which of its varieties."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.model import container
from nextword_desktop.model.compounds import Compounds
from nextword_desktop.model.vocabulary import UNKNOWN_ID, Vocabulary
from nextword_desktop.storage import paths
from nextword_desktop.text import folding


class Entry(IntEnum):
    """The bits of what a dictionary says of a spelling. One that is no word has none."""

    SMALL = 1
    """It can be written in small letters."""
    CAPITAL = 2
    RARE_SMALL = 4
    """A word, but so rare that these letters are more often a slip."""
    RARE_CAPITAL = 8
    AMERICAN = 16
    """It is a word in that variety alone."""
    BRITISH = 32
    OXFORD = 64
    """An American spelling, such as "realize", that is no mistake in Britain either."""
    ACRONYM = 128
    """With a capital, it is all capitals."""


COMMON = Entry.SMALL | Entry.CAPITAL
FOREIGN_TO = {"US": Entry.BRITISH, "GB": Entry.AMERICAN}
_MOST_SHARP_S = 3


def entry_of(form: str, *, is_rare: bool) -> Entry:
    if form.islower():
        return Entry.RARE_SMALL if is_rare else Entry.SMALL
    return Entry.RARE_CAPITAL if is_rare else Entry.CAPITAL


def with_sharp_s(spelling: str) -> Iterator[str]:
    """What may have been spelt so for want of an ß, beginning with the spelling itself."""
    first, *rest = spelling.split("ss", _MOST_SHARP_S)
    for joints in product(("ss", "ß"), repeat=len(rest)):
        yield first + "".join(map(str.__add__, joints, rest, strict=False))


def word_hash(spelling: str) -> int:
    return zlib.crc32(spelling.encode(errors="replace"))


def write(path: Path, entries: Mapping[str, int], pairs: Iterable[tuple[str, str]] = ()) -> None:
    """`pairs` have the American and the British spelling of a word."""
    hashes, places = np.unique(np.fromiter(map(word_hash, entries), "<u4"), return_inverse=True)
    flags = np.zeros(len(hashes), np.uint8)
    np.bitwise_or.at(flags, places, np.fromiter(entries.values(), np.uint8))
    metadata = {"dictionary": 1, "pairs": " ".join(word for pair in pairs for word in pair)}
    container.write(path, metadata, {"hashes": hashes, "entries": flags})


class Dictionary:
    """It holds hashes, and so can be asked about a word but cannot list them."""

    def __init__(self, path: Path | None = None, language: str = "") -> None:
        metadata, arrays = container.read(path) if path else ({}, {})
        self._hashes = arrays.get("hashes", np.empty(0, np.uint32))
        self._entries = arrays.get("entries", np.empty(0, np.uint8))
        self._pairs = str(metadata.get("pairs", ""))
        self._compounds = Compounds(paths.profile(language), self.listed)

    def __len__(self) -> int:
        return len(self._hashes)

    def pairs(self) -> list[tuple[str, str]]:
        """The American and the British spelling of each word that has two."""
        words = self._pairs.split()
        return list(zip(words[::2], words[1::2], strict=True))

    def varieties(self, vocabulary: Vocabulary) -> NDArray[np.uint32]:
        """The pairs as rows of two ids, and of whether the first is American only."""
        rows = [
            (*map(vocabulary.find, pair), bool(self.entry(pair[0]) & Entry.AMERICAN))
            for pair in self.pairs()
        ]
        return np.array([row for row in rows if UNKNOWN_ID not in row[:2]], "<u4").reshape(-1, 3)

    def entry(self, word: str) -> int:
        """A compound or inflection that is not listed counts as rare, since it may be a slip."""
        spelling, entry = folding.spelling(word), 0
        # Capitals have no ß.
        for each in with_sharp_s(spelling) if word.isupper() else [spelling]:
            found = self._find(each)
            entry |= found or 0
            # The capital of a rare word may have been guessed, so its parts have a say too.
            if found in (None, Entry.RARE_CAPITAL):
                entry |= self._made_up(each)
        return entry

    def _made_up(self, spelling: str) -> int:
        entries = [self.listed(base) for base in self._compounds.bases(spelling)]
        if any(entry & Entry.SMALL for entry in entries):
            return Entry.RARE_SMALL
        return Entry.RARE_CAPITAL * any(entry & Entry.CAPITAL for entry in entries)

    def listed(self, spelling: str) -> int:
        return self._find(spelling) or 0

    def _find(self, spelling: str) -> int | None:
        """A known mistake is listed with no bits, so that it cannot pass for a compound."""
        wanted = word_hash(spelling)
        place = self._hashes.searchsorted(np.uint32(wanted))
        is_there = place < len(self._hashes) and self._hashes.item(place) == wanted
        return int(self._entries.item(place)) if is_there else None


@cache
def shipped(language: str) -> Dictionary:
    """An empty one for a language that has none."""
    path = paths.MODELS / language / "dictionary.nwd"
    is_there = language in paths.shipped_languages() and path.is_file()
    return Dictionary(path, language) if is_there else Dictionary()
