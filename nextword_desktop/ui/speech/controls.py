"""All that the window needs for speech: a menu, the Speak key and the page of quick phrases."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from nextword_desktop.predict.request import Answer
from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.access.repeat_guard import RepeatGuard
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.files.tab import Tab
from nextword_desktop.ui.files.tabs import Tabs
from nextword_desktop.ui.speech.controller import TOPIC, SpeechController
from nextword_desktop.ui.speech.previews import Previews
from nextword_desktop.ui.speech.quick_phrases import QuickPhrases
from nextword_desktop.ui.speech.speak_key import SpeakKey
from nextword_desktop.ui.speech.voice_controls import DOWNLOAD, VoiceControls
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import Command
from nextword_desktop.ui.widgets.notices import Notices
from nextword_desktop.ui.widgets.tile import Tile

_SPEEDS = (50, 70, 85, 100, 120, 150, 200)
_OPTIONS = {
    "speak_words": "Speak Each &Word",
    "speak_sentences": "Speak Each S&entence",
    "speak_choices": "Speak Su&ggestions",
}


class SpeechControls(QObject):
    def __init__(
        self,
        services: Services,
        notices: Notices,
        tabs: Tabs,
        choices: Callable[[], Sequence[Tile]],
    ) -> None:
        """`choices` gives the buttons of the suggestions and corrections."""
        super().__init__(notices)
        self._services, self._notices, self._tabs = services, notices, tabs
        self._guard = RepeatGuard(services)
        self.controller = speech = SpeechController(services, notices)
        self.voice = VoiceControls(services, notices, speech.voices)
        self.phrases = QuickPhrases(services, notices, tabs, speech)
        self.previews = Previews(services, speech, choices)
        self.key = SpeakKey()
        self.commands: list[QAction] = []
        self.menu = QMenu("&Speech", notices)
        self._settings_shown: list[tuple[QAction, str, int]] = []
        self._add_speaking()
        self._add_talking()
        self._add_options()
        self.key.clicked.connect(self._speak_or_stop)
        # Stopping must never take more than one action.
        self.key.blocked.connect(speech.stop)
        speech.changed.connect(self._show_state)
        speech.fell_back.connect(self.voice.offer)
        tabs.added.connect(self._watch)
        tabs.removed.connect(lambda tab: speech.forget(tab.editor))
        for tab in tabs.all():
            self._watch(tab)
        services.settings_changed.connect(self._apply_settings)
        self._apply_settings(services.settings)
        self._show_state()

    def follow_language(self, answer: Answer) -> None:
        self.controller.language = answer.language or "en"

    def _add_speaking(self) -> None:
        menu, speech = self.menu, self.controller
        self._add(menu, "&Speak", self._speak_or_stop, "F12")
        self._add(menu, "Speak Se&ntence", self._on_text(speech.speak_sentence), "Shift+F12")
        self._add(menu, "Speak &All", self._on_text(speech.speak_all), "Ctrl+Shift+A")
        self._stop = self._add(menu, "S&top Speaking", speech.stop, "Esc")
        menu.addSeparator()

    def _add_talking(self) -> None:
        menu, page = self.menu, self.phrases.page
        clear = self._add(menu, "Speak and &Clear", self._speak_and_clear, "Ctrl+Return")
        self._repeat = self._add(menu, "Say &It Again", self.controller.repeat, "Ctrl+Shift+Return")
        show = self._add(menu, "&Quick Phrases", partial(self._toggle, "show_phrases"), "F2")
        self._settings_shown.append((show, "show_phrases", True))
        edit = self._add(menu, "E&dit Quick Phrases", self.phrases.edit)
        menu.addSeparator()
        keys = {"Speak and clear": clear, "Say it again": self._repeat, "Edit": edit, "Close": show}
        for label, action in keys.items():
            page.add_key(label, action)

    def _add_options(self) -> None:
        for name, label in _OPTIONS.items():
            action = self._add(self.menu, label, partial(self._toggle, name))
            self._settings_shown.append((action, name, True))
        speeds, voice = QMenu("S&peed", self.menu), QMenu("English &Voice", self.menu)
        for percent in _SPEEDS:
            action = self._add(speeds, f"{percent}%", partial(self._set_speed, percent))
            self._settings_shown.append((action, "speech_percent", percent))
        self._add(voice, DOWNLOAD, self.voice.install)
        self._add(voice, "Install from a &Folder…", self.voice.choose_folder)
        self._add(voice, "&Remove the Download", self.voice.remove)
        self.menu.addMenu(speeds)
        self.menu.addMenu(voice)

    def _add(self, menu: QMenu, label: str, command: Command, keys: str = "") -> QAction:
        action = menu.addAction(label)
        action.setShortcut(QKeySequence(keys))
        action.setAutoRepeat(False)
        action.triggered.connect(lambda: command())
        if menu is self.menu:
            self.commands.append(action)
        return action

    def _on_text(self, speak: Callable[[Editor], object]) -> Command:
        return lambda: speak(self._tabs.current.editor)

    def _watch(self, tab: Tab) -> None:
        self.controller.watch(tab.editor)
        self.phrases.watch(tab)

    def _speak_or_stop(self) -> None:
        if self._guard.allows():
            speech = self.controller
            speech.stop() if speech.can_stop else speech.speak(self._tabs.current.editor)

    def _speak_and_clear(self) -> None:
        tab = self._tabs.current
        if not tab.path:
            self.controller.speak_all(tab.editor, clear=True)
            return
        self.controller.speak_line(tab.editor)
        message = "A file's text is never cleared. To talk with someone, use a new tab."
        self._notices.tell(TOPIC, message, {"New &Tab": self._tabs.new})

    def _toggle(self, name: str) -> None:
        self._services.change_settings(**{name: not getattr(self._services.settings, name)})

    def _set_speed(self, percent: int) -> None:
        self._services.change_settings(speech_percent=percent)
        self._show_settings(self._services.settings)  # Qt unticks what is chosen a second time.

    def _show_state(self) -> None:
        self.key.show_speaking(self.controller.can_stop)
        self._stop.setEnabled(self.controller.can_stop)
        self._repeat.setEnabled(self.controller.can_repeat)

    def _apply_settings(self, settings: Settings) -> None:
        self.phrases.page.apply_settings(settings)
        if settings.show_phrases == self.phrases.page.isHidden():
            self.phrases.show(settings.show_phrases)
        self._show_settings(settings)

    def _show_settings(self, settings: Settings) -> None:
        for action, name, value in self._settings_shown:
            action.setCheckable(True)
            action.setChecked(getattr(settings, name) == value)
