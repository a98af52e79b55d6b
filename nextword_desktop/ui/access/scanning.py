"""Scanning in the window: it gives the scanner its rows and its clock, and shows what is lit."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Protocol

from PySide6.QtCore import QElapsedTimer, QEvent, QObject, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from nextword_desktop.access.scanner import Scanner
from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.access.keyboard import Keyboard
from nextword_desktop.ui.access.switches import Switches
from nextword_desktop.ui.access.targets import FIELDS, Rows, Target, rows_in
from nextword_desktop.ui.system.background import single_shot
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import watch_application

_POLL_MS, _PATIENCE_MS = 15, 3000
_FRAME, _RADIUS = 3, 9
_TINT = 0.22
_Type = QEvent.Type
_REARRANGING = (_Type.Show, _Type.Hide, _Type.Move, _Type.Resize)


class Page(Protocol):
    """The main window, which has an order of its own."""

    def rows(self) -> Rows: ...

    def watch(self, changed: Callable[[], object]) -> None:
        """`changed` is to be called when a label changes."""

    def announce(self, lit: Sequence[Target]) -> None: ...

    def is_settled(self) -> bool:
        """Whether its rows are those for the text as it is."""

    def hold(self, held: bool) -> None:
        """Better suggestions have to wait while the old ones are being scanned."""


class Highlight(QWidget):
    """A frame around what is lit. It is dashed while the scan rests."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.is_resting = False

    def paintEvent(self, event: QPaintEvent) -> None:
        accent = self.palette().accent().color()
        tint = QColor(accent)
        tint.setAlphaF(0 if self.is_resting else _TINT)
        line = Qt.PenStyle.DashLine if self.is_resting else Qt.PenStyle.SolidLine
        inset = _FRAME / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(accent, _FRAME, line))
            painter.setBrush(tint)
            box = QRectF(self.rect()).adjusted(inset, inset, -inset, -inset)
            painter.drawRoundedRect(box, _RADIUS, _RADIUS)


class Scanning(QObject):
    lit_changed = Signal(object)
    """With the targets that are lit, once for each step."""
    pressed = Signal()

    def __init__(self, window: QWidget, services: Services, page: Page) -> None:
        super().__init__(window)
        self._window, self._services, self._page = window, services, page
        self.scanner = Scanner[Target]()
        self.highlight: Highlight | None = None
        self._top: QWidget | None = None
        """What is being scanned. None between a choice and the next round."""
        self._early_steps = 0
        self._is_aimed = False
        """Whether what was lit when the switch went down is still lit."""
        self._waited = QElapsedTimer()
        self._clock = single_shot(self, 0, self._step)
        self._waiting = single_shot(self, _POLL_MS, self._begin)
        self._checking = single_shot(self, 0, self._follow)
        self._count = 0
        self._switches = Switches(self, services)
        self._switches.went_down.connect(self._on_down)
        self._switches.let_go.connect(self._wind_clock)
        self._switches.pressed.connect(self._on_switch)
        page.watch(self.check_soon)
        services.settings_changed.connect(self._apply_settings)
        self._apply_settings(services.settings)

    @property
    def lit(self) -> Sequence[Target]:
        return self.scanner.lit if self._top else ()

    def check_soon(self) -> None:
        """The targets may have changed."""
        if self._top:
            self._checking.start()

    def stop(self) -> None:
        """For good."""
        self._services.settings_changed.disconnect(self._apply_settings)
        self._apply_settings(Settings())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _REARRANGING and not isinstance(watched, Highlight):
            if watched is self._window and not self._top and event.type() == _Type.Show:
                self._start_over()
            self.check_soon()
        return False

    def _apply_settings(self, settings: Settings) -> None:
        self._switches.apply_settings(settings)
        self.scanner.row_rounds = settings.scan_row_rounds
        self.scanner.rest_rounds = settings.scan_rest_rounds * (settings.switches == 1)
        if settings.switches != self._count:
            self._count, self.scanner.rounds = settings.switches, 0
            watch_application(self, on=bool(self._count))
            self._start_over()
        self.check_soon()

    def _start_over(self) -> None:
        self._top, self._is_aimed = None, False
        self._clock.stop()
        self._waiting.stop()
        self._page.hold(False)
        self._put_out()
        if self._count:
            self._waited.start()
            self._waiting.start()

    def _begin(self) -> None:
        top = self._front()
        if not self._window.isVisible():
            return
        if top is self._window and not (self._page.is_settled() or self._is_out_of_patience()):
            self._waiting.start()
            return
        self._top = top
        self.scanner.start(self._rows(top))
        self._page.hold(not self.scanner.is_resting)
        self._show_step()
        early, self._early_steps = self._early_steps, 0
        for _ in range(early):
            self._on_switch(0)

    def _is_out_of_patience(self) -> bool:
        return self._waited.hasExpired(_PATIENCE_MS)

    def _front(self) -> QWidget:
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or self._window

    def _rows(self, top: QWidget) -> Rows:
        if top is self._window:
            return self._page.rows()
        keyboard = top.findChild(Keyboard)
        keys, rest = rows_in(keyboard) if keyboard else [], rows_in(top, [keyboard or self._window])
        return keys + rest if isinstance(top.focusWidget(), FIELDS) else rest + keys

    def _follow(self) -> bool:
        """Move the highlight with its targets. If any has changed or gone, start over."""
        if not (top := self._top):
            return False
        if top is self._front():
            now = {_identity(target): target for row in self._rows(top) for target in row}
            old = [list(map(_identity, row)) for row in self.scanner.rows]
            if all(identity in now for row in old for identity in row):
                self.scanner.rows = [[now[identity] for identity in row] for row in old]
                self._light(top)
                return True
        self.scanner.rounds = 0
        self._start_over()
        return False

    def _on_down(self) -> None:
        self._clock.stop()
        self._is_aimed = bool(self._top)

    def _on_switch(self, switch: int) -> None:
        if self._count == 2 and switch == 0:
            if self._top:
                self._step()
            else:  # A quick user counts steps, and does not wait to see each.
                self._early_steps += 1
        elif self._is_aimed and self._follow():
            was_resting = self.scanner.is_resting
            if target := self.scanner.press():
                self.pressed.emit()
                target.press()
            if target or was_resting:
                self._start_over()
            else:
                self._show_step()

    def _step(self) -> None:
        if not (self._follow() and (top := self._top)):
            return
        rounds = self.scanner.rounds
        self.scanner.step()
        if self.scanner.rounds == rounds:
            self._show_step()
            return
        # A menu is left as a row is. What has come meanwhile joins the next round.
        if top is QApplication.activePopupWidget() and rounds + 1 >= self.scanner.row_rounds:
            self.scanner.rounds = 0
            top.close()
        self._start_over()

    def _show_step(self) -> None:
        if self._top:
            if self.scanner.is_at_first:
                self._switches.bring_to(QApplication.activeModalWidget() or self._window)
            self._light(self._top)
            self._wind_clock()
            lit = () if self.scanner.is_resting else self.scanner.lit
            self._page.announce(lit)
            self.lit_changed.emit(lit)

    def _wind_clock(self) -> None:
        settings = self._services.settings
        # A single target needs no steps, and must not go to rest.
        is_single = self._top is self._window and len(self.scanner.rows) == 1
        if self._top and self._count == 1 and not (self.scanner.is_resting or is_single):
            pause = settings.scan_first_pause_ms * self.scanner.is_at_first
            self._clock.start(settings.scan_ms + pause)

    def _light(self, top: QWidget) -> None:
        highlight = self.highlight = self.highlight or Highlight(top)
        area = reduce(QRect.united, (each.place for each in self.lit), QRect())
        highlight.is_resting = self.scanner.is_resting
        highlight.setGeometry(area.adjusted(-_FRAME, -_FRAME, _FRAME, _FRAME) & top.rect())
        highlight.setVisible(bool(self.lit))
        highlight.raise_()

    def _put_out(self) -> None:
        if self.highlight and isValid(self.highlight):
            self.highlight.hide()
            self.highlight.deleteLater()
        self.highlight = None


def _identity(target: Target) -> tuple[object, ...]:
    """Entries of a list can have one label, and then their places tell them apart."""
    return target.widget, target.label, target.area.topLeft().toTuple()
