"""A text widget that keeps an exact copy of its text in a `Buffer`, with its own undo history."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QMimeData, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import (
    QDropEvent,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QPaintEvent,
    QTextDocument,
    QTextOption,
)
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from nextword_desktop.storage.opening import LARGEST_FILE, LONGEST_LINE, MOST_LINES
from nextword_desktop.text.buffer import Buffer, Change, Place, Span, as_inserted
from nextword_desktop.text.changes import common_ends
from nextword_desktop.text.history import History
from nextword_desktop.text.indenting import indent
from nextword_desktop.text.words import next_start, previous_start
from nextword_desktop.ui.editor import hotkeys, qt_text

_LONG_LINE = 1000
_ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_Key, _Modifier = QKeySequence.StandardKey, Qt.KeyboardModifier
# What each key does with the way to the next word, and whether that leads forwards.
_WORD_KEYS = {
    _Key.DeleteStartOfWord: ("delete", False),
    _Key.DeleteEndOfWord: ("delete", True),
    _Key.SelectPreviousWord: ("select", False),
    _Key.SelectNextWord: ("select", True),
    _Key.MoveToPreviousWord: ("move", False),
    _Key.MoveToNextWord: ("move", True),
}


class Edited(NamedTuple):
    change: Change
    old_lines: list[str]
    new_lines: list[str]
    typed: bool
    """Made key by key or by accepting, and not by pasting, replacing, undo or redo."""


class TextArea(QPlainTextEdit):
    edited = Signal(object)
    """An `Edited` for each change, in order."""
    stepped = Signal()
    """After all the changes of one key, command, undo or redo."""
    replaced = Signal()
    """The whole text is another one, and its history is gone."""
    refused = Signal(str)
    copied = Signal(object, object)
    """With where the copy begins and ends."""

    def __init__(self) -> None:
        super().__init__()
        self._applying = False
        self._composed = False
        self._key: int | None = None
        self._document: QTextDocument | None = None
        self.show_text(qt_text.new_document(), Buffer([""], [], os.linesep))

    def show_text(self, document: QTextDocument, buffer: Buffer) -> None:
        """The two must hold the same text."""
        self.buffer = buffer
        self.history = History()
        self._long_lines = 0
        document.setParent(self)
        document.setDefaultFont(self.font())
        document.contentsChange.connect(self._on_contents_change)
        old, self._document = self._document, document
        self.setDocument(document)
        self._choose_wrapping()
        if old:
            old.deleteLater()
        self.replaced.emit()

    def let_go(self) -> None:
        """Free the text of a closed tab now, and not at the next full garbage collection."""
        self.blockSignals(True)
        self.show_text(qt_text.new_document(), Buffer([""], []))

    def place(self) -> Place:
        return self.place_of(self.textCursor().position())

    def selection(self) -> tuple[Place, Place]:
        cursor = self.textCursor()
        start = self.place_of(cursor.selectionStart())
        return start, self.place_of(cursor.selectionEnd()) if cursor.hasSelection() else start

    def select(self, anchor: Place, place: Place | None = None) -> None:
        """Move the cursor, and select from `anchor` if there are two places."""
        positions = [
            self.position_of(self.buffer.clamp(each)) for each in (anchor, place or anchor)
        ]
        self.setTextCursor(qt_text.selecting(self.document(), *positions))

    def position_of(self, place: Place) -> int:
        return qt_text.position_of(self.document(), self.buffer.lines, place)

    def edit(
        self, changes: list[Change], cursor: Place | None = None, *, typed: bool = False
    ) -> None:
        """Make changes as one undo step. The cursor goes to `cursor`, or after the last of them."""
        changes = [change for change in changes if change.removed != change.inserted]
        if changes and not self.isReadOnly():
            self.history.record(changes, self.place())
            self._apply(changes, cursor, typed=typed)
            self._keep_within_limits()
        elif cursor:
            self.select(cursor)

    def undo(self) -> None:
        if not self.isReadOnly() and (step := self.history.undo()):
            self._apply([change.reversed() for change in reversed(step.changes)], step.cursor)

    def redo(self) -> None:
        if not self.isReadOnly() and (step := self.history.redo()):
            self._apply(step.changes, None)
            self._keep_within_limits()

    def copy_all(self) -> None:
        QApplication.clipboard().setText(qt_text.shown("\n".join(self.buffer.lines)))
        self.copied.emit(Place(0, 0), self.buffer.end())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        modifiers = event.modifiers()
        if event.matches(_Key.Undo):
            self.undo()
        elif event.matches(_Key.Redo):
            self.redo()
        elif event.matches(_Key.Copy):
            self.copy()
        elif event.matches(_Key.Cut):
            self.cut()
        elif hotkeys.is_unbound_shortcut(event) and self.textCursor().hasSelection():
            event.ignore()
        elif hotkeys.is_back_tab(event):
            self._indent(outwards=True)
        elif event.key() == Qt.Key.Key_Tab and self.textCursor().hasSelection():
            self._indent(outwards=False)
        elif modifiers and (key := next(filter(event.matches, _WORD_KEYS), None)):
            self._go_by_word(*_WORD_KEYS[key])
        else:
            self._key = event.key()
            if self._key in _ENTER_KEYS:
                # With Shift, Qt would insert U+2028, which few programs show as a line end.
                event.setModifiers(modifiers & ~_Modifier.ShiftModifier)
            super().keyPressEvent(event)
            self._key = None
            self._keep_within_limits()

    def paintEvent(self, event: QPaintEvent) -> None:
        first, page = self.firstVisibleBlock().blockNumber(), self.viewport().size()
        shown = self.buffer.lines[first : first + page.height() // self.fontMetrics().height() + 2]
        for number in (number for number, line in enumerate(shown, first) if not line.isascii()):
            block = self.document().findBlockByNumber(number)
            if qt_text.is_right_to_left(block):
                self.blockBoundingRect(block)  # It lays the block out.
                is_wrapped = self.lineWrapMode() != self.LineWrapMode.NoWrap
                qt_text.align_right(block, page.width(), is_wrapped=is_wrapped)
        super().paintEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composed = True
        super().inputMethodEvent(event)
        self._composed = False
        self._keep_within_limits()

    def dropEvent(self, event: QDropEvent) -> None:
        super().dropEvent(event)
        self._keep_within_limits()

    def copy(self) -> None:
        self.copied.emit(*self.selection())
        super().copy()

    def cut(self) -> None:
        super().cut()
        self._keep_within_limits()

    def createMimeDataFromSelection(self) -> QMimeData:
        # Qt's own turns no-break spaces into plain ones.
        data = QMimeData()
        data.setText(qt_text.shown(self.buffer.between(*self.selection()).text()))
        return data

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        # The window opens dropped files.
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def insertFromMimeData(self, source: QMimeData) -> None:
        if self.isReadOnly() or not source.text():
            return
        text = as_inserted(source.text())
        cursor = self.textCursor()
        lines = text.split("\n")
        start, end = self.selection()
        lengths = list(map(len, lines))
        lengths[0] += start.column
        lengths[-1] += len(self.buffer.lines[end.line]) - end.column
        if max(lengths) > LONGEST_LINE:
            self.refused.emit(
                f"Not pasted: a line would have more than {LONGEST_LINE:,} characters."
            )
        elif (
            len(text) + self.document().characterCount() > LARGEST_FILE
            or len(lines) + self.blockCount() > MOST_LINES
        ):
            self.refused.emit("Not pasted: the text would be too large to open again.")
        else:
            self._key = None
            qt_text.insert(cursor, text)
            self.setTextCursor(cursor)
            self._choose_wrapping()

    def place_of(self, position: int) -> Place:
        return qt_text.place_of(self.document(), self.buffer.lines, position)

    def place_at(self, point: QPoint) -> Place:
        return self.place_of(self.cursorForPosition(point).position())

    def places_in(self, area: QRectF) -> tuple[Place, Place]:
        """The first and the last in the rows of a part of the page, whichever way they run."""
        sides, heights = (0, self.viewport().width()), (round(area.top()), round(area.bottom()) - 1)
        places = [self.place_at(QPoint(x, y)) for x in sides for y in heights]
        return min(places), max(places)

    def box_of(self, line: int) -> QRectF:
        """On the page. Qt lays out all the lines between it and the screen."""
        block = self.document().findBlockByNumber(line)
        return self.blockBoundingGeometry(block).translated(self.contentOffset())

    def columns_in_view(self) -> Iterator[tuple[int, int, int]]:
        """Each line on screen, with a first and a last column that include what is seen of it."""
        page, inset = QRectF(self.viewport().rect()), self.fontMetrics().height() / 3
        top, bottom = self.places_in(page)
        for number in range(top.line, bottom.line + 1):
            if (length := len(self.buffer.lines[number])) < _LONG_LINE:
                yield number, 0, length
            elif (box := self.box_of(number).adjusted(0, inset, 0, -inset)).intersects(page):
                first, last = self.places_in(box.intersected(page))
                yield number, first.column, last.column

    def _anchor(self) -> Place:
        return self.place_of(self.textCursor().anchor())

    def _indent(self, *, outwards: bool) -> None:
        change, anchor, cursor = indent(
            self.buffer, self._anchor(), self.place(), outwards=outwards
        )
        self.edit([change])
        self.select(anchor, cursor)

    def _go_by_word(self, action: str, forwards: bool) -> None:
        if action != "delete" and qt_text.is_right_to_left(self.textCursor().block()):
            forwards = not forwards  # Arrows point on the page.
        anchor, (number, column), lines = self._anchor(), self.place(), self.buffer.lines
        if forwards and column == len(lines[number]):
            target = min(Place(number + 1, 0), self.buffer.end())
        elif not forwards and number and not column:
            target = Place(number - 1, len(lines[number - 1]))
        else:
            target = Place(
                number, (next_start if forwards else previous_start)(lines[number], column)
            )
        if action == "delete":
            start, end = sorted((self.place(), target if anchor == self.place() else anchor))
            self.edit([self.buffer.change(start, end, "")], typed=True)
        else:
            self.select(anchor if action == "select" else target, target)

    def _choose_wrapping(self) -> None:
        """Qt's search for a place to break takes the square of a run's length: 1 s for 200,000."""
        modes, is_unbroken = QTextOption.WrapMode, self.buffer.unbroken_lines
        self.setWordWrapMode(
            modes.WrapAnywhere if is_unbroken else modes.WrapAtWordBoundaryOrAnywhere
        )

    def _apply(self, changes: list[Change], cursor: Place | None, *, typed: bool = False) -> None:
        self._applying = True
        try:
            for change in changes:
                if change.removed.pieces != change.inserted.pieces:
                    ends = change.start, change.removed.end_from(change.start)
                    replaced = qt_text.selecting(self.document(), *map(self.position_of, ends))
                    qt_text.insert(replaced, change.inserted.text())
                self._follow(change, typed=typed)
        finally:
            self._applying = False
        self._choose_wrapping()
        self.select(cursor or changes[-1].inserted.end_from(changes[-1].start))
        self.stepped.emit()

    def _on_contents_change(self, position: int, _removed: int, added: int) -> None:
        if self._applying:
            return
        change = self._change_made(position, added)
        if change.removed.pieces == change.inserted.pieces:
            return  # Text that an input method is still composing.
        forwards = self._key == Qt.Key.Key_Delete
        cursor = change.start if forwards else change.removed.end_from(change.start)
        self._follow(change, typed=self._key is not None or self._composed)
        # A key that is taken back must not take the keys before it along.
        if self._key is None or self._limit_passed():
            self.history.record([change], cursor)
        else:
            self.history.record_key(change, cursor)
        self.stepped.emit()

    def _follow(self, change: Change, *, typed: bool) -> None:
        old, new = self.buffer.apply(change)
        for lines, sign in ((old, -1), (new, 1)):
            self._long_lines += sign * sum(len(line) > LONGEST_LINE for line in lines)
        self.edited.emit(Edited(change, old, new, typed))

    def _limit_passed(self) -> str:
        if self._long_lines > 0:
            return f"a line would have more than {LONGEST_LINE:,} characters"
        if self.document().characterCount() > LARGEST_FILE + 1 or self.blockCount() > MOST_LINES:
            return "the text would be too large to open again"
        return ""

    def _keep_within_limits(self) -> None:
        """What could be saved but not opened again is taken back."""
        if problem := self._limit_passed():
            self.undo()
            self.refused.emit(f"The last change was undone: {problem}.")
        self._choose_wrapping()

    def _change_made(self, position: int, added: int) -> Change:
        """Qt says where new text is. The buffer, not yet changed, says what was there."""
        document, buffer = self.document(), self.buffer
        end = min(position + added, document.characterCount() - 1)
        start, last = self.place_of(position), document.findBlock(end)
        # What follows the new text in its line is what followed the old.
        old_last = last.blockNumber() - document.blockCount() + len(buffer.lines)
        line, following = buffer.lines[old_last], last.position() + last.length() - 1 - end
        old_end = Place(old_last, qt_text.column_at(line, qt_text.units_in(line) - following))
        removed = buffer.between(start, old_end)
        pieces = qt_text.selecting(document, position, end).selectedText().split("\u2029")

        # An input method reports its whole line, and a drag all that it crossed.
        if len(pieces) == len(removed.pieces) == 1 and pieces[0] and self._key is None:
            head, tail = common_ends(removed.pieces[0], pieces[0])
            old, new = (text[head : len(text) - tail] for text in (removed.pieces[0], pieces[0]))
            return Change(Place(start.line, start.column + head), Span([old], []), Span([new], []))
        ends = []
        if len(pieces) > 1:
            newline = buffer.newline
            known = dict(zip(removed.pieces, removed.ends, strict=False))
            ends = [known.get(piece, newline) for piece in pieces[:-1]]
        return Change(start, removed, Span(pieces, ends))
