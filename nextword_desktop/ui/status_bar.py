"""The status bar. It is refreshed after a key has been painted, and not on the way there."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QStatusBar, QToolButton

from nextword_desktop.ui.files.tab import Tab
from nextword_desktop.ui.system.background import single_shot
from nextword_desktop.ui.widgets.controls import flat_button, plain_label

NEWLINE_NAMES = {"\n": "LF", "\r\n": "CRLF", "\r": "CR"}


@cache
def language_name(code: str) -> str:
    language = QLocale.codeToLanguage(code)
    return code if language == QLocale.Language.AnyLanguage else QLocale.languageToString(language)


class StatusBar(QStatusBar):
    def __init__(self, current_tab: Callable[[], Tab]) -> None:
        super().__init__()
        self._tab = current_tab
        self._saved_keys = 0
        self._note = ""
        self._code, self._has_neural = "", False
        self.setSizeGripEnabled(False)
        self.setContentsMargins(6, 0, 6, 2)
        self.position = flat_button("", "Position: go to line")
        self.words, self.saved = plain_label(), plain_label()
        for label in (self.words, self.saved):
            label.setMinimumWidth(1)  # They give way in a narrow window.
        self.learning = flat_button("", "Learning")
        self.learning.setCheckable(True)
        self.language = flat_button("Loading…", "Languages")
        self.encoding = flat_button("", "Encoding")
        self.line_ends = flat_button("", "Line ends")
        self.addPermanentWidget(self.position)
        self.addPermanentWidget(self.words, 1)
        for widget in (self.saved, self.learning, self.language, self.encoding, self.line_ends):
            self.addPermanentWidget(widget)
        for button in (self.language, self.encoding, self.line_ends):
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._timer = single_shot(self, 0, self.refresh)

    def watch(self, tab: Tab) -> None:
        tab.editor.cursorPositionChanged.connect(self._timer.start)
        tab.editor.stepped.connect(self._timer.start)
        tab.word_count.counted.connect(self._timer.start)

    def add_saved_keys(self, keys: int) -> None:
        self._saved_keys += keys
        self._timer.start()

    def show_note(self, note: str) -> None:
        """It stands in the place of the counts for as long as it is not empty."""
        self._note = note
        self._timer.start()

    def show_neural(self, is_on: bool) -> None:
        self._has_neural = is_on
        if self._code:
            self.show_language(self._code)

    def show_language(self, code: str) -> None:
        self._code = code
        neural = " · neural" if self._has_neural and code == "en" else ""
        self.language.setText(language_name(code) + neural or "No suggestions")
        self.language.setAccessibleDescription(self.language.text())

    def refresh(self) -> None:
        tab = self._tab()
        buffer, place = tab.editor.buffer, tab.editor.place()
        ends = NEWLINE_NAMES[buffer.newline]
        words = tab.word_count.words
        counted = "Counting words…" if words is None else _counted(words, "word")
        self.words.setText(self._note or counted)
        self.saved.setText(f"{_counted(self._saved_keys, 'keystroke')} saved")
        self.saved.setHidden(bool(self._note))
        for button, text in (
            (self.position, f"Line {place.line + 1:,}, column {place.column + 1:,}"),
            (self.encoding, str(tab.origin.encoding)),
            (self.line_ends, f"Mixed ({ends})" if buffer.has_mixed_ends else ends),
        ):
            button.setText(text)
            button.setAccessibleDescription(text)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
