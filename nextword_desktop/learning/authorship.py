"""Which parts of a text the user has typed and not deleted, as opposed to opened or pasted."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict

from nextword_desktop.text.buffer import Change, Place
from nextword_desktop.text.gate import DOUBTFUL_CHUNKS, screen, withhold
from nextword_desktop.text.tokenizer import WITHHELD

# It cuts exactly where str.split does.
_CHUNK = re.compile(r"\S+")


class Authorship:
    def __init__(self) -> None:
        # Where typed stretches begin and end, in turn and in order.
        self._bounds: list[Place] = []

    def note(self, change: Change, *, typed: bool) -> None:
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

    def take(self, lines: list[str], still_typing: Place | None = None) -> list[str]:
        """Hand over the lines that were typed in, with all else in them withheld.

        A word that ends at `still_typing` may be unfinished, and is kept for next time.
        """
        stretches: defaultdict[int, list[range]] = defaultdict(list)
        for start, end in zip(self._bounds[::2], self._bounds[1::2], strict=True):
            for line in range(start.line, end.line + 1):
                first = start.column if line == start.line else 0
                stop = end.column if line == end.line else len(lines[line])
                stretches[line].append(range(first, stop))
        self.clear()

        taken = []
        for line, ranges in stretches.items():
            *_, screened = screen(lines[max(line - DOUBTFUL_CHUNKS, 0) : line + 1])
            chunks = []
            for chunk, passed in zip(_CHUNK.finditer(lines[line]), screened.split(), strict=True):
                typed = any(chunk.start() in each and chunk.end() - 1 in each for each in ranges)
                if typed and Place(line, chunk.end()) == still_typing and chunk[0][-1].isalpha():
                    self._bounds = [Place(line, chunk.start()), Place(line, chunk.end())]
                    typed = False
                chunks.append(passed if typed else withhold(passed))
            if not all(chunk.startswith(WITHHELD) for chunk in chunks):
                taken.append(" ".join(chunks))
        return taken
