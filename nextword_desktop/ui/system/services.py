"""What every part of the window shares, passed in and never global."""

import dataclasses
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from nextword_desktop.access.ways import changes_for
from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.atomic import leftovers
from nextword_desktop.storage.own_models import OwnModels
from nextword_desktop.storage.settings import Session, Settings, Store
from nextword_desktop.ui.system.background import Dispatcher, IoQueue, single_shot
from nextword_desktop.ui.system.locale import english_variety

_RETRY_MS = 3000


class Services(QObject):
    settings_changed = Signal(Settings)
    trouble = Signal(str, str)
    """A topic and a message, about the program's own files."""

    def __init__(self, home: Path, neural_home: Path | None = None) -> None:
        super().__init__()
        self.home = home
        self.neural_home = neural_home or home
        self.dispatcher = Dispatcher()
        self.own_files = IoQueue(self.dispatcher)
        """Apart from the user's files, so that a slow drive cannot hold up a recovery copy."""
        self.tidying = IoQueue(self.dispatcher)
        """For work on the user's drives that nothing in the window waits for."""
        self.unfinished = [self.tidying]
        """Other work that the program waits for before it ends."""
        self.learned_path = home / "learned.sqlite"
        self.own_models = OwnModels(home)
        self.recovery_folder = home / "recovery"
        for path in leftovers(home):
            self.tidying.run(path.unlink)
        self._retry = single_shot(self, _RETRY_MS, self.store)
        self._is_failing = False
        self._settings_store = Store(home / "settings.json", Settings)
        self._session_store = Store(home / "session.json", Session)
        self.settings, settings_problem = self._settings_store.load()
        self.session, session_problem = self._session_store.load()
        self.start_problems = list(filter(None, [settings_problem, session_problem]))
        self.change_settings(variety=self.settings.variety or english_variety())

    def change_settings(self, **changes: Any) -> None:
        settings = dataclasses.replace(self.settings, **changes)
        if settings != self.settings:
            self.settings = settings
            self.store()
            self.settings_changed.emit(settings)

    def choose_way(self, way: str, **more: Any) -> None:
        """Of writing, with the settings that it starts with."""
        self.change_settings(**changes_for(way, self.settings), **more)

    def change_session(self, **changes: Any) -> None:
        session = dataclasses.replace(self.session, **changes)
        if session != self.session:
            self.session = session
            self.store()

    def store(self) -> None:
        """Write whatever is not yet on the disk, and keep trying until it is."""
        self.own_files.run(self._write, self._on_written, self._on_written)

    def _write(self) -> None:
        try:
            self._settings_store.save(self.settings)
        finally:
            self._session_store.save(self.session)

    def _on_written(self, error: NextwordError | None) -> None:
        if error:
            self._retry.start()
            if not self._is_failing:
                message = f"Settings cannot be kept: {error} Nextword will keep trying."
                self.trouble.emit("settings", message)
        self._is_failing = bool(error)
