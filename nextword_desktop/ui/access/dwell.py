"""Clicking by resting the pointer, on any control in any of the program's windows."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPalette, QPen, QWindow
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QMenu,
    QMenuBar,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.tile import Look, Tile

# How far the pointer may wander on a surface without parts, such as the text.
_STEADY = 14
_RING = 30
_MOUSE_EVENTS = (QEvent.Type.MouseMove, QEvent.Type.MouseButtonPress, QEvent.Type.Leave)


class _Target(NamedTuple):
    widget: QWidget
    parent: QWidget | None
    """Held, because PySide gives up on a widget of Qt's own when its parent's wrapper goes."""
    area: QRect
    """On the screen. The pointer has left the target when it has left this."""


def _target_at(point: QPoint) -> _Target | None:
    widget = QApplication.widgetAt(point)
    if widget is None:
        return None
    local = widget.mapFromGlobal(point)
    area, parent = QRect(), widget.parentWidget()
    if isinstance(widget, QAbstractButton):
        area = widget.rect()
    elif isinstance(widget, QMenu | QMenuBar) and (action := widget.actionAt(local)):
        area = widget.actionGeometry(action)
    elif isinstance(widget, QTabBar):
        area = widget.tabRect(widget.tabAt(local))
    elif isinstance(parent, QAbstractItemView) and widget is parent.viewport():
        area = parent.visualRect(parent.indexAt(local))
    # A tab's close button lies inside the tab, so the widget is compared as well as the area.
    if not area.contains(local):
        area = QRect(local - QPoint(_STEADY, _STEADY), local + QPoint(_STEADY, _STEADY))
    return _Target(widget, parent, area.translated(point - local))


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
    def __init__(self, parent: QObject, services: Services, pause: Tile) -> None:
        super().__init__(parent)
        self._pause = pause
        self._paused = False
        self._point = QPoint()
        self._target: _Target | None = None
        self._spent = False
        self._label = ""
        self.ring: _Ring | None = None
        self._countdown = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._countdown.valueChanged.connect(self._on_progress)
        self._countdown.finished.connect(self._click)
        pause.clicked.connect(self._toggle_pause)
        self._show_pause()
        services.settings_changed.connect(self._apply_settings)
        self._apply_settings(services.settings)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Windows get every move, also over widgets that do not track the mouse.
        if isinstance(watched, QWindow) and event.type() in _MOUSE_EVENTS:
            if not isinstance(event, QMouseEvent):
                self._stop()
            elif event.buttons():
                self._stop()
                self._spent = True  # A real click is enough.
            else:
                self._moved(event.globalPosition().toPoint())
        return False

    def _apply_settings(self, settings: Settings) -> None:
        self._countdown.setDuration(settings.dwell_ms)
        application = QApplication.instance()
        assert application
        if settings.dwell:
            application.installEventFilter(self)
        else:
            application.removeEventFilter(self)
            self._stop()

    def _moved(self, point: QPoint) -> None:
        self._point = point
        old, new = self._target, _target_at(point)
        if old and old.area.contains(point):
            # Once spent, it stays so even if the click put something else under the pointer.
            same = new and new.widget is old.widget
            if (self._spent and not _holds(old.widget, new)) or (same and self.ring):
                return
        self._stop()
        self._target, self._spent = new, False
        if new and new.widget.isEnabled() and (not self._paused or new.widget is self._pause):
            self._label = _label(new.widget)
            self.ring = _Ring(new.widget.window())
            self._countdown.start()
            self._on_progress(0.0)
            self.ring.show()

    def _on_progress(self, progress: float) -> None:
        if not self.ring or not self._target:
            return
        widget = self._target.widget
        if not (isValid(widget) and widget.isVisible()):
            self._stop()
        elif _label(widget) != self._label:
            # Whoever rested there meant the old label, and needs time to read the new one.
            self._label = _label(widget)
            self._countdown.setCurrentTime(0)
        else:
            self.ring.progress = progress
            self.ring.move(widget.window().mapFromGlobal(self._point) - self.ring.rect().center())
            self.ring.update()

    def _stop(self) -> None:
        self._countdown.stop()
        if self.ring and isValid(self.ring):
            self.ring.hide()
            self.ring.deleteLater()
        self.ring = None

    def _click(self) -> None:
        counted = self.ring is not None
        self._stop()
        if not counted or not self._target:
            return
        self._spent = True
        window = self._target.widget.window().windowHandle()
        local, screen = QPointF(window.mapFromGlobal(self._point)), QPointF(self._point)
        left, none = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
        for kind, held in (
            (QEvent.Type.MouseButtonPress, left),
            (QEvent.Type.MouseButtonRelease, none),
        ):
            event = QMouseEvent(kind, local, screen, left, held, Qt.KeyboardModifier.NoModifier)
            QApplication.postEvent(window, event)

    def _toggle_pause(self) -> None:
        self._paused = not self._paused
        self._show_pause()

    def _show_pause(self) -> None:
        self._pause.set_label("Resume" if self._paused else "Pause")
        self._pause.setAccessibleName(f"{self._pause.label} dwell clicking")
        self._pause.set_look(Look.ON if self._paused else Look.QUIET)


def _holds(widget: QWidget, target: _Target | None) -> bool:
    """Whether `target` is a button inside `widget`, as a tab's close button is."""
    return bool(target and target.parent is widget and isinstance(target.widget, QAbstractButton))


def _label(widget: QWidget) -> str:
    return widget.text() if isinstance(widget, QAbstractButton) else ""
