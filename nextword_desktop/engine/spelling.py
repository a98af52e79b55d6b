"""One writer's spelling: the marks on screen, what is still to check, and the next mark."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from nextword_desktop.engine.excerpts import Excerpt, batches, excerpts
from nextword_desktop.engine.marks import PlacedMark, moved, placed
from nextword_desktop.engine.neural_thread import Post
from nextword_desktop.engine.worker import CheckJob, MarksReply
from nextword_desktop.predict.request import Options
from nextword_desktop.spelling.request import Mark, Passage
from nextword_desktop.text import folding
from nextword_desktop.text.buffer import Change, Place
from nextword_desktop.text.cursor import Cursor
from nextword_desktop.text.tokenizer import LONGEST_CHUNK

_MOST_RESULTS = 500
_TOP = Place(0, 0)


class _Result(NamedTuple):
    marks: list[Mark]
    is_final: bool


class Spelling:
    """For the text in view. Use it from one thread, on which `check` replies only later."""

    def __init__(
        self,
        check: Callable[[CheckJob, MarksReply], object],
        post: Post,
        changed: Callable[[], object],
    ) -> None:
        """`changed` is called when a reply may have changed `marks` or `current`."""
        self._check, self._post, self._changed = check, post, changed
        self.options = Options()
        self._ignored: frozenset[str] = frozenset()
        self._results: dict[Passage, _Result] = {}
        self._asked: set[Passage] = set()
        self._epoch = 0
        self.follow(0, [""])

    def follow(self, text: int, lines: Sequence[str]) -> None:
        """`lines` are the text itself, so they change with it."""
        self._text, self._lines = text, lines
        self.current: PlacedMark | None = None
        """The mark that the cursor was put in."""
        self._marks: list[PlacedMark] = []
        self._in_view: list[Excerpt] | None = None
        self._selection = _TOP, _TOP
        self._typed: tuple[Place, Place] | None = None
        self._corrected: PlacedMark | None = None
        self._search: Generator[None] | None = None
        self._was_edited = False
        self.outdate()

    @property
    def marks(self) -> list[PlacedMark]:
        """In order, and without the word being typed."""
        typed = self._typed
        return [mark for mark in self._marks if not (typed and mark.overlaps(*typed))]

    @property
    def is_searching(self) -> bool:
        return self._search is not None

    @property
    def is_done(self) -> bool:
        return self._in_view is not None and not (self._asked or self._search)

    def outdate(self) -> None:
        """All is to be checked again. The marks stay until their new ones come."""
        self._epoch += 1
        self._results, self._in_view = {}, None
        self._ask([])

    def view(self, sections: Sequence[Place]) -> None:
        """Check what is on screen, beginning at the cursor."""
        self._in_view = excerpts(self._lines, sections)
        if self._was_edited:
            # A name is accepted once the text repeats it, in whichever line.
            self._was_edited = False
            self._forget(_has_marked_name)
        self._make_room(self._in_view)
        self._lay_out()
        if self._search:
            self._go_on_searching()
        else:
            line = self._selection[1].line
            nearest = sorted(self._in_view, key=lambda each: abs(each.start.line - line))
            self._ask(each.passage for each in nearest if not self._is_final(each.passage))

    def note_change(self, change: Change) -> None:
        self._marks = list(moved(self._marks, change, self._lines))
        self.current = self._in_view = self._search = None
        self._was_edited = True
        self._ask([])  # A check that went on between the keys would slow each of them.

    def note_step(self, cursor: Place) -> None:
        """After the changes of a key or a command, the word at the cursor is being typed."""
        corrected, self._corrected = self._corrected, None
        self._selection = cursor, cursor
        if corrected and corrected.holds(cursor, cursor) and corrected.stands_in(self._lines):
            self._enter(corrected)  # It was undone, most likely to choose another.
            return
        (number, column), line = cursor, self._lines[cursor.line]
        word = Cursor.at(
            line[max(column - LONGEST_CHUNK, 0) : column], line[column : column + LONGEST_CHUNK]
        )
        start, end = column - len(word.prefix), column + len(word.tail)
        self._typed = Place(number, start), Place(number, end)

    def note_correction(self, mark: PlacedMark) -> None:
        self._corrected = mark

    def select(self, first: Place, last: Place) -> bool:
        """Returns whether the cursor has moved."""
        if (first, last) == self._selection:
            return False
        self._selection = first, last
        if self._typed and not self._typed[0] <= first == last <= self._typed[1]:
            self._typed, self._was_edited = None, True
        self._choose_current(keep=True)
        return True

    def ignore(self, written: str) -> None:
        self._ignored |= {folding.stem(written)}
        self.unmark(written)

    def unmark(self, written: str) -> None:
        """Until its passages are checked again."""
        stem = folding.stem(written)
        for passage, (marks, _) in self._results.items():
            marks[:] = [each for each in marks if folding.stem(_written(passage, each)) != stem]
        self._marks = [mark for mark in self._marks if folding.stem(mark.written) != stem]
        self._choose_current(keep=True)

    def find_next(self, found: Callable[[PlacedMark | None], object]) -> None:
        """From the cursor on, and then from the top. An edit gives the search up."""
        line, column = self.current.end if self.current else self._selection[1]
        self._search = self._find(Place(line, column + bool(self.current)), found)
        self._go_on_searching()

    def stop_searching(self) -> None:
        self._search = None

    def _find(self, cursor: Place, found: Callable[[PlacedMark | None], object]) -> Generator[None]:
        lines = self._lines
        mark = yield from self._first_mark(cursor, len(lines) - 1)
        mark = mark or (yield from self._first_mark(_TOP, cursor.line))
        self._search = None
        if mark:
            self._enter(mark)
        found(mark)

    def _first_mark(self, first: Place, last: int) -> Generator[None, None, PlacedMark | None]:
        """It yields to wait for a reply, and after each batch."""
        for batch in batches(self._lines, first, last):
            ahead = excerpts(self._lines, batch)
            self._make_room(ahead)
            while ahead:
                passage = ahead[0].passage
                mark = next((each for each in self._found(ahead[0]) if each.end >= first), None)
                if passage not in self._results:
                    if passage not in self._asked:
                        self._ask(e.passage for e in ahead if e.passage not in self._results)
                    yield
                elif not mark:
                    del ahead[0]
                elif mark.is_word and not self._is_final(passage):
                    self._ask([passage])
                    yield
                else:
                    return mark
            self._post(self._go_on_searching)
            yield
        return None

    def _go_on_searching(self) -> None:
        if self._search:
            next(self._search, None)

    def _enter(self, mark: PlacedMark) -> None:
        others = [each for each in self._marks if not each.overlaps(mark.start, mark.end)]
        self._marks, self._typed, self.current = sorted([*others, mark]), None, mark

    def _ask(self, wanted: Iterable[Passage]) -> None:
        passages = list(dict.fromkeys(wanted))
        if set(passages) != self._asked:
            self._asked = set(passages)
            options = replace(self.options, ignored_words=self._ignored)
            self._check(CheckJob(passages, options, self._text), partial(self._take, self._epoch))

    def _take(self, epoch: int, passage: Passage, marks: list[Mark], is_final: bool) -> None:
        if epoch != self._epoch:
            return
        if is_final:
            self._asked.discard(passage)
        if not self._is_final(passage):
            is_second = passage in self._results
            self._results[passage] = _Result(marks, is_final)
            if any(each.passage == passage for each in self._in_view or ()):
                # The finger may be on its way to a correction, so the neural model moves none.
                self._lay_out(passage if not is_second else None)
                self._changed()
        self._go_on_searching()

    def _lay_out(self, renewed: Passage | None = None) -> None:
        marks, cursor, keep = [], self._selection[0], True
        for excerpt in self._in_view or ():
            line, columns = excerpt.start.line, excerpt.columns
            new = self._found(excerpt)
            if not self._is_final(excerpt.passage):
                old = [e for e in self._marks if e.start.line == line and e.start.column in columns]
                new = _meanwhile(old, new) if excerpt.passage in self._results else old
            marks += new
            keep = keep and not (excerpt.passage == renewed and line == cursor.line)
        self._marks = sorted(marks)
        self._choose_current(keep=keep)

    def _choose_current(self, *, keep: bool) -> None:
        marks = () if self._typed else self._marks
        old, new = self.current, next((e for e in marks if e.holds(*self._selection)), None)
        if not (keep and old and new and (old.start, old.written) == (new.start, new.written)):
            self.current = new

    def _found(self, excerpt: Excerpt) -> list[PlacedMark]:
        """The checker ignores single words only, and a mark can be on two."""
        result = self._results.get(excerpt.passage)
        marks = placed(result.marks if result else (), excerpt)
        return [mark for mark in marks if folding.stem(mark.written) not in self._ignored]

    def _is_final(self, passage: Passage) -> bool:
        return passage in self._results and self._results[passage].is_final

    def _make_room(self, needed: Iterable[Excerpt]) -> None:
        if len(self._results) > _MOST_RESULTS:
            kept = {each.passage for each in needed}
            self._forget(lambda passage, _: passage not in kept)

    def _forget(self, is_unwanted: Callable[[Passage, list[Mark]], bool]) -> None:
        self._results = {
            passage: result
            for passage, result in self._results.items()
            if not is_unwanted(passage, result.marks)
        }


def _meanwhile(old: list[PlacedMark], new: list[PlacedMark]) -> list[PlacedMark]:
    """Until the neural model has read them, real words stay as they were, or they would flicker."""
    sure = [mark for mark in new if not mark.is_word]
    return sure + [
        mark
        for mark in old
        if mark.is_word and not any(each.overlaps(mark.start, mark.end) for each in sure)
    ]


def _written(passage: Passage, mark: Mark) -> str:
    return passage.text[mark.start : mark.end]


def _has_marked_name(passage: Passage, marks: list[Mark]) -> bool:
    return any(not (mark.is_word or _written(passage, mark).islower()) for mark in marks)
