"""The key beside the suggestions, which speaks, and stops the speech."""

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QSizePolicy

from nextword_desktop.ui.widgets.tile import Look, Tile

_NARROWEST = 90


class SpeakKey(Tile):
    blocked = Signal()
    """A dialog has put it out of reach."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.show_speaking(False)
        self._fit()

    def show_speaking(self, is_speaking: bool) -> None:
        self.set_label("Stop" if is_speaking else "Speak")
        self.set_look(Look.ON if is_speaking else Look.LIKELY)
        self.setAccessibleName(self.label)
        self.setToolTip("Stop speaking" if is_speaking else "Speak the selection, or all the text")

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowBlocked:
            self.blocked.emit()
        elif event.type() == QEvent.Type.FontChange:
            self._fit()
        return super().event(event)

    def _fit(self) -> None:
        self.setFixedWidth(
            max(round(1.6 * self.fontMetrics().horizontalAdvance("Speak")), _NARROWEST)
        )
