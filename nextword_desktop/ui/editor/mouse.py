"""Selecting words and dragging text with the mouse."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QClipboard, QDrag, QDragLeaveEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from nextword_desktop.text.buffer import Change, Place, Span
from nextword_desktop.text.words import word_at
from nextword_desktop.ui.editor.text_area import TextArea

_LEFT = Qt.MouseButton.LeftButton
_COPY, _MOVE = Qt.DropAction.CopyAction, Qt.DropAction.MoveAction


class MouseTextArea(TextArea):
    """A drag moves text within this text, and only ever copies it into or out of it."""

    _drag_start: QPoint | None = None
    _clicked_word: tuple[Place, Place] | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        before = self.selection()
        super().mousePressEvent(event)
        # Qt leaves the selection alone if the press is inside it, and might begin a drag.
        is_inside = before == self.selection() and before[0] != before[1]
        extends = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        self._drag_start = event.position().toPoint() if is_inside and not extends else None
        self._clicked_word = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        super().mouseDoubleClickEvent(event)  # It makes a third click select the line.
        if event.button() == _LEFT:
            self._drag_start, self._clicked_word = None, self._word_under(event)
            self._select_words(*self._clicked_word)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_held = event.buttons() & _LEFT
        if is_held and self._drag_start is not None:
            distance = (event.position().toPoint() - self._drag_start).manhattanLength()
            if distance > QApplication.startDragDistance():
                self._drag()
            return
        super().mouseMoveEvent(event)
        if is_held and self._clicked_word:
            (start, end), (first, last) = self._clicked_word, self._word_under(event)
            self._select_words(*((end, first) if first < start else (start, last)))

    def dropEvent(self, event: QDropEvent) -> None:
        if event.source() is self.viewport() and event.dropAction() == _MOVE:
            self.dragLeaveEvent(QDragLeaveEvent())  # It takes the drop's cursor away.
            self._move_selection(self._place_under(event))
        else:
            super().dropEvent(event)
        # After a move, the source would delete its text, even if it was refused here.
        event.setDropAction(_COPY)
        event.accept()

    def _drag(self) -> None:
        """Qt's own deletes the selection when it is dropped anywhere else."""
        drag = QDrag(self.viewport())
        drag.setMimeData(self.createMimeDataFromSelection())
        drag.exec(_COPY | _MOVE, _MOVE)

    def _move_selection(self, target: Place) -> None:
        start, end = self.selection()
        if start <= target <= end:
            return
        moved, nothing = self.buffer.between(start, end), Span([""], [])
        if target > end:  # Its place once the selection has been taken out.
            target = self.buffer.between(end, target).end_from(start)
        self.edit([Change(start, moved, nothing), Change(target, nothing, moved)])
        self.select(target, moved.end_from(target))

    def _select_words(self, anchor: Place, place: Place) -> None:
        self.select(anchor, place)
        clipboard = QApplication.clipboard()
        if clipboard.supportsSelection():
            clipboard.setMimeData(self.createMimeDataFromSelection(), QClipboard.Mode.Selection)

    def _word_under(self, event: QMouseEvent) -> tuple[Place, Place]:
        line, column = self._place_under(event)
        start, end = word_at(self.buffer.lines[line], column)
        return Place(line, start), Place(line, end)

    def _place_under(self, event: QMouseEvent | QDropEvent) -> Place:
        return self.place_at(event.position().toPoint())
