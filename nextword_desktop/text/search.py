"""Find and replace. Every line end reads as one line feed, and keeps its kind when replacing."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, repeat

import regex

from nextword_desktop.errors import NextwordError
from nextword_desktop.text.appearance import Composed, has_appearance, pattern_for
from nextword_desktop.text.buffer import Change, Place, Span, as_inserted

MOST_SECONDS = 20.0
# Replacements closer than this become one change, which a text widget applies far faster.
_NEAR = 2000
_LONGEST_CHANGE = 50_000

_Replacement = tuple[int, int, str]


@dataclass(frozen=True)
class Query:
    text: str
    match_case: bool = False
    whole_word: bool = False
    is_pattern: bool = False

    @property
    def is_exact(self) -> bool:
        """Otherwise it finds whatever looks the same."""
        return self.is_pattern or not has_appearance(self.text)

    def compile(self) -> regex.Pattern[str]:
        escape = regex.escape if self.is_exact else pattern_for
        source = self.text if self.is_pattern else escape(self.text)
        if self.whole_word:
            source = rf"(?<!\w|\w['’])(?:{source})(?!\w|['’](?!s\b)\w)"
        flags = regex.MULTILINE | (0 if self.match_case else regex.IGNORECASE)
        try:
            return regex.compile(source, flags)
        except (regex.error, RecursionError, OverflowError) as error:
            cause = getattr(error, "msg", "too complex")
            raise NextwordError(f"Not a valid expression: {cause}") from error


class Matches:
    """Every match of a query in one state of a text."""

    def __init__(self, span: Span, query: Query) -> None:
        self._span = span
        self._query = query
        self._pattern = query.compile()
        self._text = span.text()
        self._composed = Composed("" if query.is_exact else self._text)
        self._line_starts = array(
            "q", accumulate((len(line) + 1 for line in span.pieces), initial=0)
        )
        self._starts, self._ends = array("q"), array("q")
        for match in self._scan():
            start, end = self._composed.original_span(*match.span())
            self._starts.append(start)
            self._ends.append(end)

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: int) -> tuple[Place, Place]:
        return self._place(self._starts[index]), self._place(self._ends[index])

    def first_from(self, place: Place) -> int:
        """The index of the first match that starts at or after `place`; past the last if none."""
        return bisect_left(self._starts, self._line_starts[place.line] + place.column)

    def index_of(self, start: Place, end: Place) -> int | None:
        first = self.first_from(start)
        # An empty match and a longer one can start at the same place.
        nearby = range(first, min(first + 2, len(self)))
        return next((index for index in nearby if self[index] == (start, end)), None)

    def replacing(self, replacement: str, newline: str, only: int | None = None) -> list[Change]:
        """The changes that replace every match or only one, the last in the text first."""
        changes = []
        group: list[_Replacement] = []
        for start, end, new in self._replacements(replacement, only):
            if group and (start - group[-1][1] > _NEAR or start - group[0][0] > _LONGEST_CHANGE):
                changes.append(self._change(group, newline))
                group = []
            group.append((start, end, new))
        if group:
            changes.append(self._change(group, newline))
        return [change for change in reversed(changes) if change.removed != change.inserted]

    def _replacements(self, replacement: str, only: int | None) -> Iterator[_Replacement]:
        if not self._query.is_pattern:
            chosen = slice(None) if only is None else slice(only, only + 1)
            yield from zip(
                self._starts[chosen], self._ends[chosen], repeat(as_inserted(replacement))
            )
            return
        for match in self._scan(0 if only is None else self._starts[only]):
            if only is None or match.end() == self._ends[only]:
                yield *match.span(), _expand(match, replacement)
                if only is not None:
                    return

    def _scan(self, start: int = 0) -> Iterator[regex.Match[str]]:
        # Giving up the interpreter for each of a million plain matches costs more than it saves.
        concurrent = self._query.is_pattern
        try:
            yield from self._pattern.finditer(
                self._text if self._query.is_exact else self._composed.text,
                start,
                concurrent=concurrent,
                timeout=MOST_SECONDS if concurrent else None,
            )
        except TimeoutError as error:
            raise NextwordError("This expression takes too long to search for") from error

    def _change(self, group: list[_Replacement], newline: str) -> Change:
        first, last = group[0][0], group[-1][1]
        parts, ends = [], []
        reached = first
        for start, end, new in group:
            kept = self._text[reached:start]
            if "\n" in kept:
                ends += self._ends_between(reached, start)
            ends += [newline] * new.count("\n")
            parts += [kept, new]
            reached = end
        removed = Span(self._text[first:last].split("\n"), self._ends_between(first, last))
        return Change(self._place(first), removed, Span("".join(parts).split("\n"), ends))

    def _ends_between(self, start: int, end: int) -> list[str]:
        return self._span.ends[self._place(start).line : self._place(end).line]

    def _place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset) - 1
        return Place(line, offset - self._line_starts[line])


def _expand(match: regex.Match[str], replacement: str) -> str:
    try:
        new = match.expand(replacement)
    except (regex.error, IndexError) as error:
        raise NextwordError(f"Not a valid replacement: {error}") from error
    return new if new.isascii() and "\r" not in new else as_inserted(new)
