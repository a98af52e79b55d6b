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
def _patterns(language: str, kind: str, *, exceptions: bool) -> _Patterns:
    entries = getattr(paths.profile(language), kind)
    return _Patterns(each.lstrip("!") for each in entries if each.startswith("!") == exceptions)


class ProfanityFilter:
    def __init__(self, language: str = "", allowed: Iterable[str] = ()) -> None:
        """With no language, it has the lists of all. `allowed` lets no slur through."""
        self._allowed = frozenset(map(folding.spelling, allowed))
        # Every language borrows its coarse words from English, but not from the others.
        codes = {language, "en"} if language else paths.shipped_languages()
        self._lists = [
            (
                kind,
                _patterns(code, kind, exceptions=False),
                [_patterns(each, kind, exceptions=True) for each in {code, language}],
            )
            for code in codes
            for kind in ("slurs", "swearing")
        ]

    def blocks(self, word: str) -> bool:
        spelling = stem = folding.spelling(word)
        readings = [spelling]
        if _DISGUISED.search(spelling):
            stem = _POSSESSIVE.sub("", spelling)
            # Apostrophes stay, or "who're" would be caught.
            plain = "'".join(map(folding.key, stem.split("'")))
            readings = [stem, plain, _STRETCHED.sub(r"\1", plain), _STRETCHED.sub(r"\1\1", plain)]
        return any(
            any(map(listed.match, readings)) and not any(each.match(stem) for each in exceptions)
            for kind, listed, exceptions in self._lists
            if kind == "slurs" or spelling not in self._allowed
        )
