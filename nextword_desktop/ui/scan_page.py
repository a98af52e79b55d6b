"""The order in which the main window is scanned."""

from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QWidget

from nextword_desktop.ui.access.keyboard import Keyboard
from nextword_desktop.ui.access.targets import Rows, Target, rows_in
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.files.tabs import Tabs
from nextword_desktop.ui.spelling.controller import SpellingController
from nextword_desktop.ui.suggestions.controller import SuggestionController


class ScanPage(NamedTuple):
    """A grey phrase, the suggestions, the keyboard, the rest of the bar, and then all else."""

    tabs: Tabs
    suggestions: SuggestionController
    spelling: SpellingController
    keyboard: Keyboard
    cursor_list: QWidget

    def watch(self, changed: Callable[[], object]) -> None:
        self.suggestions.bar.changed.connect(changed)

    def rows(self) -> Rows:
        bar, editor = self.suggestions.bar, self.tabs.current.editor
        in_bar = [target for row in rows_in(bar) for target in row]
        return [
            _phrase(editor),
            [target for target in in_bar if target.widget in bar.buttons],
            *rows_in(self.keyboard),
            [target for target in in_bar if target.widget not in bar.buttons],
            *rows_in(bar.window(), [bar, self.keyboard, self.cursor_list, editor.viewport()]),
        ]

    def is_settled(self) -> bool:
        # The corrections of the mark that is being looked for will be the first row.
        return self.suggestions.is_settled and not self.spelling.state.is_searching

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
