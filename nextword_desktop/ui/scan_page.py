"""The order in which the main window is scanned."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QWidget

from nextword_desktop.ui.access.keyboard import Keyboard
from nextword_desktop.ui.access.targets import Rows, Target, rows_in
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.files.tabs import Tabs
from nextword_desktop.ui.speech.controls import SpeechControls
from nextword_desktop.ui.spelling.controller import SpellingController
from nextword_desktop.ui.suggestions.controller import SuggestionController


class ScanPage(NamedTuple):
    """A grey phrase, the suggestions, the keyboard, the rest of the bar, and then all else."""

    tabs: Tabs
    suggestions: SuggestionController
    spelling: SpellingController
    speech: SpeechControls
    keyboard: Keyboard
    cursor_list: QWidget

    def watch(self, changed: Callable[[], object]) -> None:
        self.suggestions.bar.changed.connect(changed)
        self.speech.controller.changed.connect(changed)

    def rows(self) -> Rows:
        bar, editor = self.suggestions.bar, self.tabs.current.editor
        if self.speech.controller.can_stop and (stop := rows_in(self.speech.key)):
            return stop  # So that stopping takes one press, at any moment.
        phrases = self.speech.phrases.page
        placed = [bar, self.keyboard, phrases, self.cursor_list, editor.viewport()]
        in_bar = [target for row in rows_in(bar) for target in row]
        return [
            _phrase(editor),
            [target for target in in_bar if target.widget in bar.buttons],
            *rows_in(self.keyboard),
            [target for target in in_bar if target.widget not in bar.buttons],
            *rows_in(phrases),
            *rows_in(bar.window(), placed),
        ]

    def announce(self, lit: Sequence[Target]) -> None:
        """A suggestion or a phrase is spoken, for a user who chooses by ear."""
        only = lit[0] if len(lit) == 1 else None
        if only and only.widget is self.tabs.current.editor.viewport():
            self.speech.controller.preview(only.label)
        else:
            self.speech.previews.point_at(only and only.widget)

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
