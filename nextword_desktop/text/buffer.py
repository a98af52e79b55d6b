"""A document as lines and the exact line ends between them, which a Qt widget cannot keep."""

import re
from collections import Counter
from typing import NamedTuple, Self

NEWLINES = ("\n", "\r\n", "\r")
_RUN = 5000
_BREAKS = re.compile("\r\n?|[\u2029\ufdd0\ufdd1]")
_SURROGATES = re.compile("[\ud800-\udfff]")


class Place(NamedTuple):
    line: int
    column: int
    """In characters, not in Qt's UTF-16 units."""


class Span(NamedTuple):
    """Text cut at its line ends: there is one end fewer than there are pieces."""

    pieces: list[str]
    ends: list[str]

    @classmethod
    def of(cls, text: str, newline: str) -> Self:
        pieces = text.split("\n")
        return cls(pieces, [newline] * (len(pieces) - 1))

    def text(self) -> str:
        return "\n".join(self.pieces)

    def is_empty(self) -> bool:
        return self.pieces == [""]

    def end_from(self, start: Place) -> Place:
        if self.ends:
            return Place(start.line + len(self.ends), len(self.pieces[-1]))
        return Place(start.line, start.column + len(self.pieces[0]))


class Change(NamedTuple):
    start: Place
    removed: Span
    inserted: Span

    def reversed(self) -> Change:
        return Change(self.start, self.inserted, self.removed)


def as_inserted(text: str) -> str:
    """Text from outside, with line feeds for line ends and no half characters."""
    return _SURROGATES.sub("\ufffd", _BREAKS.sub("\n", text))


def _count_unbroken(lines: list[str]) -> int:
    return sum(
        any(line.find(" ", end - _RUN, end) < 0 for end in range(_RUN, len(line), _RUN))
        for line in lines
        if len(line) > _RUN
    )


class Buffer:
    def __init__(self, lines: list[str], ends: list[str], newline: str = "\n") -> None:
        """`newline` is for new lines, for as long as the text has none to go by."""
        self.lines = lines
        self.ends = ends
        self.fallback_newline = newline
        self.unbroken_lines = _count_unbroken(lines)
        """How many lines have thousands of characters in a row without a space."""
        self._end_counts = Counter(ends)

    @property
    def newline(self) -> str:
        """The line end that the text mostly has."""
        commonest = max(NEWLINES, key=self._end_counts.__getitem__)
        return commonest if self._end_counts[commonest] else self.fallback_newline

    @property
    def has_mixed_ends(self) -> bool:
        return sum(map(bool, self._end_counts.values())) > 1

    def end(self) -> Place:
        return Place(len(self.lines) - 1, len(self.lines[-1]))

    def clamp(self, place: Place) -> Place:
        line = max(0, min(place.line, len(self.lines) - 1))
        return Place(line, max(0, min(place.column, len(self.lines[line]))))

    def copy(self) -> Span:
        """All of the text, safe to hand to another thread."""
        return Span(self.lines.copy(), self.ends.copy())

    def between(self, start: Place, end: Place) -> Span:
        pieces = self.lines[start.line : end.line + 1]
        pieces[-1] = pieces[-1][: end.column]
        pieces[0] = pieces[0][start.column :]
        return Span(pieces, self.ends[start.line : end.line])

    def change(self, start: Place, end: Place, text: str) -> Change:
        """The change that puts `text` between two places."""
        return Change(start, self.between(start, end), Span.of(text, self.newline))

    def replace(self, start: Place, end: Place, inserted: Span) -> tuple[list[str], list[str]]:
        """Returns the whole lines that were there, and those that are there now."""
        old = self.lines[start.line : end.line + 1]
        new = inserted.pieces.copy()
        new[0] = old[0][: start.column] + new[0]
        new[-1] += old[-1][end.column :]
        self.lines[start.line : end.line + 1] = new
        self.unbroken_lines += _count_unbroken(new) - _count_unbroken(old)
        if inserted.ends or start.line != end.line:
            self.fallback_newline = self.newline
            self._end_counts.subtract(Counter(self.ends[start.line : end.line]))
            self._end_counts.update(inserted.ends)
            self.ends[start.line : end.line] = inserted.ends
        return old, new

    def apply(self, change: Change) -> tuple[list[str], list[str]]:
        return self.replace(change.start, change.removed.end_from(change.start), change.inserted)
