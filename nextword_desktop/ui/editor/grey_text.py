"""A phrase shown after the cursor. It lies over the page, and is no part of the document."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QObject, QRect, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QPlainTextEdit, QWidget


class _Word(QAbstractButton):
    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def paintEvent(self, event: QPaintEvent) -> None:
        """It only takes clicks. `Decorations` paints its text."""


class GreyText(QObject):
    chosen = Signal(int)
    """So many of its words."""

    def __init__(self, editor: QPlainTextEdit) -> None:
        super().__init__(editor)
        self._editor = editor
        self.buttons: list[_Word] = []
        self.words: tuple[str, ...] = ()
        """On show. The first is the whole of the word being typed, unless that is finished."""
        self.text = ""
        """What is on show, with the spaces that wrapping leaves out."""

    def show(self, words: Sequence[str], typed: str) -> None:
        """As many of `words` as cover nothing. `typed` is what the text has of the first."""
        self.clear()
        labels = [words[0][len(typed) :], *(f" {word}" for word in words[1:])]
        shown = slice(0 if labels[0] else 1, None)
        places = list(self._places(labels[shown]))
        while len(self.buttons) < len(places):
            button = _Word(self._editor.viewport())
            self.buttons.append(button)
            button.clicked.connect(partial(self._choose, len(self.buttons)))
        for button, word, (label, place) in zip(self.buttons, words[shown], places, strict=False):
            button.setText(label)
            button.setAccessibleName(f"Phrase up to {word}")
            button.setGeometry(place)
            button.show()
        self.words = tuple(words[shown][: len(places)])
        self.text = "".join(labels[shown][: len(places)])

    def clear(self) -> None:
        if self.words:
            self.words, self.text = (), ""
            for button in self.buttons:
                button.hide()

    def _places(self, labels: list[str]) -> Iterator[tuple[str, QRect]]:
        editor = self._editor
        cursor, metrics, page = editor.cursorRect(), editor.fontMetrics(), editor.viewport().rect()
        block, margin = editor.textCursor().block(), round(editor.document().documentMargin())
        if block.textDirection() == Qt.LayoutDirection.RightToLeft:
            return
        may_wrap = not block.next().text() and editor.lineWrapMode() != editor.LineWrapMode.NoWrap
        left, top = cursor.left(), cursor.top()
        for label in labels:
            if left + metrics.horizontalAdvance(label) > page.width() - margin and may_wrap:
                left, top, label, may_wrap = margin, top + cursor.height(), label.lstrip(), False
            place = QRect(left, top, metrics.horizontalAdvance(label), cursor.height())
            if not page.contains(place):
                return
            yield label, place
            left += place.width()

    def _choose(self, count: int, _checked: bool = False) -> None:
        self.chosen.emit(count)
