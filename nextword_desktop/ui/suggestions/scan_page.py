"""The order in which the main window is scanned."""

from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QWidget

from nextword_desktop.ui.access.keyboard import Keyboard
from nextword_desktop.ui.access.targets import Rows, Target, rows_in
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.suggestions.controller import SuggestionController


class ScanPage(NamedTuple):
    """A grey phrase, the suggestions, the keyboard, the rest of the bar, and then all else."""

    suggestions: SuggestionController
    keyboard: Keyboard
    cursor_list: QWidget
    editor: Callable[[], Editor]
    is_searching: Callable[[], bool]
    """For a spelling mark, whose corrections will then be the first row."""

    def rows(self) -> Rows:
        bar, editor = self.suggestions.bar, self.editor()
        in_bar = [target for row in rows_in(bar) for target in row]
        return [
            _phrase(editor),
            [target for target in in_bar if target.widget in bar.buttons],
            *rows_in(self.keyboard),
            [target for target in in_bar if target.widget not in bar.buttons],
            *rows_in(bar.window(), [bar, self.keyboard, self.cursor_list, editor.viewport()]),
        ]

    def is_settled(self) -> bool:
        return self.suggestions.is_settled and not self.is_searching()

    def hold(self, held: bool) -> None:
        self.suggestions.hold(held)


def _phrase(editor: Editor) -> list[Target]:
    """It is taken whole. Its first word alone is among the suggestions."""
    grey = editor.grey
    if not (count := len(grey.words)):
        return []
    area = reduce(QRect.united, (word.geometry() for word in grey.buttons[:count]))
    take = partial(editor.phrase_requested.emit, count)
    return [Target(editor.viewport(), area, " ".join(grey.words), take)]
