"""Messages and questions above the text. They block nothing, so typing goes on."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from nextword_desktop.ui.widgets.controls import Command, flat_button, plain_label, push_button

_MOST = 4


class Notice(QFrame):
    def __init__(self, message: str) -> None:
        super().__init__()
        self.message = message
        self.setObjectName("notice")
        self.setAccessibleName(message)
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(16, 7, 10, 7)
        self.row.addWidget(plain_label(message, wrap=True), 1)


class Notices(QWidget):
    """At most one for each topic."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[str, Notice] = {}
        self._room = _MOST
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self.hide()

    def tell(self, topic: str, message: str, choices: Mapping[str, Command] | None = None) -> None:
        notice = self._add(topic, message)
        for label, command in (choices or {}).items():
            notice.row.addWidget(push_button(label, partial(self._choose, topic, command)))
        notice.row.addWidget(flat_button("✕", "Dismiss", partial(self.clear, topic)))

    def progress(self, topic: str, message: str, cancel: Command) -> QProgressBar:
        """The bar only shows activity until it is given a range."""
        notice = self._add(topic, message)
        bar = QProgressBar(maximum=0, textVisible=False)
        bar.setAccessibleName(message)
        notice.row.addWidget(bar, 1)
        notice.row.addWidget(push_button("&Cancel", partial(self._choose, topic, cancel)))
        return bar

    def set_cramped(self, is_cramped: bool) -> None:
        """Then only the newest is seen, and the others wait behind it."""
        self._room = 1 if is_cramped else _MOST
        self._show_newest()

    def clear(self, topic: str) -> None:
        if notice := self.shown.pop(topic, None):
            notice.hide()
            notice.deleteLater()
            self._show_newest()

    def _show_newest(self) -> None:
        for age, notice in enumerate(reversed(self.shown.values())):
            if age >= self._room or notice.isHidden():
                notice.setHidden(age >= self._room)
        self.setVisible(bool(self.shown))

    def _add(self, topic: str, message: str) -> Notice:
        self.clear(topic)
        if len(self.shown) >= _MOST:
            self.clear(next(iter(self.shown)))
        notice = self.shown[topic] = Notice(message)
        self._column.addWidget(notice)
        self._show_newest()
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(notice, message))
        return notice

    def _choose(self, topic: str, command: Command) -> None:
        self.clear(topic)
        command()
