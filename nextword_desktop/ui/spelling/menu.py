"""The context menu: a marked word's corrections, and then the usual commands."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from nextword_desktop.text.buffer import Place
from nextword_desktop.ui.spelling.controller import SpellingController
from nextword_desktop.ui.widgets.controls import literal


class ContextMenu(QMenu):
    def __init__(
        self,
        parent: QWidget,
        spelling: SpellingController,
        for_marks: Sequence[QAction],
        for_text: Sequence[QAction],
    ) -> None:
        super().__init__(parent)
        self.setAccessibleName("Context menu")
        self._spelling, self._for_marks, self._for_text = spelling, for_marks, for_text

    def open_at(self, point: QPoint, place: Place) -> None:
        # After `clear`, PySide would take the actions of other menus for deleted too.
        for action in self.actions():
            self.removeAction(action)
            if action.parent() is self:
                action.deleteLater()
        if mark := self._spelling.point_at(place):
            for word in mark.suggestions:
                self.addAction(self._label(word), partial(self._spelling.correct, word))
            if example := self._spelling.example(mark.written):
                self.addAction(f"Keep “{literal(mark.written)}”\t{example}", self._spelling.ignore)
            elif not mark.suggestions:
                self.addAction("No corrections").setEnabled(False)
            self.addSeparator()
            self.addActions(self._for_marks)
            self.addSeparator()
        self.addActions(self._for_text)
        self.popup(point)

    def _label(self, word: str) -> str:
        """What follows a tab stands in the column of the shortcuts."""
        example = self._spelling.example(word)
        return literal(word) + (example and f"\t{example}")
