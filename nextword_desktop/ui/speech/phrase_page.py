"""The page for talking with someone: quick phrases, and the keys that a conversation needs."""

from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy, QWidget

from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.access.keyboard import BIG_KEY
from nextword_desktop.ui.editor.editor import text_font
from nextword_desktop.ui.widgets.controls import literal_tip
from nextword_desktop.ui.widgets.tile import Look, Tile

_ROWS, _COLUMNS = 2, 4
_GAP, _TOP = 8, 10
_LONGEST_LABEL = 80


class PhrasePage(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Quick phrases")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._phrases: list[str] = []
        self._page = self._row_height = 0
        self.tiles = [Tile() for _ in range(_ROWS * _COLUMNS)]
        self.more = Tile(look=Look.QUIET)
        self.more.setAccessibleName("More phrases")
        self.more.clicked.connect(lambda: self._turn_to(self._page + 1))
        self._keys = QHBoxLayout()
        self._keys.addWidget(self.more)
        grid = QGridLayout(self)
        grid.setContentsMargins(12, _TOP, 12, 0)
        grid.setSpacing(_GAP)
        for slot, tile in enumerate(self.tiles):
            tile.clicked.connect(partial(self._choose, slot))
            grid.addWidget(tile, *divmod(slot, _COLUMNS))
        grid.addLayout(self._keys, _ROWS, 0, 1, _COLUMNS)
        for row in range(_ROWS + 1):
            grid.setRowStretch(row, 1)
        self._turn_to(0)
        self.hide()

    def add_key(self, label: str, action: QAction) -> None:
        key = Tile(label, Look.QUIET)
        key.setAccessibleName(label)
        key.setEnabled(action.isEnabled())
        key.clicked.connect(action.trigger)
        action.enabledChanged.connect(key.setEnabled)
        self._keys.addWidget(key)

    def apply_settings(self, settings: Settings) -> None:
        font = text_font(settings)
        for tile in self.findChildren(Tile):
            tile.setFont(font)
        height = round(2.4 * self.more.fontMetrics().height())
        self._row_height = max(height, BIG_KEY.height() * (settings.dwell or settings.big_keys))
        self.setMinimumHeight(self.sizeHint().height() // 2)
        self.setMaximumHeight(self.sizeHint().height())

    def sizeHint(self) -> QSize:
        return QSize(0, _TOP + (_ROWS + 1) * self._row_height + _ROWS * _GAP)

    def show_phrases(self, phrases: list[str]) -> None:
        self._phrases = phrases
        self._turn_to(self._page)

    def _turn_to(self, page: int) -> None:
        pages = max(-(-len(self._phrases) // len(self.tiles)), 1)
        self._page = page if page < pages else 0
        shown = iter(self._phrases[self._page * len(self.tiles) :])
        for tile in self.tiles:
            label = next(shown, "")[:_LONGEST_LABEL]
            tile.set_label(label)
            tile.setAccessibleName(label or "No phrase")
            tile.setToolTip(literal_tip(label))
            tile.setEnabled(bool(label))
        self.more.set_label(f"More ({self._page + 1} of {pages})")
        self.more.setEnabled(pages > 1)

    def _choose(self, slot: int, _checked: bool = False) -> None:
        self.chosen.emit(self._phrases[self._page * len(self.tiles) + slot])
