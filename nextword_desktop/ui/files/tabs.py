"""The open texts: opening, closing, and bringing them back at the next start."""

import itertools
import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QTabBar, QTabWidget

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.opening import EncodingError
from nextword_desktop.storage.recovery import RecoveryCopy
from nextword_desktop.storage.settings import OpenTab
from nextword_desktop.ui.dialogs import prompts
from nextword_desktop.ui.files.tab import Tab
from nextword_desktop.ui.system.background import single_shot
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import Command, flat_button, literal, literal_tip
from nextword_desktop.ui.widgets.notices import Notices

_MOST_RECENT = 12
_DISK_CHECK_MS = 2000
_REMEMBER_MS = 2000


class Tabs(QTabWidget):
    added = Signal(object)
    removed = Signal(object)
    current_changed = Signal()
    """Another tab is in front, or the one in front has another name or state."""

    def __init__(self, services: Services, notices: Notices) -> None:
        super().__init__()
        self._services, self._notices = services, notices
        self._closed = False
        self.setMovable(True)
        self.setAccessibleName("Open texts")
        self.tabBar().setAccessibleName("Tabs")
        self.tabBar().setDrawBase(False)
        self.setCornerWidget(flat_button("+", "New tab", self.new))
        self._remembering = single_shot(self, _REMEMBER_MS, self.remember)
        self.currentChanged.connect(self._on_switch)
        self.tabBar().tabMoved.connect(self.remember)
        # Looking works on every file system; change notifications miss network drives.
        self._disk_checks = QTimer(self, interval=_DISK_CHECK_MS)
        self._disk_checks.timeout.connect(self._check_disk)
        self._disk_checks.start()

    @property
    def current(self) -> Tab:
        tab = self.currentWidget()
        assert isinstance(tab, Tab)
        return tab

    def all(self) -> list[Tab]:
        return [tab for tab in map(self.widget, range(self.count())) if isinstance(tab, Tab)]

    def restore(self) -> None:
        """Bring back the last run's tabs, and every text that it left unsaved."""
        session = self._services.session
        copies = {copy.name: copy for copy in RecoveryCopy.all_in(self._services.recovery_folder)}
        listed = {wanted.recovery for wanted in session.tabs}
        unlisted = [OpenTab(recovery=name) for name in copies if name not in listed]
        front = None
        for index, wanted in enumerate([*session.tabs, *unlisted]):
            copy = copies.pop(wanted.recovery, None)
            if copy or wanted.path:
                tab = self._add(copy)
                tab.open(wanted, recover=bool(copy))
                front = tab if index <= session.current or not front else front
        self.setCurrentWidget(front or self.new())

    def new(self) -> Tab:
        tab = self._add()
        self.setCurrentWidget(tab)
        return tab

    def open(self, path: Path, codec: str = "", *, may_be_new: bool = False) -> None:
        path = path.absolute()
        for tab in self.all():
            if tab.path and _comparable(tab.path) == _comparable(path):
                self.setCurrentWidget(tab)
                return
        blank = self.current if self.current.is_blank else None
        self.new().open(OpenTab(str(path), codec=codec), may_be_new=may_be_new)
        if blank:
            self._remove(blank)

    def open_all(self, paths: list[Path]) -> None:
        for path in paths:
            self.open(path)

    def choose_and_open(self) -> None:
        prompts.choose_files(self, self._services, self._nearby(), self.open_all, "Open")

    def save(self, tab: Tab, then: Command | None = None) -> None:
        if tab.path:
            tab.save(then)
        else:
            self.save_as(tab, then)

    def save_as(self, tab: Tab, then: Command | None = None) -> None:
        name, near = f"{tab.name}.txt", self._nearby()
        proposal = tab.path or (near.with_name(name) if near else Path(name))
        prompts.choose_target(
            self,
            self._services,
            "Save As",
            proposal,
            "" if tab.path else "txt",
            partial(tab.save_as, then=then),
        )

    def close_tab(self, tab: Tab) -> None:
        tab.stop_loading()
        if tab.is_modified or tab.is_saving:
            self.settle(tab, partial(self.close_tab, tab), partial(self._remove, tab))
        else:
            self._remove(tab)

    def settle(self, tab: Tab, saved: Command, discarded: Command) -> None:
        """Ask what is to become of a modified text."""
        if tab.is_saving:
            tab.save(saved)
            return
        self.setCurrentWidget(tab)
        prompts.ask_to_save(self, tab.name, partial(self.save, tab, saved), discarded)

    def step(self, by: int) -> None:
        self.setCurrentIndex((self.currentIndex() + by) % self.count())

    def remember(self) -> None:
        if not self._closed:
            tabs = tuple(tab.describe() for tab in self.all())
            self._services.change_session(tabs=tabs, current=self.currentIndex())

    def leave(self, *, keep_unsaved: bool) -> None:
        """The window is closing. What is kept comes back at the next start."""
        self.remember()
        self._closed = True
        self._disk_checks.stop()
        self._services.store()
        for tab in self.all():
            tab.leave(keep_unsaved=keep_unsaved)

    def _add(self, copy: RecoveryCopy | None = None) -> Tab:
        tab = Tab(self._services, copy, lambda: [each.path for each in self.all() if each.path])
        self._name(tab)
        tab.state_changed.connect(partial(self._on_state, tab))
        tab.could_not_open.connect(partial(self._on_failure, tab))
        tab.save_as_requested.connect(partial(self.save_as, tab))
        tab.file_used.connect(self._add_recent)
        tab.editor.cursorPositionChanged.connect(self._remember_soon)
        self.added.emit(tab)
        index = self.addTab(tab, tab.name)
        close = flat_button("✕", "Close tab", partial(self.close_tab, tab))
        close.setObjectName("close")
        self.tabBar().setTabButton(index, QTabBar.ButtonPosition.RightSide, close)
        return tab

    def _remove(self, tab: Tab) -> None:
        if self.count() == 1:
            tab.untitled_name = ""
            self.new()
        tab.leave(keep_unsaved=False)
        self.removed.emit(tab)
        self.removeTab(self.indexOf(tab))
        tab.editor.let_go()
        tab.deleteLater()
        self._on_switch()

    def _name(self, tab: Tab) -> None:
        taken = {other.name for other in self.all() if other is not tab}
        names = (f"Untitled {n}" if n > 1 else "Untitled" for n in itertools.count(1))
        tab.untitled_name = next(name for name in names if name not in taken)

    def _check_disk(self) -> None:
        for tab in self.all():
            tab.check_disk()

    def _nearby(self) -> Path | None:
        return self.current.path or next(map(Path, self._services.session.recent), None)

    def _on_switch(self) -> None:
        self.current.editor.setFocus()
        self.current.check_disk()
        self.current_changed.emit()
        self._remember_soon()

    def _on_state(self, tab: Tab) -> None:
        index = self.indexOf(tab)
        self.setTabText(index, literal(tab.name) + " •" * tab.is_modified)
        self.setTabToolTip(index, literal_tip(str(tab.path or "")))
        self.tabBar().setAccessibleTabName(index, tab.name + ", modified" * tab.is_modified)
        self.current_changed.emit()
        self.remember()

    def _on_failure(self, tab: Tab, path: Path | None, error: NextwordError | None) -> None:
        if tab.is_modified:
            self._name(tab)
            self._on_state(tab)
        else:
            self._remove(tab)
        choices: dict[str, Command] = {}
        if path and isinstance(error, EncodingError):
            choices["Open &As…"] = partial(prompts.choose_codec, self, partial(self.open, path))
        if error:
            self._notices.tell(f"open {path}", str(error), choices)

    def _add_recent(self, path: Path) -> None:
        recent = dict.fromkeys([str(path), *self._services.session.recent])
        self._services.change_session(recent=tuple(recent)[:_MOST_RECENT])

    def _remember_soon(self) -> None:
        if not self._remembering.isActive():
            self._remembering.start()


def _comparable(path: Path) -> str:
    return os.path.normcase(os.path.normpath(path))
