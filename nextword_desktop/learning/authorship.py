"""Which parts of a text the user has typed and not deleted, as opposed to opened or pasted."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from nextword_desktop.text.buffer import Change, Place, Span
from nextword_desktop.text.gate import DOUBTFUL_CHUNKS, screen, withhold
from nextword_desktop.text.tokenizer import WITHHELD

# It cuts exactly where str.split does.
_CHUNK = re.compile(r"\S+")
_PIECE = re.compile(r"\S+|\s")
_MOST_COMPARED = 200_000
_FIRST, _LAST = Place(0, 0), Place(sys.maxsize, 0)


class Authorship:
    def __init__(self) -> None:
        # Where typed stretches begin and end, in turn and in order.
        self._bounds: list[Place] = []

    def note(self, change: Change, *, typed: bool) -> None:
        is_replacement = not (typed or change.removed.is_empty() or change.inserted.is_empty())
        if is_replacement and self._has_typed(change) and _size(change) <= _MOST_COMPARED:
            # Replace All and its undo make one change of many matches and the text between them.
            for difference in _differences(change):
                self._note(difference, typed=False)
        else:
            self._note(change, typed=typed)

    def _has_typed(self, change: Change) -> bool:
        first = bisect_right(self._bounds, change.start)
        return bool(first % 2) or first < bisect_left(
            self._bounds, change.removed.end_from(change.start)
        )

    def _note(self, change: Change, *, typed: bool) -> None:
        bounds, start = self._bounds, change.start
        old_end, new_end = change.removed.end_from(start), change.inserted.end_from(start)
        first, last = bisect_left(bounds, start), bisect_right(bounds, old_end)
        inside_before, inside_after = bool(first % 2), bool(last % 2)
        if new_end == start:
            middle = [start] * (inside_before != inside_after)
        else:
            middle = [start] * (inside_before != typed) + [new_end] * (typed != inside_after)
        lines, columns = new_end.line - old_end.line, new_end.column - old_end.column
        # Without a new or lost line, only the rest of this one moves.
        stop = len(bounds) if lines else bisect_left(bounds, Place(old_end.line + 1, 0))
        bounds[first:stop] = middle + [
            Place(line + lines, column + columns * (line == old_end.line))
            for line, column in bounds[last:stop]
        ]

    def clear(self) -> None:
        self._bounds = []

    def take(
        self,
        lines: list[str],
        begin: Place = _FIRST,
        finish: Place = _LAST,
        *,
        still_typing: Place | None = None,
    ) -> list[str]:
        """Hand over the lines that were typed in between two places, with all else withheld.

        A word that ends at `still_typing` may be unfinished, and is kept for next time.
        """
        if begin == finish:
            return []
        first, last = bisect_left(self._bounds, begin), bisect_right(self._bounds, finish)
        opened, unclosed = [begin] * (first % 2), [finish] * (last % 2)
        bounds = [*opened, *self._bounds[first:last], *unclosed]
        self._bounds[first:last] = opened + unclosed
        stretches: defaultdict[int, list[range]] = defaultdict(list)
        for start, end in zip(bounds[::2], bounds[1::2], strict=True):
            for line in range(start.line, end.line + 1):
                column = start.column if line == start.line else 0
                stop = end.column if line == end.line else len(lines[line])
                stretches[line].append(range(column, stop))

        taken = []
        for line, ranges in stretches.items():
            *_, screened = screen(lines[max(line - DOUBTFUL_CHUNKS, 0) : line + 1])
            chunks = []
            for chunk, passed in zip(_CHUNK.finditer(lines[line]), screened.split(), strict=True):
                typed = any(chunk.start() in each and chunk.end() - 1 in each for each in ranges)
                if typed and Place(line, chunk.end()) == still_typing and chunk[0][-1].isalpha():
                    word = Span.of(chunk[0], "")
                    self._note(Change(Place(line, chunk.start()), word, word), typed=True)
                    typed = False
                chunks.append(passed if typed else withhold(passed))
            if not all(chunk.startswith(WITHHELD) for chunk in chunks):
                taken.append(" ".join(chunks))
        return taken


def _size(change: Change) -> int:
    return sum(map(len, change.removed.pieces)) + sum(map(len, change.inserted.pieces))


def _differences(change: Change) -> Iterator[Change]:
    """The same change in small steps, which leave the words that stay alone."""
    from rapidfuzz.distance import Levenshtein  # Seldom needed.

    old, new = _PIECE.findall(change.removed.text()), _PIECE.findall(change.inserted.text())
    place = change.start
    for step in Levenshtein.opcodes(old, new):
        removed = Span.of("".join(old[step.src_start : step.src_end]), "\n")
        inserted = Span.of("".join(new[step.dest_start : step.dest_end]), "\n")
        if step.tag != "equal":
            yield Change(place, removed, inserted)
        place = inserted.end_from(place)
