"""Cuts what is to be checked out of a text, at a cost that its size and line lengths do not set."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nextword_desktop.spelling.request import Passage, passages
from nextword_desktop.text.buffer import Place
from nextword_desktop.text.gate import DOUBTFUL_CHUNKS

# A longer line is read in sections, each with a margin that gives its outer words their context.
_SECTION, _MARGIN = 4000, 200
_LINES_SEARCHED_FOR_FENCES = 2000
_SECTIONS_AT_ONCE = 200


class Excerpt(NamedTuple):
    passage: Passage
    start: Place
    columns: range
    """Of its line. A mark that begins elsewhere is left to another excerpt."""


def sections(line: int, first: int, last: int) -> list[Place]:
    """Where those begin that hold two columns of a line, and all between them."""
    return [Place(line, at) for at in range(first - first % _SECTION, last + 1, _SECTION)]


def batches(lines: Sequence[str], first: Place, last: int) -> Iterator[list[Place]]:
    """The sections from a place to the end of line `last`, a few at a time."""
    batch, size = [], 0
    for line in range(first.line, last + 1):
        for section in sections(line, first.column * (line == first.line), len(lines[line])):
            batch.append(section)
            size += len(lines[line]) - section.column
            if size >= _SECTION or len(batch) >= _SECTIONS_AT_ONCE:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def excerpts(lines: Sequence[str], wanted: Sequence[Place]) -> list[Excerpt]:
    """`wanted` are sections in order, of lines that follow one another."""
    texts = list(_lead_in(lines, wanted[0].line)) if wanted else []
    origins: dict[int, tuple[Place, int]] = {}
    for section in wanted:
        line, start = lines[section.line], max(section.column - _MARGIN, 0)
        origins[len(texts)] = section, start
        texts.append(line[start : section.column + _SECTION + _MARGIN])
        if len(line) > section.column + _SECTION + _MARGIN:
            texts.append(line[-_MARGIN:])  # It may announce a password in the next line.
    found = []
    for (number, column), passage in passages(texts):
        if number in origins:
            section, start = origins[number]
            start += column
            end = min(start + len(passage.text), section.column + _SECTION)
            if columns := range(max(start, section.column), end):
                found.append(Excerpt(passage, Place(section.line, start), columns))
    return found


def _lead_in(lines: Sequence[str], first: int) -> Iterable[str]:
    """What may open a block of code above line `first`, or announce a password in it."""
    near = max(first - DOUBTFUL_CHUNKS, 0)
    for line in lines[max(near - _LINES_SEARCHED_FOR_FENCES, 0) : near]:
        if len(line) < _MARGIN and ("```" in line or "~~~" in line):
            yield line
    for line in lines[near:first]:
        yield line[-_SECTION:]
