"""The bar for going to a line."""

from collections.abc import Callable

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QKeyEvent, QRegularExpressionValidator
from PySide6.QtWidgets import QHBoxLayout, QWidget

from nextword_desktop.text.buffer import Place
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.widgets.controls import flat_button, plain_label, push_button, text_field


class LineBar(QWidget):
    def __init__(self, current_editor: Callable[[], Editor]) -> None:
        super().__init__()
        self._editor = current_editor
        self.field = text_field("Line, or line:column")
        numbers = QRegularExpression("[0-9]{1,9}(:[0-9]{0,9})?")
        self.field.setValidator(QRegularExpressionValidator(numbers, self))
        self._lines = plain_label(faint=True)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 8, 12, 0)
        row.addWidget(self.field)
        row.addWidget(push_button("&Go", self._go))
        row.addWidget(self._lines, 1)
        row.addWidget(flat_button("✕", "Close line bar", self.dismiss))
        self.hide()

    def summon(self) -> None:
        self._lines.setText(f"1 to {len(self._editor().buffer.lines):,}")
        self.field.clear()
        self.show()
        self.field.setFocus()

    def dismiss(self) -> None:
        self.hide()
        self._editor().setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._go()
        else:
            super().keyPressEvent(event)

    def _go(self) -> None:
        line, _, column = self.field.text().partition(":")
        if line:
            self._editor().select(Place(int(line) - 1, int(column or 1) - 1))
            self._editor().centerCursor()
        self.dismiss()
