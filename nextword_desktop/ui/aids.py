"""Dwelling and scanning for the window. Each is loaded only when it is first wanted."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from nextword_desktop.access.ways import has_a_way
from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.notices import Notices
from nextword_desktop.ui.widgets.tile import Tile

if TYPE_CHECKING:
    from nextword_desktop.ui.access.dwell import Dwell
    from nextword_desktop.ui.access.offer import AccessOffer
    from nextword_desktop.ui.access.scanning import Page, Scanning
    from nextword_desktop.ui.dialogs.lock_out import LockOutGuard


class Aids(QObject):
    def __init__(
        self, window: QMainWindow, services: Services, pause: Tile, page: Callable[[], Page]
    ) -> None:
        super().__init__(window)
        self._window, self._services, self._pause, self._page = window, services, pause, page
        self._offer: AccessOffer | None = None
        self._endings: list[Callable[[], object]] = []
        pause.setAccessibleName("Pause dwell clicking")
        pause.hide()

    @cached_property
    def dwell(self) -> Dwell:
        from nextword_desktop.ui.access.dwell import Dwell

        dwell = Dwell(self._window, self._services, self._pause)
        dwell.pressed.connect(self.guard.note_press)
        self._endings.append(dwell.stop)
        return dwell

    @cached_property
    def scanning(self) -> Scanning:
        from nextword_desktop.ui.access.scanning import Scanning

        scanning = Scanning(self._window, self._services, self._page())
        scanning.pressed.connect(self.guard.note_press)
        self._endings.append(scanning.stop)
        return scanning

    @cached_property
    def guard(self) -> LockOutGuard:
        from nextword_desktop.ui.dialogs.lock_out import LockOutGuard

        guard = LockOutGuard(self._window, self._services)
        self._endings.append(guard.go_back)
        return guard

    def apply_settings(self, settings: Settings) -> None:
        """Once they exist, they follow the settings by themselves."""
        if (settings.dwell and self.dwell) or settings.switches:
            # The system's own menu bar, as on macOS, is out of their reach.
            self._window.menuBar().setNativeMenuBar(False)
        if settings.switches:
            self.scanning.check_soon()

    def offer(self, notices: Notices, editor: Callable[[], Editor]) -> None:
        """To a user who has not yet shown a way of writing. The window must be on show."""
        if not (self._offer or has_a_way(self._services.settings)):
            from nextword_desktop.ui.access.offer import AccessOffer

            self._offer = AccessOffer(self._window, self._services, notices, self.dwell, editor)

    def stop(self) -> None:
        for end in self._endings:
            end()
