"""Whether this writer takes a suggestion as soon as it is there, or types on."""

from collections.abc import Iterable

from nextword_desktop.text import folding

_RATE = 0.1
_LEAST = 0.02


class Habit:
    """For one who takes them, a word that was typed past is not the word, however likely."""

    def __init__(self) -> None:
        self._types_on = 0.5
        self._offered_at: dict[str, int] = {}
        self._letters = 0

    def note(self, typed: str, offered: Iterable[str]) -> None:
        self._letters = len(typed)
        for word in offered:
            spelling = folding.spelling(word)
            self._offered_at[spelling] = min(self._offered_at.get(spelling, len(typed)), len(typed))

    def end_word(self, word: str) -> None:
        """`word` is empty if the cursor has only gone elsewhere."""
        offered_at = self._offered_at.get(folding.spelling(word))
        if offered_at is not None and offered_at < len(word) - 1:
            self._types_on += _RATE * ((self._letters > offered_at) - self._types_on)
        self._offered_at = {}

    def weigh(self, word: str, typed: str, probability: float) -> float:
        """The probability of `word`, given also what was offered and not taken."""
        if self._offered_at.get(folding.spelling(word), len(typed)) >= len(typed):
            return probability
        kept = probability * max(self._types_on, _LEAST)
        return kept / (kept + 1 - probability)
