"""The words that no list can hold: compounds, and inflections of listed words."""

from collections.abc import Callable, Iterator

import regex

from nextword_desktop.text.profile import Profile

JOINT = "-"
"""A dictionary lists with this what can begin a compound, joining letters and all: "arbeits-"."""
_MOST_FIRST_PARTS = 3


class Compounds:
    def __init__(self, profile: Profile, is_listed: Callable[[str], object]) -> None:
        rules = (rule.rpartition(">") for rule in profile.inflections)
        self._rules = [(regex.compile(f"(?:{end})$"), new.split("|")) for end, _, new in rules]
        self._shortest, self._stop_words = profile.shortest_part, set(profile.stop_words)
        self._is_listed = is_listed

    def bases(self, spelling: str) -> set[str]:
        """The spelling is a word if one of these is, and has that one's case."""
        if not self._shortest:
            return set()
        bases = {spelling, *self._last_parts(spelling, _MOST_FIRST_PARTS)}
        for ending, replacements in self._rules:
            stems = [base[: found.start()] for base in bases if (found := ending.search(base))]
            bases.update(stem + each for stem in stems for each in replacements)
        return {base for base in bases if len(base) >= self._shortest} - self._stop_words

    def _last_parts(self, spelling: str, most: int) -> Iterator[str]:
        for cut in range(self._shortest, len(spelling) - self._shortest + 1) if most else ():
            if self._is_listed(spelling[:cut] + JOINT):
                yield spelling[cut:]
                yield from self._last_parts(spelling[cut:], most - 1)
