"""Switches, which reach a program as keys or as mouse buttons."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QCursor, QKeyEvent, QKeySequence, QMouseEvent, QWindow
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.access.repeat_guard import RepeatGuard
from nextword_desktop.ui.system.background import single_shot
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import literal, watch_application

_Type = QEvent.Type
_PRESSES = (_Type.KeyPress, _Type.MouseButtonPress)
_RELEASES = (_Type.KeyRelease, _Type.MouseButtonRelease)
RIGHT_BUTTON = "Right button"
_BUTTONS = {1: "Left button", 2: RIGHT_BUTTON, 4: "Middle button"}
_REPEAT_MS = 10
_LISTENING_MS = 10_000


def switch_of(watched: QObject, event: QEvent) -> str:
    """The name of the key or button that a window has from the system; else nothing.

    The on-screen keyboard and dwelling make events too, and those are no switch's.
    """
    if not (isinstance(watched, QWindow) and event.spontaneous()):
        return ""
    if isinstance(event, QKeyEvent):
        key = Qt.Key.Key_Return if event.key() == Qt.Key.Key_Enter else event.key()
        return QKeySequence(key).toString() or f"Key {event.nativeScanCode()}"
    if isinstance(event, QMouseEvent) and (button := event.button().value):
        return _BUTTONS.get(button, f"Button {button.bit_length()}")
    if isinstance(event, QContextMenuEvent):
        return RIGHT_BUTTON if event.reason() == QContextMenuEvent.Reason.Mouse else "Menu"
    return ""


class Presses:
    """Tells presses from the repeats of a held key, which X11 sends as a release and a press.

    Qt flags them only if it has both in hand. They always bear the same time.
    """

    def __init__(self) -> None:
        self._released: tuple[int, int] | None = None

    def is_new(self, event: QEvent) -> bool:
        """It must be shown the releases too."""
        if isinstance(event, QKeyEvent) and event.nativeScanCode():
            stamp = event.nativeScanCode(), event.timestamp()
            self._released = stamp if event.type() == _Type.KeyRelease else self._released
            if event.isAutoRepeat() or stamp == self._released:
                return False
        return event.type() in _PRESSES


class Switches(QObject):
    """While scanning is on, nothing else sees the switches."""

    went_down = Signal()
    let_go = Signal()
    """Too soon for a press."""
    pressed = Signal(int)
    """The first switch is 0."""

    def __init__(self, parent: QObject, services: Services) -> None:
        super().__init__(parent)
        self._guard = RepeatGuard(services)
        self._names: tuple[str, ...] = ()
        self._down = 0
        self._presses = Presses()
        self._releasing = single_shot(self, _REPEAT_MS, self._on_release)
        self._holding = single_shot(self, 0, self._on_held)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (name := switch_of(watched, event)) not in self._names:
            return False
        switch = self._names.index(name)
        if self._presses.is_new(event):
            self._down = switch
            self._releasing.stop()
            self.went_down.emit()
            self._holding.start() if self._holding.interval() else self._on_held()
        elif switch == self._down and self._holding.isActive():
            if event.type() in _RELEASES:
                self._releasing.start()
            elif event.type() in _PRESSES:  # It is still down, and repeats.
                self._releasing.stop()
        event.accept()  # Or a shortcut would have the key.
        return True

    def bring_to(self, window: QWidget) -> None:
        """A mouse button reaches only the window under the pointer, and none behind a dialog."""
        is_ours = QApplication.activeWindow() is not None
        is_lost = is_ours and not window.geometry().contains(QCursor.pos())
        if is_lost and any("button" in name.lower() for name in self._names):
            QCursor.setPos(window.geometry().center())

    def _on_release(self) -> None:
        if self._holding.isActive():
            self._holding.stop()
            self.let_go.emit()

    def _on_held(self) -> None:
        self.pressed.emit(self._down) if self._guard.allows(self._down) else self.let_go.emit()

    def apply_settings(self, settings: Settings) -> None:
        names = (settings.first_switch, settings.second_switch)[: settings.switches]
        if bool(names) != bool(self._names):
            watch_application(self, on=bool(names))
        self._names = names
        self._holding.setInterval(settings.shortest_press_ms)


class SwitchButton(QPushButton):
    """Shows a switch's name. Once clicked, it takes the next key or mouse button for the switch."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAutoDefault(False)
        self._name, self._presses = "", Presses()
        self._listening = single_shot(self, _LISTENING_MS, self._stop)
        self.clicked.connect(self._listen)

    def set_switch(self, name: str) -> None:
        self._name = name
        self._stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (name := switch_of(watched, event)):
            return False
        if self._presses.is_new(event):
            self._stop()
            self.chosen.emit(name)
        event.accept()
        return True

    def _listen(self) -> None:
        self.setText("Press the switch now…")
        self._listening.start()
        watch_application(self, on=True)

    def _stop(self) -> None:
        self._listening.stop()
        watch_application(self, on=False)
        self.setText(literal("Enter" if self._name == "Return" else self._name))
