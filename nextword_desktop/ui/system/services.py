"""What every part of the window shares, passed in and never global."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from nextword_desktop.storage.own_models import OwnModels
from nextword_desktop.storage.settings import Record, Session, Settings, Store
from nextword_desktop.ui.system.background import Dispatcher, IoQueue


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
        self.unfinished: list[IoQueue] = []
        """Other work that the program waits for before it ends."""
        self.learned_path = home / "learned.sqlite"
        self.own_models = OwnModels(home)
        self.recovery_folder = home / "recovery"
        self._settings_store = Store(home / "settings.json", Settings)
        self._session_store = Store(home / "session.json", Session)
        self.settings, settings_problem = self._settings_store.load()
        self.session, session_problem = self._session_store.load()
        self.start_problems = list(filter(None, [settings_problem, session_problem]))

    def change_settings(self, **changes: Any) -> None:
        settings = dataclasses.replace(self.settings, **changes)
        if settings != self.settings:
            self.settings = settings
            self._store(self._settings_store, lambda: self.settings)
            self.settings_changed.emit(settings)

    def change_session(self, **changes: Any) -> None:
        session = dataclasses.replace(self.session, **changes)
        if session != self.session:
            self.session = session
            self._store(self._session_store, lambda: self.session)

    def _store(self, store: Store[Record], newest: Callable[[], Record]) -> None:
        self.own_files.run(
            lambda: store.save(newest()),
            failed=lambda error: self.trouble.emit("settings", f"Settings cannot be kept: {error}"),
        )
