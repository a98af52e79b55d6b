"""The writing area: it takes suggestions, minds the space after them, and keeps lines readable."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QFont,
    QInputMethodEvent,
    QKeyEvent,
    QMouseEvent,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QFrame

from nextword_desktop.storage.settings import Settings
from nextword_desktop.text.accept import Edit, Space, accept, follow_up
from nextword_desktop.text.buffer import Place
from nextword_desktop.text.cursor import Cursor
from nextword_desktop.text.profile import Profile
from nextword_desktop.ui.editor.decorations import Decorations
from nextword_desktop.ui.editor.grey_text import GreyText
from nextword_desktop.ui.editor.hotkeys import AcceptKeys, is_back_tab
from nextword_desktop.ui.editor.mouse import MouseTextArea

_MARGIN = 18
_LEAST_HEIGHT = 70
_WHEEL_NOTCH = 120
_SHORTCUT_OVERRIDE = QEvent.Type.ShortcutOverride
_PHRASE_KEYS = {
    (Qt.Key.Key_Tab, Qt.KeyboardModifier.NoModifier): 99,
    (Qt.Key.Key_Right, Qt.KeyboardModifier.ControlModifier): 1,
}


def text_font(settings: Settings) -> QFont:
    font = QFont(settings.font_family) if settings.font_family else QApplication.font()
    font.setPointSizeF(settings.font_size * settings.zoom_percent / 100)
    return font


class Editor(MouseTextArea):
    accept_requested = Signal(int)
    phrase_requested = Signal(int)
    """So many of the grey words."""
    zoom_requested = Signal(int)
    menu_requested = Signal(object, object)
    """With a point on the screen, and the place in the text that the menu is for."""
    view_changed = Signal()
    """It was scrolled or resized."""
    escaped = Signal()
    key_pressed = Signal()

    def __init__(self, settings: Settings) -> None:
        self._accept_keys = AcceptKeys(settings.keys_in_use)
        self._settings = settings
        super().__init__()
        self.is_composing = False
        self.profile = Profile()
        """Of the language being written."""
        self._space = Space.NONE
        self._held_keys: list[QKeyEvent] = []
        self._wheel = 0
        self.grey = GreyText(self)
        self.grey.chosen.connect(self.phrase_requested)
        self.decorations = Decorations(self, self.grey)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.valueChanged.connect(self.view_changed)
        for signal in (
            self.cursorPositionChanged,
            self.selectionChanged,
            self.stepped,
            self.replaced,
            self.view_changed,
        ):
            signal.connect(self.grey.clear)
        self.setAccessibleName("Text")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setCursorWidth(2)
        self.setMinimumHeight(_LEAST_HEIGHT)  # Or wide scroll bars would decide it.
        # Only the very next key may take back a space that was added.
        self.cursorPositionChanged.connect(self._forget_space)
        self.stepped.connect(self._forget_space)
        self.replaced.connect(self._lay_out)
        self.apply_settings(settings)

    def apply_settings(self, settings: Settings) -> None:
        self._settings = settings
        self._accept_keys = AcceptKeys(settings.keys_in_use)
        self._forget_space()
        self.grey.clear()
        if (font := text_font(settings)) != self.font():
            self.setFont(font)
        modes = self.LineWrapMode
        self.setLineWrapMode(modes.WidgetWidth if settings.wrap else modes.NoWrap)
        self._lay_out()

    def sides(self) -> tuple[str, str]:
        """The cursor's line before and after it, leaving out a selection."""
        start, end = self.selection()
        lines = self.buffer.lines
        return lines[start.line][: start.column], lines[end.line][end.column :]

    def accept(self, edit: Edit) -> int:
        """Insert a suggestion, and return how many keys that saved."""
        if self.is_composing or self.isReadOnly():
            return 0
        # A snippet is no more the user's way with words than a paste is.
        self._make(edit, typed=len(edit.text.split()) == 1)
        return max(0, len(edit.text) + min(edit.start, 0) - 1)

    def take_phrase(self, count: int) -> int:
        """Insert the first grey words as one step, and return how many keys that saved."""
        words, cursor = self.grey.words, Cursor.at(*self.sides())
        text = " ".join([cursor.prefix] * self.grey.text.startswith(" ") + list(words[:count]))
        edit = accept(cursor, text, self.profile, auto_space=self._settings.auto_space)
        self._make(edit)
        if rest := words[count:]:
            last = "" if self._settings.auto_space else words[count - 1]
            self.grey.show([last, *rest] if last else rest, last)
        return len(edit.text) - len(cursor.prefix) - 1

    def hold_keys(self) -> None:
        """While a text is loading, keep what is typed for when it is there."""
        self.setReadOnly(True)

    def release_keys(self) -> None:
        self.setReadOnly(False)
        held, self._held_keys = self._held_keys, []
        for event in held:
            self.keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == _SHORTCUT_OVERRIDE:
            self.key_pressed.emit()
            # On some layouts an accept key is also a menu's shortcut: Ctrl+1 is Ctrl++ in Czech.
            if self._accept_keys.slot_for(event) is not None:
                event.accept()
                return True
        if isinstance(event, QWheelEvent | QMouseEvent) and self._acts_in_margin(event):
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        slot = self._accept_keys.slot_for(event)
        if slot is not None:
            if not event.isAutoRepeat():
                self.accept_requested.emit(slot)
        elif self.grey.words and (count := _PHRASE_KEYS.get(_keys_of(event))):
            self.phrase_requested.emit(count)
        elif event.key() == Qt.Key.Key_Escape:
            self.grey.clear()
            self.escaped.emit()
        elif self.isReadOnly():
            self._held_keys.append(event.clone())
        elif self._space is Space.NONE or not self._follow_up(_typed(event)):
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        was_composing, self.is_composing = self.is_composing, bool(event.preeditString())
        # Some input methods deliver every plain key this way.
        plain = not (was_composing or self.is_composing or event.replacementLength())
        if not (plain and self._follow_up(event.commitString())):
            super().inputMethodEvent(event)
        if self.is_composing:
            self._forget_space()
            self.grey.clear()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.grey.clear()
        super().focusOutEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            point = self.viewport().mapFromGlobal(event.globalPos())
            self.menu_requested.emit(event.globalPos(), self.place_at(point))
        else:
            self.menu_requested.emit(event.globalPos(), self.place())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.decorations.paint(event.rect())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._wheel += event.angleDelta().y()
            notches = int(self._wheel / _WHEEL_NOTCH)
            self._wheel -= notches * _WHEEL_NOTCH
            self.zoom_requested.emit(notches)
        else:
            super().wheelEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view_changed.emit()
        self._lay_out()
        super().resizeEvent(event)

    def _acts_in_margin(self, event: QWheelEvent | QMouseEvent) -> bool:
        """The margins look like the page, so they scroll and take clicks as it does."""
        point = event.position().toPoint()
        if self.childAt(point):
            return False
        if isinstance(event, QWheelEvent):
            self.wheelEvent(event)
        elif event.type() == QEvent.Type.MouseButtonPress:
            self.setTextCursor(self.cursorForPosition(self.viewport().mapFromParent(point)))
        return True

    def _follow_up(self, typed: str) -> bool:
        edit = len(typed) == 1 and follow_up(self.sides()[0], typed, self._space, self.profile)
        if not edit or self.textCursor().hasSelection():
            return False
        self._make(edit)
        return True

    def _make(self, edit: Edit, *, typed: bool = True) -> None:
        first, last = self.selection()
        if edit.start > 0 and first != last:
            # The word goes after a number or address, and what is selected of it stays.
            first = last
        start = Place(first.line, first.column + edit.start)
        change = self.buffer.change(start, Place(last.line, last.column + edit.end), edit.text)
        end = change.inserted.end_from(start)
        self.edit([change], Place(end.line, end.column + edit.step), typed=typed)
        self._space = edit.space

    def _forget_space(self) -> None:
        self._space = Space.NONE

    def _lay_out(self) -> None:
        metrics, settings = self.fontMetrics(), self._settings
        side = _MARGIN
        if settings.wrap and settings.line_width:
            side = max(side, (self.width() - settings.line_width * metrics.averageCharWidth()) // 2)
        if side != self.viewportMargins().left():
            self.setViewportMargins(side, _MARGIN, side, 0)
        if (tab := 4 * metrics.horizontalAdvance("0")) != self.tabStopDistance():
            self.setTabStopDistance(tab)


def _keys_of(event: QKeyEvent) -> tuple[Qt.Key, Qt.KeyboardModifier]:
    return event.keyCombination().key(), event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier


def _typed(event: QKeyEvent) -> str:
    """The character that a key types; none for a shortcut. Ctrl with Alt is AltGr on Windows."""
    ctrl, alt = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
    if event.modifiers() & (ctrl | alt) == ctrl or is_back_tab(event):
        return ""
    return "\n" if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) else event.text()
