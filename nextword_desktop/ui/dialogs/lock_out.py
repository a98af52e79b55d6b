"""A change that could leave the user with no way to write is taken back unless it is confirmed."""

from dataclasses import asdict
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.dialogs.prompts import message_box, present
from nextword_desktop.ui.system.background import single_shot
from nextword_desktop.ui.system.services import Services

_LOSSES = {
    "dwell": "Dwelling is now off.",
    "switches": "The number of switches has changed.",
    "show_keyboard": "The keyboard is now hidden.",
}
_SECOND_MS, _SECONDS, _SCAN_STEPS = 1000, 15, 8
_EFFECT_MS = 500


class LockOutGuard(QObject):
    """It asks only after a dwell or a switch. A real key or click can undo its own change."""

    def __init__(self, window: QWidget, services: Services) -> None:
        super().__init__(window)
        self._window, self._services = window, services
        self._settings = services.settings
        self._before: dict[str, Any] = {}
        self._box: QMessageBox | None = None
        self._seconds = 0
        self._recent_press = single_shot(self, _EFFECT_MS, lambda: None)
        self._clock = QTimer(self, interval=_SECOND_MS)
        self._clock.timeout.connect(self._tick)
        services.settings_changed.connect(self._on_settings)

    def note_press(self) -> None:
        """A change that follows at once is this press's doing."""
        self._recent_press.start()

    def go_back(self) -> None:
        if self._box:
            self._box.reject()

    def _on_settings(self, settings: Settings) -> None:
        old, self._settings = self._settings, settings
        if self._box or not self._recent_press.isActive():
            return
        changed = [name for name in asdict(old) if getattr(old, name) != getattr(settings, name)]
        if lost := [name for name in _LOSSES if name in changed and getattr(old, name)]:
            self._before = {name: getattr(old, name) for name in changed}
            is_off = lost[0] == "switches" and not settings.switches
            self._ask("Scanning is now off." if is_off else _LOSSES[lost[0]])

    def _ask(self, loss: str) -> None:
        parent = QApplication.activeModalWidget() or self._window
        box = self._box = message_box(parent, "Keep This Change?", f"{loss} Keep it so?")
        self._keep = box.addButton("&Keep", QMessageBox.ButtonRole.AcceptRole)
        # A switch that scans no longer is a plain key, and presses the default button.
        box.setDefaultButton(box.addButton("Go &Back", QMessageBox.ButtonRole.RejectRole))
        box.finished.connect(self._on_answer)
        scan_seconds = _SCAN_STEPS * self._settings.scan_ms // 1000 * bool(self._settings.switches)
        self._seconds = max(_SECONDS, scan_seconds) + 1
        self._tick()
        self._clock.start()
        present(box)

    def _tick(self) -> None:
        self._seconds -= 1
        if self._box and self._seconds:
            self._box.setInformativeText(f"Nextword goes back by itself in {self._seconds}\u00a0s.")
        else:
            self.go_back()

    def _on_answer(self) -> None:
        self._clock.stop()
        if self._box and self._box.clickedButton() is not self._keep:
            self._services.change_settings(**self._before)
        self._box = None
