"""The suggestions again, as a small list under the word being written.

It is a child of the window and no popup, so it cannot take the focus and needs no place on the
screen, which Wayland would not give it.
"""

import math
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPalette, QTextCursor
from PySide6.QtWidgets import QWidget

from nextword_desktop.storage.settings import Settings
from nextword_desktop.text.cursor import Cursor
from nextword_desktop.text.tokenizer import LONGEST_WORD
from nextword_desktop.ui.editor import hotkeys, qt_text
from nextword_desktop.ui.editor.editor import Editor, text_font
from nextword_desktop.ui.widgets.theme import blend
from nextword_desktop.ui.widgets.tile import Tile, scaled

_BORDER, _PADDING, _GAP = 4, 8, 3
_RADIUS = 7
_SMALL = 0.7
# In average characters. Most words fit the narrowest list, so it seldom changes its width.
_NARROWEST, _WIDEST = 11, 36
_Role, _Align = QPalette.ColorRole, Qt.AlignmentFlag
_FOCUS_EVENTS = (QEvent.Type.FocusIn, QEvent.Type.FocusOut)


class _Row(Tile):
    def wanted_width(self) -> int:
        own, small = self.fontMetrics(), QFontMetrics(scaled(self.font(), _SMALL))
        text = own.horizontalAdvance(self.label) + small.horizontalAdvance(self._example())
        unit = own.averageCharWidth()
        text = min(max(text + 2, _NARROWEST * unit), _WIDEST * unit)
        return text + small.horizontalAdvance(self.hint) + 4 * _PADDING

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, small = self.palette().color, scaled(self.font(), _SMALL)
        box = self.rect().adjusted(_PADDING, 0, -_PADDING, 0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.underMouse():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(blend(colour(_Role.Button), colour(_Role.Accent), 0.16))
                painter.drawRoundedRect(self.rect(), _RADIUS - 2, _RADIUS - 2)
            for text, font, role, side in (
                (self.hint, small, _Role.PlaceholderText, _Align.AlignRight),
                (self.label, self.font(), _Role.ButtonText, _Align.AlignLeft),
                (self._example(), small, _Role.PlaceholderText, _Align.AlignLeft),
            ):
                metrics = QFontMetrics(font)
                shown = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
                painter.setFont(font)
                painter.setPen(colour(role))
                painter.drawText(box, side | _Align.AlignVCenter, shown)
                if side == _Align.AlignLeft:
                    box.adjust(metrics.horizontalAdvance(shown), 0, 0, 0)
                else:
                    box.adjust(0, 0, -metrics.horizontalAdvance(shown) - _PADDING, 0)

    def _example(self) -> str:
        return self.note and f"   {self.note}"


class CursorList(QWidget):
    chosen = Signal(int)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAccessibleName("Suggestions at the cursor")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.rows: list[_Row] = []
        self._is_on = False
        self._editor: Editor | None = None
        self._words: Sequence[str] = ()
        self._examples: Mapping[str, str] = {}
        self._word_start = -1
        self._is_dismissed = False
        self._row_width = 0
        self.hide()

    def apply_settings(self, settings: Settings) -> None:
        self._is_on, self._row_width = settings.suggestions_in != "bar", 0
        for slot in range(len(self.rows), settings.suggestion_count * self._is_on):
            self.rows.append(row := _Row())
            row.setParent(self)
            row.setAccessibleName("No suggestion")
            row.clicked.connect(lambda _checked=False, slot=slot: self.chosen.emit(slot))
        for row, key in zip(self.rows, settings.keys_in_use, strict=False):
            row.setFont(text_font(settings))
            row.hint = hotkeys.label(key)
        self._watch_focus()
        self.show_words(self._words, self._examples)
        self.setVisible(self._is_on and self.isVisibleTo(self.window()))

    def watch(self, editor: Editor) -> None:
        # At once, and not when the next words come: the cursor may have gone under the list.
        editor.cursorPositionChanged.connect(self._place)
        editor.selectionChanged.connect(self._place)
        editor.updateRequest.connect(self._on_scroll)
        editor.escaped.connect(self._dismiss)

    def follow(self, editor: Editor) -> None:
        if editor is not self._editor:
            self._editor, self._word_start = editor, -1
            self._watch_focus()
            self._place()

    def forget(self, editor: Editor) -> None:
        if editor is self._editor:
            self._editor = None
            self.hide()

    def show_words(self, words: Sequence[str], examples: Mapping[str, str]) -> None:
        self._words, self._examples = words, examples
        if self._is_on:
            for row, word in zip(self.rows, words, strict=False):
                row.set_label(word.replace("\n", " ↵ "), examples.get(word, ""))
                row.setAccessibleName(word)
            self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _FOCUS_EVENTS:
            self._place()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.palette().color(_Role.Mid))
            painter.setBrush(self.palette().button())
            box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            painter.drawRoundedRect(box, _RADIUS, _RADIUS)
            # Or a key would seem to belong to the word in the next column.
            for left in {row.x() for row in self.rows if row.isVisible()} - {_BORDER}:
                painter.fillRect(
                    left, _BORDER, 1, self.height() - 2 * _BORDER, painter.pen().color()
                )

    def _watch_focus(self) -> None:
        if self._editor and self._is_on:
            self._editor.installEventFilter(self)

    def _on_scroll(self, area: QRect, by: int) -> None:
        """Qt asks for the whole page when it is scrolled, resized or laid out anew."""
        if self._is_on and self._editor and (by or area.contains(self._editor.viewport().rect())):
            self._place()

    def _dismiss(self) -> None:
        self._is_dismissed = True
        self.hide()

    def _place(self) -> None:
        editor = self._editor
        if not (self._is_on and editor):
            return
        start = _word_start(editor)
        if start.position() != self._word_start:
            self._word_start, self._is_dismissed, self._row_width = start.position(), False, 0
        line = editor.cursorRect()
        is_wanted = (
            bool(self._words)
            and editor.hasFocus()
            and editor.viewport().rect().intersects(line)
            and not (self._is_dismissed or editor.is_composing or start.hasSelection())
        )
        if is_wanted and (word := editor.cursorRect(start)).top() == line.top():
            line.moveLeft(word.left())
        corner = editor.viewport().mapTo(self.window(), QPoint())
        page = QRect(editor.mapTo(self.window(), QPoint()), editor.size())
        self.setVisible(is_wanted and self._arrange(line.translated(corner), page))

    def _arrange(self, line: QRect, page: QRect) -> bool:
        """Under the line, or else over it; in columns if need be. False if there is no room."""
        shown = self.rows[: len(self._words)]
        # Within a word it only grows, so that its edge does not jump with each letter.
        self._row_width = max(self._row_width, *(row.wanted_width() for row in shown))
        height = round(1.3 * shown[0].fontMetrics().height())
        below, above = (
            min((room - _GAP - 2 * _BORDER) // height, len(shown))
            for room in (page.bottom() - line.bottom(), line.top() - page.top())
        )
        if max(below, above) < 1:
            return False
        columns = math.ceil(len(shown) / max(below, above))
        rows = math.ceil(len(shown) / columns)
        width = min(self._row_width, (page.width() - 2 * _BORDER) // columns)
        for slot, row in enumerate(self.rows):
            column, number = divmod(slot, rows)
            row.setGeometry(_BORDER + column * width, _BORDER + number * height, width, height)
            row.setVisible(slot < len(shown))
        size = QSize(columns * width + 2 * _BORDER, rows * height + 2 * _BORDER)
        left = min(line.left() - _BORDER - _PADDING, page.right() + 1 - size.width())
        top = line.bottom() + 1 + _GAP if below >= rows else line.top() - _GAP - size.height()
        self.setGeometry(QRect(QPoint(max(left, page.left()), top), size))
        self.raise_()
        return True


def _word_start(editor: Editor) -> QTextCursor:
    """By Qt's own text, since the cursor moves before the buffer has followed an edit."""
    cursor = editor.textCursor()
    if not cursor.hasSelection():
        end = cursor.position()
        begin = end - min(cursor.positionInBlock(), 2 * LONGEST_WORD)
        prefix = Cursor.at(qt_text.selecting(editor.document(), begin, end).selectedText()).prefix
        cursor.setPosition(end - qt_text.units_in(prefix))
    return cursor
