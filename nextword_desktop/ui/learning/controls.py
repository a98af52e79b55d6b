"""What the user sees of learning: the offer, the state, imports and "never suggest"."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QAbstractButton

from nextword_desktop.storage.settings import Settings
from nextword_desktop.text import folding
from nextword_desktop.ui.dialogs import prompts
from nextword_desktop.ui.dialogs.reading import senders_notice, skipped_choice
from nextword_desktop.ui.learning.controller import LearningController
from nextword_desktop.ui.suggestions.controller import SuggestionController
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.notices import Notices
from nextword_desktop.ui.widgets.tile import Look

if TYPE_CHECKING:
    from nextword_desktop.learning.importing import Report

_OFFER = (
    "Nextword can learn the words and phrases that you type, to suggest them sooner."
    " They stay on this computer."
)
_IMPORT = "import"
_NEVER = "never"


class LearningControls(QObject):
    def __init__(
        self,
        services: Services,
        notices: Notices,
        button: QAbstractButton,
        learner: LearningController,
        suggestions: SuggestionController,
    ) -> None:
        super().__init__(notices)
        self._services, self._notices, self._button = services, notices, button
        self._learner, self._suggestions = learner, suggestions
        button.clicked.connect(self.toggle)
        suggestions.bar.never.clicked.connect(self.toggle_banning)
        suggestions.banned.connect(self._ban)
        suggestions.banning_changed.connect(self._show_banning)
        self._services.trouble.connect(self._on_trouble)
        self._services.settings_changed.connect(self._show_state)
        self._show_state(self._services.settings)
        if not self._services.settings.learning_offered:
            self._services.change_settings(learning_offered=True)
            self._notices.tell("offer", _OFFER, {"&Learn": self.toggle, "No &Thanks": lambda: None})

    def toggle(self) -> None:
        on = self._services.settings.learning == "on"
        self._services.change_settings(learning="paused" if on else "on")

    def toggle_banning(self) -> None:
        self._suggestions.set_banning(not self._suggestions.is_banning)

    def choose_files(self) -> None:
        prompts.choose_files(
            self._notices, self._services, None, self.learn_from, "Learn from Files"
        )

    def choose_folder(self) -> None:
        prompts.choose_folder(self._notices, self._services, "Learn from a Folder", self.learn_from)

    def show_words(self) -> None:
        from nextword_desktop.ui.learning.words_dialog import WordsDialog  # Loaded when needed.

        prompts.present(WordsDialog(self._notices, self._services, self._learner))

    def learn_from(self, paths: list[Path], senders: list[str] | None = None) -> None:
        learner = self._learner
        if _IMPORT in self._notices.shown and learner.queue.is_busy:
            self._notices.tell("busy", "Nextword is still learning from other files.")
            return
        bar = self._notices.progress(_IMPORT, "Learning from your files…", learner.cancel)
        notice = self._notices.shown[_IMPORT]

        def progress(finished: int, files: int) -> None:
            if files > 1 and self._notices.shown.get(_IMPORT) is notice:
                bar.setMaximum(files)
                bar.setValue(finished)

        learner.learn_from_files(paths, senders, progress, partial(self._report, paths))

    def _report(self, paths: list[Path], report: Report) -> None:
        if report.senders:
            again = partial(self.learn_from, paths)
            self._notices.tell(_IMPORT, *senders_notice(self._notices, report.senders, again))
            return
        learned = (
            f"Files read: {report.files:,}. New paragraphs learned: {report.new_paragraphs:,}."
        )
        self._notices.tell(_IMPORT, learned, skipped_choice(self._notices, report.skipped))

    def _on_trouble(self, topic: str) -> None:
        if topic == "learning":
            self._notices.clear(_IMPORT)

    def _show_state(self, settings: Settings) -> None:
        state = settings.learning if settings.learning in ("on", "paused") else "off"
        button = self._button
        button.setText(f"Learning {state}")
        button.setToolTip("Pause learning" if state == "on" else "Learn from what I type")
        button.setAccessibleName(f"{button.text()}. {button.toolTip()}")
        button.setChecked(state == "on")
        if state == "on":
            self._notices.clear("offer")

    def _show_banning(self, banning: bool) -> None:
        bar = self._suggestions.bar
        bar.never.set_look(Look.ON if banning else Look.QUIET)
        bar.never.setChecked(banning)
        for button in bar.buttons:
            button.set_look(Look.LIKELY if banning else Look.PLAIN)
        if banning:
            self._notices.tell(_NEVER, "Choose the suggestion that you never want to see again.")
        else:
            self._notices.clear(_NEVER)

    def _ban(self, word: str) -> None:
        self._set_banned(folding.spelling(word), banned=True)
        undo = partial(self._set_banned, folding.spelling(word), banned=False)
        self._notices.tell(_NEVER, f"“{word}” will not be suggested again.", {"&Undo": undo})

    def _set_banned(self, spelling: str, *, banned: bool) -> None:
        others = tuple(word for word in self._services.settings.never_words if word != spelling)
        self._services.change_settings(never_words=(*others, spelling) if banned else others)
