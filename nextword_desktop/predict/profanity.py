"""The filter for slurs and swearing. It matches whole words, so "Scunthorpe" passes."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from nextword_desktop.storage import paths
from nextword_desktop.text import folding

_POSSESSIVE = re.compile(r"'(?:s|d|ll)?$")
_STRETCHED = re.compile(r"(.)\1{2,}")


class _WordList:
    """Entries are whole words. A `*` stands for any letters, and `!` makes an exception."""

    def __init__(self, name: str) -> None:
        entries = [
            entry
            for language in paths.shipped_languages()
            for entry in paths.word_list(language, name)
        ]
        self._words = {entry for entry in entries if "*" not in entry}
        self._stems = self._pattern(e for e in entries if "*" in e and e[0] != "!")
        self._exceptions = self._pattern(entry[1:] for entry in entries if entry[0] == "!")

    @staticmethod
    def _pattern(entries: Iterable[str]) -> re.Pattern[str]:
        return re.compile("|".join(entry.replace("*", ".*") for entry in entries))

    def __contains__(self, spelling: str) -> bool:
        stem = _POSSESSIVE.sub("", spelling)
        # Apostrophes stay, or "who're" would be caught.
        plain = "'".join(map(folding.key, stem.split("'")))
        readings = {stem, plain, _STRETCHED.sub(r"\1", plain), _STRETCHED.sub(r"\1\1", plain)}
        return not self._exceptions.fullmatch(stem) and any(
            reading in self._words or self._stems.fullmatch(reading) for reading in readings
        )


@cache
def _word_list(name: str) -> _WordList:
    return _WordList(name)


class ProfanityFilter:
    def __init__(self, allowed: Iterable[str] = ()) -> None:
        """`allowed` lets single swear words through. It never lets a slur through."""
        self._allowed = frozenset(map(folding.spelling, allowed))
        self._slurs = _word_list("slurs")
        self._swearing = _word_list("swearing")
        self.blocks = lru_cache(maxsize=20_000)(self._blocks)

    def _blocks(self, word: str) -> bool:
        spelling = folding.spelling(word)
        return spelling in self._slurs or (
            spelling not in self._allowed and spelling in self._swearing
        )
