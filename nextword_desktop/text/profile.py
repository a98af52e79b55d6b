"""The rules that differ from one language to the next. `resources/languages` explains each."""

from typing import NamedTuple

Entries = tuple[str, ...]


class Profile(NamedTuple):
    name: str = ""
    alphabet: str = ""
    capital_nouns: bool = False
    opening_quotes: str = "“‘«‹„"
    possessive: str = ""
    suffix_mark: str = ""
    suffixes: Entries = ()
    abbreviations: Entries = ()
    contractions: Entries = ()
    endings: Entries = ()
    alike: Entries = ()
    sounds: Entries = ()
    slurs: Entries = ()
    swearing: Entries = ()
    grim: Entries = ()
    stop_words: Entries = ()
