"""Moving whole lines in and out by one tab."""

import re

from nextword_desktop.text.buffer import Buffer, Change, Place, Span

_ONE_LEVEL = re.compile(r"^(?: {0,3}\t| {1,4})")


def indent(
    buffer: Buffer, anchor: Place, cursor: Place, *, outwards: bool
) -> tuple[Change, Place, Place]:
    """The change for the selected lines, and where the selection's two ends are after it."""
    start, end = sorted((anchor, cursor))
    # Nothing of a line is selected if the selection ends at its head.
    last = end.line - (end.column == 0 and end.line > start.line)
    head = Place(start.line, 0)
    old = buffer.between(head, Place(last, len(buffer.lines[last])))
    new = [_ONE_LEVEL.sub("", line) if outwards else line and f"\t{line}" for line in old.pieces]

    def moved(place: Place) -> Place:
        index = place.line - start.line
        growth = len(new[index]) - len(old.pieces[index]) if place.column else 0
        return Place(place.line, max(place.column + growth, 0))

    return Change(head, old, Span(new, old.ends)), moved(anchor), moved(cursor)
