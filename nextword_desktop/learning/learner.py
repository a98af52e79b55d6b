"""Adds text and words to the learned words on disk. All of it blocks."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nextword_desktop.errors import NextwordError
from nextword_desktop.learning import exchange
from nextword_desktop.learning.store import Learned
from nextword_desktop.model import shipped
from nextword_desktop.predict.counting import NgramCounter, NgramCounts, Phrases, added_words
from nextword_desktop.storage.disk import fingerprint
from nextword_desktop.storage.saving import replace_file
from nextword_desktop.text import folding
from nextword_desktop.text.tokenizer import LONGEST_WORD, is_word

_AROUND_A_WORD = ".,;:!?…\"'“”„‘’«»()[]{}<>*_"
_HASH_FACTORS = np.array(
    [0x1E3779B97F4A7C15, 0x42B2AE3D27D4EB4F, 0x165667B19E3779F9, 0x27D4EB2F165667C5], np.int64
)


class Learner:
    """Keep one while the user writes, since it remembers the unknown words that it has met once."""

    def __init__(self, path: Path, languages: Iterable[str]) -> None:
        self.store = Learned(path)
        self._languages = tuple(languages)

    def learn_typed(self, paragraphs: list[str]) -> NgramCounts:
        counts = self._counter.count("\n".join(paragraphs), typed=True)
        self.store.add(counts)
        return counts

    def start_import(self) -> Import:
        before = self.store.everything()
        return Import(self.store, self._new_counter(before.tokens if before else []), before)

    def add_words(self, text: str) -> None:
        """The user has asked for these, so they do not pass the gate."""
        chunks = (folding.normalise(chunk.strip(_AROUND_A_WORD)) for chunk in text.split())
        words = dict.fromkeys(
            word for word in chunks if 0 < len(word) <= LONGEST_WORD and is_word(word)
        )
        if not words:
            raise NextwordError("That holds no word to add. A word begins with a letter.")
        self.store.merge(added_words(list(words)))

    def export(self, path: Path) -> None:
        counts = self.store.everything()
        if counts is None:
            raise NextwordError("Nothing has been learned, so there is nothing to export.")
        replace_file(path, exchange.exported(counts), fingerprint(path), private=True)

    @cached_property
    def _counter(self) -> NgramCounter:
        return self._new_counter(self.store.tokens())

    def _new_counter(self, learned: list[str]) -> NgramCounter:
        return NgramCounter(self._languages, list(shipped.vocabularies(self._languages)), learned)


class Import:
    """Counts a paragraph once, however often it comes and however often it was imported before.

    One is old if all its phrases are stored. A stored hash of it would confirm a guessed PIN.
    """

    def __init__(self, store: Learned, counter: NgramCounter, before: NgramCounts | None) -> None:
        self._store, self._counter = store, counter
        self._stored = np.sort(_hashes(before.phrases)) if before else np.zeros(1, np.int64)
        self._met: set[int] = set()

    def learn(self, paragraphs: list[str]) -> int:
        """They have passed the gate. Returns how many of them had something new."""
        by_hash = {hash(each): each for each in paragraphs if hash(each) not in self._met}
        self._met.update(by_hash)
        phrases, lines = self._counter.phrases(by_hash.values())
        hashes, is_unknown = _hashes(phrases), self._counter.has_unknown_word(phrases)
        is_stored = self._stored.take(self._stored.searchsorted(hashes), mode="clip") == hashes
        is_new = np.isin(lines, lines[~is_stored & ~is_unknown])
        counts = self._counter.admit(phrases[is_new | is_unknown], typed=False)
        self._store.add(counts)
        is_new |= is_unknown & ~self._counter.must_wait(phrases)
        return len(np.unique(lines[is_new]))


def _hashes(phrases: Phrases) -> NDArray[np.int64]:
    return np.asarray((phrases + 1) @ _HASH_FACTORS)
