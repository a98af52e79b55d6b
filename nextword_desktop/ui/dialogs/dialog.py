"""What every dialog of the program has: a title, its content and a Close button."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QLayout, QWidget

from nextword_desktop.ui.dialogs.prompts import dialog_keyboard
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import column, push_button, row


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)

    def lay_out(self, *parts: QWidget | QLayout, foot: Sequence[QWidget] = ()) -> None:
        """`foot` stands beside the Close button."""
        self.column = column(*parts, row(*foot, None, push_button("Close", self.reject)))
        self.setLayout(self.column)

    def add_keyboard(self, services: Services, width: int) -> None:
        if services.settings.show_keyboard:
            self.column.addWidget(dialog_keyboard(services))
        self.resize(width, 680 if services.settings.show_keyboard else 480)
