"""Text as its reader sees it, whichever of several codes a letter or a mark is written with."""

import unicodedata
from bisect import bisect_right

import regex

_LOOK_ALIKE = {"'": "‘’‚‛ʼ‹›", '"': "“”„‟«»", " ": "\u00a0\u2007\u2009\u202f", "-": "\u2010\u2011"}
_PLAIN = {mark: plain for plain in "'\"" for mark in _LOOK_ALIKE[plain]}
_ATTACHED = r"[\p{M}\p{NFC_QC=M}\p{NFC_QC=N}]"
_VARIABLE = regex.compile(rf"(?P<invisible>\p{{Cf}}+)|{_ATTACHED}+")
_VARIATION = regex.compile(r"\p{Variation_Selector}")
_NO_APPEARANCE = regex.compile(r"\p{M}|\p{Cf}+$")


def has_appearance(query: str) -> bool:
    """False for a lone accent or invisible character, which is sought as it is."""
    return not _NO_APPEARANCE.match(query)


def pattern_for(query: str) -> str:
    """Matches in `Composed` text. A plain mark finds all its kinds, and “ never finds ”."""
    parts = []
    for character in Composed(query).text:
        others = _LOOK_ALIKE.get(character) or _PLAIN.get(character)
        parts.append(f"[{character}{others}]" if others else regex.escape(character))
    # An accent that has no composed form goes with its letter.
    return "".join(parts) + r"\p{M}*+"


class Composed:
    """A text with its accents composed and its invisible characters left out."""

    def __init__(self, original: str) -> None:
        parts: list[str] = []
        # Where the offsets shift. What is left out at an offset sorts after what ends there.
        self._shifts_at, self._shifts = [(0, False)], [0]
        reached = 0
        for run in () if original.isascii() else _VARIABLE.finditer(original, concurrent=True):
            start, end = run.span()
            new = ""
            if not run["invisible"]:
                start = max(start - 1, reached)
                new = unicodedata.normalize("NFC", _VARIATION.sub("", original[start:end]))
            if new != original[start:end]:
                parts += [original[reached:start], new]
                new_end = start - self._shifts[-1] + len(new)
                self._shifts_at.append((new_end, not new))
                self._shifts.append(end - new_end)
                reached = end
        self.text = "".join([*parts, original[reached:]])

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Invisible characters at its two edges stay outside."""
        at, shifts = self._shifts_at, self._shifts
        if len(at) > 1:
            start += shifts[bisect_right(at, (start, True)) - 1]
            end += shifts[bisect_right(at, (end, False)) - 1]
        return start, end
