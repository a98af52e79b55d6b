"""The suggestion buttons, and those for the next mark, "never suggest" and dwelling."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPointF, QSize, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from nextword_desktop.access.layouts import Shape
from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.access.keyboard import BIG_KEY
from nextword_desktop.ui.editor import hotkeys
from nextword_desktop.ui.editor.decorations import draw_wave
from nextword_desktop.ui.editor.editor import text_font
from nextword_desktop.ui.widgets.tile import Look, Tile

_TOP, _BOTTOM = 10, 4
_BIG_POINTS = 19


class _NextMark(Tile):
    """Its label has a wavy line under it."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        palette, unit = self.palette(), self.fontMetrics().height() / 19
        with QPainter(self) as painter:
            corner = QPointF(self.width() / 2 - 9 * unit, self.height() / 2 + 6 * unit)
            ink = palette.base() if self.isDown() else palette.brightText()
            draw_wave(painter, corner, 18 * unit, 1.2 * unit, ink)


class SuggestionBar(QWidget):
    chosen = Signal(int)
    changed = Signal(object, object)
    """With the words that it now holds, and their examples."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Suggestions")
        self._about = ""
        self._words: Sequence[str] = ()
        self._examples: Mapping[str, str] = {}
        self.buttons: list[Tile] = []
        self.next_mark = _NextMark("→", Look.QUIET)
        self.next_mark.setAccessibleName("Next mark")
        self.next_mark.setToolTip("Go to the next spelling mark")
        self.never = Tile("⊘", Look.QUIET)
        self.never.setCheckable(True)
        self.never.setAccessibleName("Never suggest…")
        self.never.setToolTip("Never suggest: click this, and then the word")
        self.dwell_pause = Tile(look=Look.QUIET)
        layout = self._row = QHBoxLayout(self)
        layout.setContentsMargins(12, _TOP, 12, _BOTTOM)
        layout.setSpacing(8)
        self._slots = QHBoxLayout()
        layout.addLayout(self._slots, 1)
        self._slots.addStretch()
        for square in (self.next_mark, self.never, self.dwell_pause):
            square.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
            layout.addWidget(square)

    def add_key(self, key: Tile) -> None:
        """Right after the suggestions."""
        self._row.insertWidget(1, key)

    def apply_settings(self, settings: Settings) -> None:
        self._make_buttons(settings.suggestion_count)
        has_words = settings.suggestions_in != "list" or bool(settings.switches)
        self.setVisible(has_words or settings.dwell)
        font = text_font(settings)
        is_big = Shape.of(settings) is Shape.BIG
        font.setPointSizeF(max(font.pointSizeF() * 1.08, _BIG_POINTS * is_big))
        for tile in self.findChildren(Tile):
            tile.setFont(font)
        side = round(2.1 * self.dwell_pause.fontMetrics().height())
        size = QSize(side, side).expandedTo(BIG_KEY if is_big else QSize())
        self.setFixedHeight(size.height() + _TOP + _BOTTOM)
        for square in (self.next_mark, self.never):
            square.setFixedWidth(size.width())
        self.dwell_pause.setFixedWidth(max(round(1.8 * side), size.width()))
        for button, key in zip(self.buttons, settings.keys_in_use, strict=True):
            is_aided = settings.dwell or settings.switches
            button.hint = "" if is_aided else hotkeys.label(key)
            button.setVisible(has_words)
            button.update()
        self._show(self._words, self._examples, self._about)
        self._describe()

    def show_words(self, words: Sequence[str]) -> None:
        self._show(words, {}, "")

    def show_corrections(self, examples: Mapping[str, str], about: str) -> None:
        """Each correction has an example, which may be empty. `about` says what is marked."""
        self._show(list(examples), examples, about)

    def _make_buttons(self, count: int) -> None:
        while len(self.buttons) > count:
            self.buttons[-1].hide()
            self.buttons.pop().deleteLater()
        for slot in range(len(self.buttons), count):
            button = Tile()
            button.clicked.connect(lambda _checked=False, slot=slot: self.chosen.emit(slot))
            self._slots.insertWidget(slot, button, 1)
            self.buttons.append(button)

    def _show(self, words: Sequence[str], examples: Mapping[str, str], about: str) -> None:
        self._words, self._examples = words, examples
        for slot, button in enumerate(self.buttons):
            word = words[slot] if slot < len(words) else ""
            button.set_label(word.replace("\n", " ↵ "), examples.get(word, ""))
            button.setAccessibleName(word or "No suggestion")
            button.setEnabled(bool(word))
        if about or self._about:
            self._about = about
            self._describe()
        self.changed.emit(words[: len(self.buttons)], examples)

    def _describe(self) -> None:
        for number, button in enumerate(self.buttons, 1):
            example = button.note and f", as in “{button.note}”"
            correction = self._about and f"Correction {number}{example}. {self._about}"
            button.setAccessibleDescription(
                f"{correction or f'Suggestion {number}.'} {button.hint}"
            )
