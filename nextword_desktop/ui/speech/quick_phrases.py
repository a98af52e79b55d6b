"""Joins the page of quick phrases to their file, which is edited in a tab like any other."""

from functools import partial

from PySide6.QtCore import QObject

from nextword_desktop.errors import NextwordError
from nextword_desktop.speech import phrases
from nextword_desktop.ui.access.repeat_guard import RepeatGuard
from nextword_desktop.ui.files.tab import Tab
from nextword_desktop.ui.files.tabs import Tabs
from nextword_desktop.ui.speech.controller import SpeechController
from nextword_desktop.ui.speech.phrase_page import PhrasePage
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.notices import Notices

_TOPIC = "phrases"


class QuickPhrases(QObject):
    def __init__(
        self, services: Services, notices: Notices, tabs: Tabs, speech: SpeechController
    ) -> None:
        super().__init__(notices)
        self._services, self._notices, self._tabs, self._speech = services, notices, tabs, speech
        self._guard = RepeatGuard(services)
        self._language = ""
        self.page = PhrasePage()
        self.page.chosen.connect(self._say)

    def watch(self, tab: Tab) -> None:
        tab.saved.connect(partial(self._on_saved, tab))

    def show(self, is_shown: bool) -> None:
        if is_shown:
            self._load()
        self.page.setVisible(is_shown)

    def edit(self) -> None:
        create = partial(phrases.create, self._services.home, self._speech.language)
        self._services.own_files.run(create, self._tabs.open, self._on_failure)
        self._notices.tell(_TOPIC, "Write one phrase on each line, and then save.")

    def _on_saved(self, tab: Tab) -> None:
        if tab.path == phrases.users_file(self._services.home):
            self._notices.clear(_TOPIC)
            self._load()

    def _load(self) -> None:
        load = partial(phrases.load, self._services.home, self._speech.language)
        self._services.own_files.run(load, self._on_loaded, self._on_failure)

    def _on_loaded(self, loaded: phrases.Phrases) -> None:
        self._language = loaded.language
        self.page.show_phrases(loaded.texts)

    def _on_failure(self, error: NextwordError) -> None:
        self._notices.tell(_TOPIC, f"The quick phrases cannot be opened. {error}")

    def _say(self, phrase: str) -> None:
        if self._guard.allows(phrase):
            self._speech.say(phrase, self._language)
