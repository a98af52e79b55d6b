"""The filter for slurs and swearing. It matches whole words, so "Scunthorpe" passes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from nextword_desktop.storage import paths
from nextword_desktop.text import folding

_DISGUISED = re.compile(r"[^a-z]|(.)\1\1")
_POSSESSIVE = re.compile(r"'(?:s|d|ll)?$")
_STRETCHED = re.compile(r"(.)\1{2,}")


class _Patterns:
    """Whole words. A `*` at an end stands for any letters."""

    def __init__(self, entries: Iterable[str]) -> None:
        kinds: defaultdict[tuple[bool, bool], list[str]] = defaultdict(list)
        for entry in entries:
            kinds[entry[0] == "*", entry[-1] == "*"].append(entry.strip("*"))
        # One regular expression for all of them takes longer than finding the suggestions does.
        self._words = frozenset(kinds[False, False])
        self._starts, self._ends = tuple(kinds[False, True]), tuple(kinds[True, False])
        self._inside = re.compile("|".join(kinds[True, True]) or "(?!)")

    def match(self, word: str) -> bool:
        return (
            word in self._words
            or word.startswith(self._starts)
            or word.endswith(self._ends)
            or self._inside.search(word) is not None
        )


@cache
def _word_list(name: str) -> tuple[_Patterns, _Patterns]:
    """Of all languages: what is listed, and the exceptions, which begin with `!`."""
    profiles = map(paths.profile, paths.shipped_languages())
    entries = [entry for profile in profiles for entry in getattr(profile, name)]
    return (
        _Patterns(entry for entry in entries if entry[0] != "!"),
        _Patterns(entry[1:] for entry in entries if entry[0] == "!"),
    )


class ProfanityFilter:
    def __init__(self, allowed: Iterable[str] = ()) -> None:
        """`allowed` lets single swear words through. It never lets a slur through."""
        self._allowed = frozenset(map(folding.spelling, allowed))
        self._lists = _word_list("slurs"), _word_list("swearing")

    def blocks(self, word: str) -> bool:
        spelling = stem = folding.spelling(word)
        readings = [spelling]
        if _DISGUISED.search(spelling):
            stem = _POSSESSIVE.sub("", spelling)
            # Apostrophes stay, or "who're" would be caught.
            plain = "'".join(map(folding.key, stem.split("'")))
            readings = [stem, plain, _STRETCHED.sub(r"\1", plain), _STRETCHED.sub(r"\1\1", plain)]
        for listed, exceptions in self._lists[:1] if spelling in self._allowed else self._lists:
            if any(map(listed.match, readings)) and not exceptions.match(stem):
                return True
        return False
