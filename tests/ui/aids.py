"""People who have one switch, or only a pointer's movement. Their clocks are wound on by hand.

With `--platform xcb` their presses and moves are real X events.
"""

import subprocess

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nextword_desktop.ui.access.targets import rows_in

SLOW = {"scan_ms": 10_000, "dwell_ms": 5000}
"""So that no real clock runs out first."""
BUTTONS = {
    "Left button": (Qt.MouseButton.LeftButton, 1),
    "Right button": (Qt.MouseButton.RightButton, 3),
}


def is_real():
    return QApplication.platformName() == "xcb"


def xdotool(*arguments):
    subprocess.run(["xdotool", *map(str, arguments)], check=True, timeout=30)


def is_named(target, name):
    label = target.label.replace("&", "").removesuffix("…")
    return name.lower() in (label.lower(), target.widget.accessibleName().lower())


class Aided:
    def __init__(self, user):
        self.user, self.window = user, user.window

    @property
    def front(self):
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window

    def settle(self):
        """There is no window manager to pass the focus on."""
        for _ in range(3):  # A press is posted, and may post a click.
            QApplication.processEvents()
        top = QApplication.activeModalWidget() or self.window
        self.user.wait(lambda: top.isActiveWindow() or top.activateWindow())
        self.user.settle()
        self.user.suggestions()

    def write(self, keys):
        self.choose(*keys.split())


class SwitchUser(Aided):
    def __init__(self, user, switch="Space"):
        super().__init__(user)
        self.switch, self.scanning = switch, user.window.aids.scanning
        self.steps = self.presses = 0
        self.scanning.lit_changed.connect(self._count)

    def _count(self):
        self.steps += 1

    @property
    def lit(self):
        self.user.wait(lambda: self.scanning.lit)
        return self.scanning.lit

    @property
    def labels(self):
        return [target.label for target in self.lit]

    def hit(self, switch=None):
        switch, window = switch or self.switch, self.front.windowHandle()
        self.presses += 1
        if switch in BUTTONS and is_real():
            xdotool("click", "--delay", 0, BUTTONS[switch][1])
        elif switch in BUTTONS:
            QTest.mouseClick(window, BUTTONS[switch][0], pos=QPoint(5, 5))
        elif is_real():
            xdotool("key", "--delay", 0, switch.replace("Space", "space"))
        else:
            QTest.keyClick(window, QKeySequence(switch)[0].key())

    def press(self, switch=None):
        before = self.steps
        self.hit(switch)
        self.user.wait(lambda: self.steps > before)

    def tick(self):
        before = self.steps
        assert self.lit
        assert self.scanning._clock.isActive()
        self.scanning._clock.timeout.emit()
        self.user.wait(lambda: self.steps > before)

    def choose(self, *names):
        for name in names:
            self.settle()
            self._reach(name)
            self._take()
        self.settle()

    def _reach(self, name):
        """A key and a suggestion can have one name, as "I" has. The first of them will do."""
        for _ in range(60):
            if not any(is_named(target, name) for target in self.lit):
                self.tick()
            elif len(self.lit) > 1:
                self.press()
            else:
                return
        raise AssertionError(f"The scan does not reach {name}.")

    def _take(self):
        taken = []
        self.scanning.pressed.connect(note := lambda: taken.append(True))
        self.hit()
        self.user.wait(lambda: taken)
        self.scanning.pressed.disconnect(note)


class Dweller(Aided):
    def __init__(self, user):
        super().__init__(user)
        self.dwell = user.window.aids.dwell
        self._nudge = 0

    def move(self, widget, point=None):
        # Qt drops a move to where the pointer is already.
        self._nudge = 1 - self._nudge
        point = (point or widget.rect().center()) + QPoint(self._nudge, 0)
        if is_real():
            xdotool("mousemove", *widget.mapToGlobal(point).toTuple())
        else:
            QTest.mouseMove(widget.window().windowHandle(), widget.mapTo(widget.window(), point))

    def finish_countdown(self):
        self.user.wait(lambda: self.dwell.ring)
        self.dwell._countdown.setCurrentTime(self.dwell._countdown.duration())
        self.settle()

    def rest_on(self, widget, point=None):
        self.point_at(widget, point)
        self.finish_countdown()

    def point_at(self, widget, point=None):
        ring = self.dwell.ring
        self.move(widget, point)
        self.user.wait(lambda: self.dwell.ring not in (None, ring))

    def find(self, name):
        targets = (target for row in rows_in(self.front) for target in row)
        return next(target for target in targets if is_named(target, name))

    def choose(self, *names):
        for name in names:
            self.settle()
            target = self.find(name)
            # Away and back, in case it is the same key again.
            if self.front is self.window and self.user.services.settings.dwell:
                self.point_at(self.window.status.words)
            self.rest_on(target.widget, target.area.center())
