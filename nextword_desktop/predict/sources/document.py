"""The words and phrases of the open document, kept in memory and in step with its edits."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator

import numpy as np

from nextword_desktop.predict.encoder import Reader
from nextword_desktop.predict.lexicon import Lexicon
from nextword_desktop.predict.sources.cache_model import CacheModel, CacheParameters
from nextword_desktop.predict.sources.ngram_table import LONGEST_CONTEXT, phrases_of
from nextword_desktop.text.changes import Narrower
from nextword_desktop.text.gate import DOUBTFUL_CHUNKS, screen, withheld_text

_PARAMETERS = CacheParameters(700.0, 0.7, ((20.0, 8.0), (6.0, 3.0), (3.0, 2.0)))
_TOKENS_AT_ONCE = 4000
_LINES_AT_ONCE = 200
_CHARACTERS_AT_ONCE = 20_000
_narrow = Narrower(DOUBTFUL_CHUNKS + LONGEST_CONTEXT + 1)


class Document:
    """Changes are only noted until `catch_up`, so that one and its reverse cost nothing."""

    def __init__(self, readers: Iterable[tuple[Lexicon, Reader]]) -> None:
        self._counters = [(reader, CacheModel(lexicon, _PARAMETERS)) for lexicon, reader in readers]
        self.usages = [usage for _, usage in self._counters]
        """One for each language, since each has its own ids."""
        self._pending: dict[str, int] = {}
        self._focus = ""
        self._changed = False

    def add(self, lines: str) -> None:
        """Count whole lines of text."""
        self._note(lines, 1)

    def remove(self, lines: str) -> None:
        """Stop counting lines that were added, in the same grouping or in any other."""
        self._note(lines, -1)

    def focus_on(self, lines: str) -> None:
        """Count these lines in place of those that were in focus before."""
        old, new = _narrow(self._focus, lines)
        self.remove(withheld_text(old))
        self.add(withheld_text(new))
        self._focus = lines

    def change_in_steps(self, old_lines: list[str], new_lines: list[str]) -> Iterator[bool]:
        """A small change is done at once; a large one stops often, so that others can have a turn.

        Both lists go on for DOUBTFUL_CHUNKS lines on each side of what changed, if there are any.
        """
        old = yield from _withheld_in_steps(old_lines)
        new = yield from _withheld_in_steps(new_lines)
        if old and new:
            # Replace All gives one long change, in which most lines stay as they were.
            before, after = Counter(old), Counter(new)
            old, new = list((before - after).elements()), list((after - before).elements())
        for by, lines in ((-1, old), (1, new)):
            is_few = len(lines) < _LINES_AT_ONCE and sum(map(len, lines)) < _CHARACTERS_AT_ONCE
            if is_few or len(lines) <= 2:
                for line in lines:
                    self._note(line, by)
            else:
                yield from self._count_in_steps(lines, by)

    def _count_in_steps(self, lines: list[str], by: int) -> Iterator[bool]:
        for reader, usage in self._counters:
            ids: list[int] = []
            for line in lines:
                ids += reader.ids(line)
                if len(ids) > _TOKENS_AT_ONCE:
                    yield True
                    self._count(usage, ids, 0, by)
                    ids = []
                yield True
            self._count(usage, ids, 0, by)

    def catch_up(self) -> bool:
        """Apply the noted changes, and say whether anything has changed since the last call."""
        if self._pending:
            noted, self._pending = self._pending.items(), {}
            old, new = (
                "\n".join(lines for lines, times in noted for _ in range(sign * times))
                for sign in (-1, 1)
            )
            self._replace(*_narrow(old, new))
        changed, self._changed = self._changed, False
        return changed

    def _note(self, lines: str, times: int) -> None:
        times += self._pending.pop(lines, 0)
        if times and lines:
            self._pending[lines] = times

    def _replace(self, old: str, new: str) -> None:
        for reader, usage in self._counters:
            old_ids, new_ids = reader.ids(old), reader.ids(new)
            same = 0
            for one, other in zip(old_ids, new_ids, strict=False):
                if one != other:
                    break
                same += 1
            self._count(usage, old_ids, same, -1)
            self._count(usage, new_ids, same, 1)

    def _count(self, usage: CacheModel, ids: list[int], first: int, by: int) -> None:
        if first < len(ids):
            self._changed = True
            usage.count(phrases_of(ids, first), np.full(len(ids) - first, by, np.float32))


def _withheld_in_steps(lines: list[str]) -> Generator[bool, None, list[str]]:
    withheld = []
    for line in screen(lines):
        withheld.append(line)
        if not len(withheld) % _LINES_AT_ONCE:
            yield True
    return withheld
