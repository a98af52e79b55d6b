"""What every dialog of the program has: a title, its content and a Close button."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFrame, QLayout, QScrollArea, QWidget

from nextword_desktop.ui.dialogs.prompts import dialog_keyboard
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import column, push_button, row

_SIDES, _LEAST_HEIGHT = 48, 80


class _Scrolled(QScrollArea):
    """It scrolls only if the screen is too small for its content."""

    def __init__(self, content: QLayout) -> None:
        super().__init__()
        self._page = QWidget()
        self._page.setLayout(content)
        content.setContentsMargins(0, 0, 0, 0)
        self.setWidget(self._page)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def sizeHint(self) -> QSize:
        return self._page.sizeHint().expandedTo(self.minimumSizeHint())

    def minimumSizeHint(self) -> QSize:
        page = max(self._page.minimumSizeHint().width(), self._page.minimumWidth())
        width = page + self.verticalScrollBar().sizeHint().width()
        return QSize(min(width, self.screen().availableSize().width() - _SIDES), _LEAST_HEIGHT)


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)

    def lay_out(self, *parts: QWidget | QLayout, foot: Sequence[QWidget] = ()) -> None:
        """`foot` stands beside the Close button."""
        self.column = column(
            _Scrolled(column(*parts)), row(*foot, None, push_button("Close", self.reject))
        )
        self.setLayout(self.column)

    def add_keyboard(self, services: Services, width: int) -> None:
        if services.settings.show_keyboard:
            self.column.addWidget(dialog_keyboard(services))
        self.resize(width, 680 if services.settings.show_keyboard else 480)
