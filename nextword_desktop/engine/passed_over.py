"""The words that were offered and typed past, and how often the right one is among them."""

from collections.abc import Iterable

from nextword_desktop.text import folding

_RATE = 0.1
_LEAST = 0.02


class PassedOver:
    def __init__(self) -> None:
        self.rate = 1.0
        """How often this writer types on although the word is on offer."""
        self._offered_at: dict[str, int] = {}
        self._letters = 0

    def spellings(self, prefix: str) -> frozenset[str]:
        return frozenset(word for word, at in self._offered_at.items() if at < len(prefix))

    def note(self, prefix: str, offered: Iterable[str]) -> None:
        letters = self._letters = len(prefix)
        for spelling in map(folding.spelling, offered):
            self._offered_at[spelling] = min(self._offered_at.get(spelling, letters), letters)

    def end_word(self, word: str) -> None:
        """`word` is empty if the cursor has only gone elsewhere."""
        offered_at = self._offered_at.get(folding.spelling(word))
        if offered_at is not None and offered_at < len(word) - 1:
            self.rate = max(self.rate + _RATE * ((self._letters > offered_at) - self.rate), _LEAST)
        self._offered_at = {}
