"""The filter for slurs and swearing. It matches whole words, so "Scunthorpe" passes."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from nextword_desktop.storage import paths
from nextword_desktop.text import folding

_DISGUISED = re.compile(r"[^a-z]|(.)\1\1")
_POSSESSIVE = re.compile(r"'(?:s|d|ll)?$")
_STRETCHED = re.compile(r"(.)\1{2,}")


class _WordList:
    """Entries are whole words. A `*` at an end stands for any letters; `!` makes an exception."""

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
        patterns = (f"^{entry}$".removeprefix("^*").removesuffix("*$") for entry in entries)
        return re.compile("|".join(patterns) or "(?!)")

    def has_any(self, spellings: set[str]) -> bool:
        return not self._words.isdisjoint(spellings) or any(map(self._stems.search, spellings))

    def excepts(self, spelling: str) -> bool:
        return bool(self._exceptions.search(spelling))


@cache
def _word_list(name: str) -> _WordList:
    return _WordList(name)


class ProfanityFilter:
    def __init__(self, allowed: Iterable[str] = ()) -> None:
        """`allowed` lets single swear words through. It never lets a slur through."""
        self._allowed = frozenset(map(folding.spelling, allowed))
        self._lists = _word_list("slurs"), _word_list("swearing")
        self.blocks = lru_cache(maxsize=10_000)(self._blocks)

    def _blocks(self, word: str) -> bool:
        spelling = stem = folding.spelling(word)
        readings = {spelling}
        if _DISGUISED.search(spelling):
            stem = _POSSESSIVE.sub("", spelling)
            # Apostrophes stay, or "who're" would be caught.
            plain = "'".join(map(folding.key, stem.split("'")))
            readings = {stem, plain, _STRETCHED.sub(r"\1", plain), _STRETCHED.sub(r"\1\1", plain)}
        lists = self._lists[:1] if spelling in self._allowed else self._lists
        return any(each.has_any(readings) and not each.excepts(stem) for each in lists)
