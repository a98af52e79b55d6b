"""A text widget that keeps an exact copy of its text in a `Buffer`, with its own undo history."""

import os
from typing import NamedTuple

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QDropEvent, QInputMethodEvent, QKeyEvent, QKeySequence, QTextDocument
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from nextword_desktop.storage.opening import LARGEST_FILE, LONGEST_LINE, MOST_LINES
from nextword_desktop.text.buffer import Buffer, Change, Place, Span, as_inserted
from nextword_desktop.text.changes import common_ends
from nextword_desktop.text.history import History
from nextword_desktop.ui.editor import qt_text

_ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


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
    copied = Signal()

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
        QApplication.clipboard().setText("\n".join(self.buffer.lines))
        self.copied.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Undo):
            self.undo()
        elif event.matches(QKeySequence.StandardKey.Redo):
            self.redo()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.Cut):
            self.cut()
        else:
            self._key = event.key()
            if self._key in _ENTER_KEYS:
                # With Shift, Qt would insert U+2028, which few programs show as a line end.
                event.setModifiers(event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier)
            super().keyPressEvent(event)
            self._key = None
            self._keep_within_limits()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composed = True
        super().inputMethodEvent(event)
        self._composed = False
        self._keep_within_limits()

    def dropEvent(self, event: QDropEvent) -> None:
        super().dropEvent(event)
        self._keep_within_limits()

    def copy(self) -> None:
        self._announce_copy()
        super().copy()

    def cut(self) -> None:
        self._announce_copy()
        super().cut()
        self._keep_within_limits()

    def _announce_copy(self) -> None:
        if self.textCursor().hasSelection():
            self.copied.emit()

    def createMimeDataFromSelection(self) -> QMimeData:
        # Qt's own turns no-break spaces into plain ones.
        data = QMimeData()
        data.setText(self.buffer.between(*self.selection()).text())
        return data

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        # The window opens dropped files.
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def insertFromMimeData(self, source: QMimeData) -> None:
        if self.isReadOnly() or not source.hasText():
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

    def place_of(self, position: int) -> Place:
        return qt_text.place_of(self.document(), self.buffer.lines, position)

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
        if self._key is None:
            self.history.record([change], cursor)
        else:
            self.history.record_key(change, cursor)
        self._follow(change, typed=self._key is not None or self._composed)
        self.stepped.emit()

    def _follow(self, change: Change, *, typed: bool) -> None:
        old, new = self.buffer.apply(change)
        for lines, sign in ((old, -1), (new, 1)):
            self._long_lines += sign * sum(len(line) > LONGEST_LINE for line in lines)
        self.edited.emit(Edited(change, old, new, typed))

    def _keep_within_limits(self) -> None:
        """What could be saved but not opened again is taken back."""
        if self._long_lines > 0:
            problem = f"a line would have more than {LONGEST_LINE:,} characters"
        elif self.document().characterCount() > LARGEST_FILE + 1 or self.blockCount() > MOST_LINES:
            problem = "the text would be too large to open again"
        else:
            return
        self.undo()
        self.refused.emit(f"The last change was undone: {problem}.")

    def _change_made(self, position: int, added: int) -> Change:
        """Qt says where new text is. The buffer, not yet changed, says what was there."""
        document, buffer = self.document(), self.buffer
        end = min(position + added, document.characterCount() - 1)
        first, last = document.findBlock(position), document.findBlock(end)
        last_text = last.text()
        start_column = qt_text.column_at(first.text(), position - first.position())
        end_column = qt_text.column_at(last_text, end - last.position())

        start = Place(first.blockNumber(), start_column)
        old_last = last.blockNumber() - document.blockCount() + len(buffer.lines)
        old_end = Place(old_last, len(buffer.lines[old_last]) - len(last_text) + end_column)
        removed = buffer.between(start, old_end)
        if first == last:
            pieces = [last_text[start_column:end_column]]
        else:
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
