"""Clicking by resting the pointer, on any control in any of the program's windows."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import (
    QEvent,
    QObject,
    QPoint,
    QRect,
    QRectF,
    QSize,
    Qt,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPalette, QPen, QWindow
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QMenuBar, QWidget
from shiboken6 import isValid

from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.access.keyboard import Keyboard
from nextword_desktop.ui.access.targets import Target, click, target_at
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import fit, row, watch_application
from nextword_desktop.ui.widgets.tile import Look, Tile

# How far the pointer may wander on a surface without parts, such as the text.
_STEADY = 14
_RING = 30
_PAUSE = QSize(160, 44)
# A pointer that merely lies on the invitation for a moment must not accept it.
_INVITATION_MS = 2000
_MOUSE_EVENTS = (QEvent.Type.MouseMove, QEvent.Type.MouseButtonPress)


class _Spot(NamedTuple):
    """What the pointer rests on."""

    target: Target
    point: QPoint
    """Within the target's widget."""
    area: QRect
    """On the screen. The pointer has left the spot when it has left this."""


def _spot_at(window: QWindow, event: QMouseEvent) -> _Spot | None:
    local, screen = event.position().toPoint(), event.globalPosition().toPoint()
    top = QWidget.find(window.winId())
    # An open menu gets the pointer's moves over other windows too.
    is_inside = top is not None and top.rect().contains(local)
    widget = (top.childAt(local) or top) if top and is_inside else QApplication.widgetAt(screen)
    if widget is None:
        return None
    point = widget.mapFromGlobal(screen)
    near = QRect(point - QPoint(_STEADY, _STEADY), point + QPoint(_STEADY, _STEADY))
    target = target_at(widget, point) or Target(widget, near, "", partial(_click, widget, point))
    return _Spot(target, point, target.area.translated(screen - point))


def _click(widget: QWidget, point: QPoint) -> None:
    """With the on-screen Shift, it selects."""
    keyboard = widget.window().findChild(Keyboard)
    click(widget, point, keyboard.take_shift() if keyboard else Qt.KeyboardModifier.NoModifier)


class _Ring(QWidget):
    """The countdown, drawn around the pointer."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(_RING, _RING)
        self.progress = 0.0

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        box = QRectF(self.rect()).adjusted(3, 3, -3, -3)
        painter.setPen(QPen(self.palette().color(QPalette.ColorRole.Mid), 1))
        painter.drawEllipse(box)
        painter.setPen(QPen(self.palette().color(QPalette.ColorRole.Accent), 4))
        painter.drawArc(box, 90 * 16, round(-360 * 16 * self.progress))
        painter.end()


class Dwell(QObject):
    pressed = Signal()

    def __init__(self, window: QWidget, services: Services, pause: Tile) -> None:
        super().__init__(window)
        self._window, self._services = window, services
        self._pauses: list[Tile] = []
        self._paused = False
        self._invitation: QWidget | None = None
        self._spot: _Spot | None = None
        self._spent = False
        self.ring: _Ring | None = None
        self._countdown = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._countdown.valueChanged.connect(self._on_progress)
        self._countdown.finished.connect(self._press)
        self._add_pause(pause)
        services.settings_changed.connect(self._apply_settings)
        self._apply_settings(services.settings)

    def invite(self, button: QWidget | None) -> None:
        """This one button takes a dwell while dwelling is off. The window must be on show."""
        self._invitation, window = button, self._window.windowHandle()
        (window.installEventFilter if button else window.removeEventFilter)(self)

    def stop(self) -> None:
        """For good."""
        self._services.settings_changed.disconnect(self._apply_settings)
        watch_application(self, on=False)
        self._cancel()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        # Windows get every move, also over widgets that do not track the mouse.
        if isinstance(watched, QWindow):
            if kind == QEvent.Type.Leave:
                self._left(watched)
            elif kind in _MOUSE_EVENTS and isinstance(event, QMouseEvent) and event.spontaneous():
                self._moved(watched, event)
        elif kind == QEvent.Type.Show and isinstance(watched, QDialog):
            self._equip(watched)
        return False

    def _apply_settings(self, settings: Settings) -> None:
        watch_application(self, on=settings.dwell)
        if not settings.dwell:
            self._cancel()
            self._paused = False
        if settings.dwell and isinstance(dialog := QApplication.activeModalWidget(), QDialog):
            self._equip(dialog)
        self._show_pauses()

    def _left(self, window: QWindow) -> None:
        """Coming back counts as new, unless it was a menu or a dialog that took the pointer."""
        self._cancel()
        front = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if window.isVisible() and (front is None or front.windowHandle() is window):
            self._spot = None

    def _moved(self, window: QWindow, event: QMouseEvent) -> None:
        old, new = self._spot, _spot_at(window, event)
        if event.buttons():  # A real click is enough.
            self._cancel()
            self._spot, self._spent = new, True
            return
        if old and old.area.contains(event.globalPosition().toPoint()):
            if new and self.ring and new.target.widget is old.target.widget:
                self._spot = old._replace(point=new.point)
                return
            # Once spent, it stays so even if the click put something else under the pointer.
            if self._spent and not (new and _holds(old.target.widget, new)):
                return
        self._cancel()
        self._spot, self._spent = new, False
        if new and self._may_press(new.target.widget):
            self._start(new)

    def _may_press(self, widget: QWidget) -> bool:
        if not self._services.settings.dwell:
            return widget is self._invitation
        return widget.isEnabled() and (not self._paused or widget in self._pauses)

    def _start(self, spot: _Spot) -> None:
        settings = self._services.settings
        self._countdown.setDuration(settings.dwell_ms if settings.dwell else _INVITATION_MS)
        self.ring = ring = _Ring(spot.target.widget.window())
        ring.show()
        self._countdown.start()
        self._on_progress(0.0)

    def _on_progress(self, progress: float) -> None:
        if not (self.ring and (spot := self._spot)):
            return
        widget = spot.target.widget
        if not (isValid(widget) and widget.isVisible()):
            self._cancel()
        elif isinstance(widget, QAbstractButton) and widget.text() != spot.target.label:
            # Whoever rested there meant the old label, and needs time to read the new one.
            spot.target.label = widget.text()
            self._countdown.setCurrentTime(0)
        else:
            self.ring.progress = progress
            self.ring.move(widget.mapTo(widget.window(), spot.point) - self.ring.rect().center())
            self.ring.update()

    def _cancel(self) -> None:
        self._countdown.stop()
        if self.ring and isValid(self.ring):
            self.ring.hide()
            self.ring.deleteLater()
        self.ring = None

    def _press(self) -> None:
        counted, spot = self.ring is not None, self._spot
        self._cancel()
        if not (counted and spot):
            return
        self._spent, widget = True, spot.target.widget
        is_in_menu = widget.window().windowType() == Qt.WindowType.Popup
        if QApplication.activePopupWidget() and not (is_in_menu or isinstance(widget, QMenuBar)):
            while (popup := QApplication.activePopupWidget()) and popup.close():
                pass
        # It may have moved or changed, as the handle of a scroll bar does.
        elif target := target_at(widget, spot.point):
            self.pressed.emit()
            target.press()
            if target.repeats:
                self._start(spot)
        elif not spot.target.repeats:
            _click(widget, spot.point)

    def _equip(self, dialog: QDialog) -> None:
        """A dialog shuts out the window's Pause button, so it gets one of its own."""
        if (layout := dialog.layout()) and not layout.menuBar():
            pause, strip = Tile(), QWidget()
            pause.fix_size(_PAUSE)
            strip.setLayout(line := row(None, pause))
            line.setContentsMargins(12, 6, 12, 0)
            layout.setMenuBar(strip)
            strip.show()
            fit(dialog, dialog.size() + QSize(0, strip.sizeHint().height()))
            self._add_pause(pause)

    def _add_pause(self, pause: Tile) -> None:
        self._pauses.append(pause)
        pause.clicked.connect(self._toggle_pause)
        self._show_pauses()

    def _toggle_pause(self) -> None:
        self._paused = not self._paused
        self._show_pauses()

    def _show_pauses(self) -> None:
        self._pauses = list(filter(isValid, self._pauses))
        for pause in self._pauses:
            pause.set_label("Resume" if self._paused else "Pause")
            pause.setAccessibleName(f"{pause.label} dwell clicking")
            pause.set_look(Look.ON if self._paused else Look.QUIET)
            pause.setVisible(self._services.settings.dwell)


def _holds(widget: QWidget, spot: _Spot) -> bool:
    """Whether `spot` is a button inside `widget`, as a tab's close button is."""
    button = spot.target.widget
    return isinstance(button, QAbstractButton) and button.parentWidget() is widget
