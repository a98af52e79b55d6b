"""A spelling mark at its place in a text, and how it follows edits."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nextword_desktop.engine.excerpts import Excerpt
from nextword_desktop.spelling.request import Mark
from nextword_desktop.text.buffer import Change, Place


class PlacedMark(NamedTuple):
    start: Place
    written: str
    suggestions: tuple[str, ...]
    is_word: bool

    @property
    def end(self) -> Place:
        return Place(self.start.line, self.start.column + len(self.written))

    def holds(self, first: Place, last: Place) -> bool:
        return self.start <= first and last <= self.end

    def overlaps(self, first: Place, last: Place) -> bool:
        return self.start < last and first < self.end

    def stands_in(self, lines: Sequence[str]) -> bool:
        """Whether its word is still at its place, and has not grown at either end."""
        (number, start), end = self.start, self.end.column
        line = lines[number] if number < len(lines) else ""
        beside = line[max(start - 1, 0) : start] + line[end : end + 1]
        return line[start:end] == self.written and not any(map(str.isalnum, beside))


def placed(marks: Iterable[Mark], excerpt: Excerpt) -> Iterator[PlacedMark]:
    line, column = excerpt.start
    for start, end, suggestions, is_word in marks:
        if column + start in excerpt.columns:
            written = excerpt.passage.text[start:end]
            yield PlacedMark(Place(line, column + start), written, suggestions, is_word)


def moved(
    marks: Iterable[PlacedMark], change: Change, lines: Sequence[str]
) -> Iterator[PlacedMark]:
    """Those that outlast a change, at their new places. `lines` have been changed already."""
    old, new = change.removed.end_from(change.start), change.inserted.end_from(change.start)
    for mark in marks:
        line, column = mark.start
        if mark.start >= old and (line == old.line or new.line != old.line):
            column += (new.column - old.column) * (line == old.line)
            line += new.line - old.line
            mark = mark._replace(start=Place(line, column))
        elif line <= old.line and mark.overlaps(change.start, old):
            continue
        if line not in (change.start.line, new.line) or mark.stands_in(lines):
            yield mark
