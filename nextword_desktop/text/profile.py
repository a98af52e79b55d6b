"""The rules that differ from one language to the next. `resources/languages` explains each."""

from collections.abc import Mapping
from typing import NamedTuple

from nextword_desktop.text import folding

Entries = tuple[str, ...]


class Profile(NamedTuple):
    name: str = ""
    alphabet: str = ""
    capital_nouns: bool = False
    opening_quotes: str = "“‘«‹„"
    possessive: str = ""
    shortest_part: int = 0
    inflections: Entries = ()
    suffix_mark: str = ""
    suffixes: Entries = ()
    abbreviations: Entries = ()
    contractions: Entries = ()
    endings: Entries = ()
    alike: Entries = ()
    sounds: Entries = ()
    dropped_endings: Entries = ()
    confused: tuple[Mapping[str, str], ...] = ()
    """Groups of words that are taken for one another, each word with an example."""
    slurs: Entries = ()
    swearing: Entries = ()
    grim: Entries = ()
    stop_words: Entries = ()

    def example(self, word: str) -> str:
        """Empty unless the word is easily confused with another."""
        spelling = folding.spelling(word)
        return next((group[spelling] for group in self.confused if spelling in group), "")
