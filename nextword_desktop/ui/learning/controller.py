"""Learning, for the window: what is typed and kept goes to the store and to the predictor."""

import threading
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from nextword_desktop.errors import NextwordError
from nextword_desktop.learning.authorship import Authorship
from nextword_desktop.storage.settings import Settings
from nextword_desktop.text.buffer import Place
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.editor.text_area import Edited
from nextword_desktop.ui.files.tab import Tab
from nextword_desktop.ui.suggestions.controller import SuggestionController
from nextword_desktop.ui.system.background import IoQueue
from nextword_desktop.ui.system.services import Services

if TYPE_CHECKING:
    from nextword_desktop.learning.importing import Report
    from nextword_desktop.learning.learner import Learner
    from nextword_desktop.predict.counting import NgramCounts


class LearningController(QObject):
    changed = Signal()
    """Words were added or deleted by other means than typing."""

    def __init__(
        self, parent: QObject, services: Services, suggestions: SuggestionController
    ) -> None:
        super().__init__(parent)
        self._services, self._suggestions = services, suggestions
        self._typed: dict[Editor, Authorship] = {}
        self._cancelled = threading.Event()
        self._learner: Callable[[], Learner] | None = None
        self.queue = IoQueue(services.dispatcher)
        services.unfinished.append(self.queue)
        services.settings_changed.connect(self._on_settings)
        # Only now, so that the first suggestions never wait for it.
        suggestions.became_ready.connect(self.reload)

    def watch(self, tab: Tab) -> None:
        editor = tab.editor
        authorship = self._typed[editor] = Authorship()
        editor.edited.connect(partial(self._on_edit, authorship))
        editor.replaced.connect(authorship.clear)
        editor.copied.connect(partial(self._keep, editor))
        tab.saved.connect(partial(self._on_saved, tab))

    def forget(self, tab: Tab) -> None:
        """The tab is closing. Nothing more is learned from a text that was not saved."""
        if not tab.is_modified:
            self._keep(tab.editor, finished=True)
        self._typed.pop(tab.editor).clear()

    def keep_spoken(self, editor: Editor, start: Place, end: Place) -> None:
        """A message that was said to someone is as finished as one that was saved."""
        self._keep(editor, start, end, finished=True)

    def drop_typed(self) -> None:
        for authorship in self._typed.values():
            authorship.clear()
        self._learner = None

    def reload(self) -> None:
        self._learner = None  # It would go on taking a deleted word for a known one.
        self.run(lambda learner: learner.store.everything(), self._replace)

    def change(self, job: Callable[[Learner], object]) -> None:
        """Alter the store, and then let the predictor follow."""
        self.run(job)
        self.reload()

    def add_words(self, text: str) -> None:
        self.change(lambda learner: learner.add_words(text))

    def learn_from_files(
        self,
        paths: list[Path],
        senders: list[str] | None,
        progress: Callable[[int, int], object],
        done: Callable[[Report], object],
    ) -> None:
        cancelled = self._cancelled = threading.Event()

        def report(finished: int, files: int) -> None:
            self._services.dispatcher.post(lambda: cancelled.is_set() or progress(finished, files))

        def work(learner: Learner) -> Report:
            from nextword_desktop.learning import importing  # Its mail parsers are slow to load.

            return importing.learn_from_files(learner, paths, report, cancelled.is_set, senders)

        self.run(work, done)
        self.reload()

    def import_words(self, paths: list[Path]) -> None:
        def work(learner: Learner) -> None:
            from nextword_desktop.learning import importing

            for path in paths:
                importing.import_words(learner, path)

        self.change(work)

    def cancel(self) -> None:
        self._cancelled.set()

    def run[T](
        self, job: Callable[[Learner], T], done: Callable[[T], object] | None = None
    ) -> None:
        path, languages = self._services.learned_path, self._services.settings.languages
        learner = self._learner = self._learner or cache(partial(_new_learner, path, languages))
        self.queue.run(lambda: job(learner()), done, self._on_failure)

    def _on_saved(self, tab: Tab) -> None:
        # What was typed during the save is not on disk. All of it waits for the next one.
        if not tab.is_modified:
            self._keep(tab.editor)

    def _keep(self, editor: Editor, *part: Place, finished: bool = False) -> None:
        """The user has shown that this text or part is wanted, by saving or copying it."""
        passages = self._typed.get(editor, Authorship()).take(
            editor.buffer.lines, *part, still_typing=None if finished else editor.place()
        )
        if passages:
            self.run(lambda learner: learner.learn_typed(passages), self._suggestions.add_learned)

    def _on_edit(self, authorship: Authorship, edited: Edited) -> None:
        authorship.note(
            edited.change, typed=edited.typed and self._services.settings.learning == "on"
        )

    def _on_settings(self, settings: Settings) -> None:
        # Whoever pauses may just have noticed that they typed something private.
        if settings.learning != "on":
            self.drop_typed()

    def _replace(self, counts: NgramCounts | None) -> None:
        self._suggestions.add_learned(counts, afresh=True)
        self.changed.emit()

    def _on_failure(self, error: NextwordError) -> None:
        self._services.trouble.emit("learning", str(error))


def _new_learner(path: Path, languages: tuple[str, ...]) -> Learner:
    from nextword_desktop.learning.learner import Learner  # It needs numpy.

    return Learner(path, languages)
