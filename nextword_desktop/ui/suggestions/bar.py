"""The three suggestion buttons, and the targets for "never suggest" and for pausing dwell."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.editor import hotkeys
from nextword_desktop.ui.editor.editor import text_font
from nextword_desktop.ui.widgets.tile import Look, Tile

_TOP, _BOTTOM = 10, 4


class SuggestionBar(QWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Suggestions")
        self.buttons = [Tile() for _ in Settings.accept_keys]
        self.never = Tile("⊘", Look.QUIET)
        self.never.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.never.setCheckable(True)
        self.never.setAccessibleName("Never suggest…")
        self.never.setToolTip("Never suggest: click this, and then the word")
        self.dwell_pause = Tile(look=Look.QUIET)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, _TOP, 12, _BOTTOM)
        layout.setSpacing(8)
        for slot, button in enumerate(self.buttons):
            button.clicked.connect(lambda _checked=False, slot=slot: self.chosen.emit(slot))
            layout.addWidget(button, 2)
        layout.addWidget(self.never)
        layout.addWidget(self.dwell_pause, 1)
        self.show_words([])

    def apply_settings(self, settings: Settings) -> None:
        font = text_font(settings)
        font.setPointSizeF(font.pointSizeF() * 1.08)
        for tile in (*self.buttons, self.never, self.dwell_pause):
            tile.setFont(font)
        self.setFixedHeight(round(2.1 * self.dwell_pause.fontMetrics().height()) + _TOP + _BOTTOM)
        self.never.setFixedWidth(self.height() - _TOP - _BOTTOM)
        self.dwell_pause.setVisible(settings.dwell)
        for slot, button in enumerate(self.buttons):
            button.hint = hotkeys.label("".join(settings.accept_keys[slot : slot + 1]))
            button.setAccessibleDescription(f"Suggestion {slot + 1}. {button.hint}")
            button.update()

    def show_words(self, words: list[str]) -> None:
        for slot, button in enumerate(self.buttons):
            word = words[slot] if slot < len(words) else ""
            button.set_label(word.replace("\n", " ↵ "))
            button.setAccessibleName(word or "No suggestion")
            button.setEnabled(bool(word))
