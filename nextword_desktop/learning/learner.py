"""Adds text and words to the learned words on disk. All of it blocks."""

from collections.abc import Iterable
from pathlib import Path

from nextword_desktop.errors import NextwordError
from nextword_desktop.learning import exchange
from nextword_desktop.learning.store import Learned
from nextword_desktop.predict.counting import NgramCounter, NgramCounts
from nextword_desktop.storage.disk import fingerprint
from nextword_desktop.storage.saving import replace_file


class Learner:
    def __init__(self, path: Path, languages: Iterable[str]) -> None:
        self.store = Learned(path)
        self._counter = NgramCounter(languages)

    def learn_typed(self, paragraphs: list[str]) -> NgramCounts:
        counts = self._counter.count("\n".join(paragraphs), typed=True)
        self.store.add(counts, paragraphs)
        return counts

    def learn_new(self, paragraphs: list[str]) -> int:
        """Learn those that have not been learned before, and return how many they are."""
        return self.store.add_new(
            paragraphs, lambda new: self._counter.count("\n".join(new), typed=False)
        )

    def add_words(self, text: str) -> None:
        counts = self._counter.added_words(text)
        if not len(counts.phrases):
            raise NextwordError(
                "That holds no word to add. Numbers and passwords are never learned."
            )
        self.store.merge(counts)

    def export(self, path: Path) -> None:
        counts = self.store.everything()
        if counts is None:
            raise NextwordError("Nothing has been learned, so there is nothing to export.")
        replace_file(path, exchange.exported(counts), fingerprint(path), private=True)
