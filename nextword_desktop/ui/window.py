"""The main window: the texts, then the suggestions, then the on-screen keyboard."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QVBoxLayout, QWidget

from nextword_desktop.access.layouts import Shape
from nextword_desktop.engine.neural_thread import Neural
from nextword_desktop.engine.selection import LoadPredictor
from nextword_desktop.predict.request import Answer
from nextword_desktop.storage.paths import RESOURCES
from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.access.keyboard import Keyboard, least_size
from nextword_desktop.ui.aids import Aids
from nextword_desktop.ui.editor.find_bar import FindBar
from nextword_desktop.ui.editor.line_bar import LineBar
from nextword_desktop.ui.files.tab import Tab
from nextword_desktop.ui.files.tabs import Tabs
from nextword_desktop.ui.learning.controller import LearningController
from nextword_desktop.ui.learning.controls import LearningControls
from nextword_desktop.ui.menus import Menus, nudge
from nextword_desktop.ui.models.neural_controls import NeuralControls
from nextword_desktop.ui.models.workshop import Workshop
from nextword_desktop.ui.speech.controls import SpeechControls
from nextword_desktop.ui.spelling.controller import SpellingController
from nextword_desktop.ui.status_bar import StatusBar
from nextword_desktop.ui.suggestions.bar import SuggestionBar
from nextword_desktop.ui.suggestions.controller import SuggestionController
from nextword_desktop.ui.suggestions.cursor_list import CursorList
from nextword_desktop.ui.system.command import RunningCommand
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import fit
from nextword_desktop.ui.widgets.notices import Notices
from nextword_desktop.ui.widgets.theme import apply_theme, magnification

if TYPE_CHECKING:
    from nextword_desktop.ui.scan_page import ScanPage

_FIRST_SIZE = QSize(980, 760)
_LONGEST_WAIT_SECONDS = 60
_ROOMY = 1.25


class Window(QMainWindow):
    def __init__(self, services: Services, load_predictor: LoadPredictor) -> None:
        """Nothing is suggested until `suggestions.worker` is started."""
        apply_theme(services.settings)
        super().__init__()
        self.services = services
        # First of all that follow the settings, since a new style sheet resets the widgets' fonts.
        services.settings_changed.connect(self._apply_theme)
        self.notices = Notices()
        self.tabs = Tabs(services, self.notices)
        self.find_bar = FindBar(services.dispatcher)
        self.line_bar = LineBar(lambda: self.tabs.current.editor)
        self.bar = SuggestionBar()
        self.cursor_list = CursorList(self)
        self.keyboard = Keyboard(services)
        self.status = StatusBar(lambda: self.tabs.current)
        self.suggestions = SuggestionController(self.bar, services, load_predictor)
        self.spelling = SpellingController(services, self.notices, self.suggestions)
        self.aids = Aids(self, services, self.bar.dwell_pause, self._scan_page)
        self.learner = LearningController(self, services, self.suggestions)
        self.learning = LearningControls(
            services, self.notices, self.status.learning, self.learner, self.suggestions
        )
        self.neural = NeuralControls(services, self.notices, self.suggestions)
        self.workshop = Workshop(services, self.notices, lambda: self.tabs.current)
        self.speech = SpeechControls(
            services, self.notices, self.tabs, lambda: [*self.bar.buttons, *self.cursor_list.rows]
        )
        self.bar.add_key(self.speech.key)
        self.menus = Menus(self, services, self.tabs)
        self.menus.add_file_menu(self.status)
        self.menus.add_edit_menu(self.find_bar, self.line_bar)
        self.menus.add_view_menu()
        self.menus.add_words_menu(self.status, self.learning, self.neural, self.workshop)
        self.menus.add_spelling_menu(self.spelling)
        self.menus.add_menu(self.speech.menu, self.speech.commands)
        self.menus.add_help_menu()
        self._discarded: set[Tab] = set()
        self._has_left = False
        self._arrange()
        self._connect()
        self.tabs.restore()
        self._apply_settings(services.settings)
        for problem in services.start_problems:
            self.notices.tell(problem, problem)

    def leave(self, *, keep_unsaved: bool) -> None:
        """Wind up without asking anything. Unsaved texts that are kept come back next time."""
        if not self._has_left:
            self._has_left = True
            self.aids.stop()
            self.speech.controller.stop()
            self.services.change_session(geometry=bytes(self.saveGeometry().data()).hex())
            self.services.unfinished += [tab.files for tab in self.tabs.all() if tab.is_saving]
            self.learner.cancel()
            for tab in self.tabs.all():
                self.learner.forget(tab)
            self.tabs.leave(keep_unsaved=keep_unsaved)
            self.suggestions.worker.stop()

    def finish(self) -> None:
        """Wait for every write that has begun."""
        self.leave(keep_unsaved=True)
        self.hide()
        for queue in (self.services.own_files, *self.services.unfinished):
            queue.wait(_LONGEST_WAIT_SECONDS)
        for command in self.findChildren(RunningCommand):
            command.wait()
        self.suggestions.worker.stop(wait_seconds=2)
        self.speech.controller.finish()

    def showEvent(self, event: QShowEvent) -> None:
        self.aids.offer(self.notices, lambda: self.tabs.current.editor)

    def closeEvent(self, event: QCloseEvent) -> None:
        unsettled = [tab for tab in self.tabs.all() if tab.is_modified or tab.is_saving]
        # Discarding takes effect only when the last question has been answered.
        tab = next((tab for tab in unsettled if tab not in self._discarded), None)
        if tab is None or self._has_left:
            self.leave(keep_unsaved=False)
            return
        event.ignore()
        discarded, self._discarded = self._discarded, set()
        saved = partial(self._go_on_closing, discarded)
        self.tabs.settle(tab, saved, partial(self._go_on_closing, discarded | {tab}))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.tabs.open_all(_files(event.mimeData()))
        # Never a move, after which the file manager would delete the file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _go_on_closing(self, discarded: set[Tab]) -> None:
        self._discarded = discarded
        self.close()

    def _arrange(self) -> None:
        upper = QWidget()
        column = QVBoxLayout(upper)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        under_text = self.find_bar, self.line_bar, self.speech.phrases.page, self.bar
        for widget in (self.notices, self.tabs, *under_text):
            column.addWidget(widget, widget is self.tabs)
        self._splitter = QSplitter(
            Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6
        )
        self._splitter.addWidget(upper)
        self._splitter.addWidget(self.keyboard)
        self._splitter.setStretchFactor(0, 1)
        self._splitter.handle(1).setAccessibleName("Keyboard height")
        self.setCentralWidget(self._splitter)
        self.setStatusBar(self.status)
        self.menuBar().setAccessibleName("Menus")
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "nextword.svg")))
        self.setAcceptDrops(True)
        fit(self, _FIRST_SIZE * magnification())
        self.restoreGeometry(QByteArray.fromHex(self.services.session.geometry.encode()))

    def _connect(self) -> None:
        self.tabs.added.connect(self._on_tab_added)
        self.tabs.removed.connect(lambda tab: self.suggestions.forget(tab.editor))
        self.tabs.removed.connect(lambda tab: self.cursor_list.forget(tab.editor))
        self.tabs.removed.connect(self.learner.forget)
        self.bar.changed.connect(self.cursor_list.show_words)
        self.cursor_list.chosen.connect(self.suggestions.accept)
        self.tabs.current_changed.connect(self._on_current_changed)
        self.suggestions.suggested.connect(self._on_answer)
        self.suggestions.suggested.connect(self.speech.follow_language)
        self.speech.controller.clearing.connect(self.learner.keep_spoken)
        self.suggestions.saved_keys.connect(self.status.add_saved_keys)
        self.suggestions.became_ready.connect(partial(self.notices.clear, "model"))
        self.suggestions.became_unavailable.connect(self._on_no_model)
        self.suggestions.neural_changed.connect(
            lambda state, _: self.status.show_neural(state is Neural.ON)
        )
        self.spelling.status_changed.connect(self.status.show_note)
        self.spelling.add_requested.connect(self.learner.add_words)
        self.learner.changed.connect(self.spelling.check_again)
        self.status.position.clicked.connect(self.line_bar.summon)
        self._splitter.splitterMoved.connect(self._on_keyboard_dragged)
        self.services.settings_changed.connect(self._apply_settings)
        self.services.trouble.connect(self.notices.tell)
        hints = QApplication.styleHints()
        hints.colorSchemeChanged.connect(self._follow_system_theme)
        hints.accessibility().contrastPreferenceChanged.connect(self._follow_system_theme)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._on_focus_changed)

    def _scan_page(self) -> ScanPage:
        from nextword_desktop.ui.scan_page import ScanPage

        return ScanPage(
            self.tabs, self.suggestions, self.spelling, self.speech, self.keyboard, self.cursor_list
        )

    def _on_tab_added(self, tab: Tab) -> None:
        self.suggestions.watch(tab.editor)
        self.cursor_list.watch(tab.editor)
        self.spelling.watch(tab.editor)
        self.find_bar.watch(tab.editor)
        self.status.watch(tab)
        self.learner.watch(tab)
        tab.editor.zoom_requested.connect(self.menus.zoom)
        tab.editor.menu_requested.connect(self.menus.context_menu.open_at)
        tab.editor.escaped.connect(self.line_bar.dismiss)

    def _on_current_changed(self) -> None:
        tab = self.tabs.current
        self.suggestions.follow(tab.editor)
        self.cursor_list.follow(tab.editor)
        self.spelling.follow(tab.editor)
        self.find_bar.follow(tab.editor)
        self.status.refresh()
        self.setWindowTitle(f"{tab.name.replace('[*]', '[*][*]')}[*] — Nextword")
        self.setWindowModified(tab.is_modified)

    def _on_answer(self, answer: Answer) -> None:
        self.workshop.language = answer.language or "en"
        self.status.show_language(answer.language)
        if self.focusWidget() is self.tabs.current.editor:
            self.keyboard.expect(
                answer.letters, capital=answer.wants_capital, place=answer.request.cursor
            )

    def _on_focus_changed(self, _old: QWidget | None, new: QWidget | None) -> None:
        if self._has_left or not new or new.window() is not self:
            return
        if new is self.tabs.current.editor:
            self.suggestions.follow(self.tabs.current.editor)
            self.tabs.current.check_disk()
        else:
            self.keyboard.expect("", capital=False)

    def _on_no_model(self, message: str) -> None:
        self.bar.show_words([])
        self.status.show_language("")
        standard = partial(self.services.change_settings, own_models=(), own_models_only=False)
        choices = {"Use the &Standard Model": standard} if self.services.settings.own_models else {}
        self.notices.tell(
            "model", f"{message} You can write and save without suggestions.", choices
        )

    def _on_keyboard_dragged(self) -> None:
        by = self.keyboard.height() - self.services.settings.keyboard_height
        nudge(self.services, "keyboard_height", by)

    def _follow_system_theme(self) -> None:
        self.services.settings_changed.emit(self.services.settings)

    def _apply_theme(self, settings: Settings) -> None:
        before = magnification()
        apply_theme(settings)
        if magnification() > before and not self.isMaximized():
            fit(self, self.size().expandedTo(_FIRST_SIZE * magnification()))

    def _apply_settings(self, settings: Settings) -> None:
        self.bar.apply_settings(settings)
        self.cursor_list.apply_settings(settings)
        # A small screen has no room for everything at these sizes.
        is_cramped = magnification() > _ROOMY or Shape.of(settings) is Shape.BIG
        self.notices.set_cramped(is_cramped)
        self.keyboard.setVisible(
            settings.show_keyboard and not (is_cramped and settings.show_phrases)
        )
        self.aids.apply_settings(settings)
        least = least_size(settings)
        if settings.show_keyboard and least.width() > self.width():
            self.setWindowState(self.windowState() | Qt.WindowState.WindowMaximized)
        total = self._splitter.height() if self.isVisible() else self.height()
        height = max(settings.keyboard_height, least.height())
        self._splitter.setSizes([max(total - self._splitter.handleWidth() - height, 1), height])


def _files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
