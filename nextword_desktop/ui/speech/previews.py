"""Saying a suggestion or a correction when the pointer comes to it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject

from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.speech.controller import SpeechController
from nextword_desktop.ui.system.background import single_shot
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.tile import Tile


class Previews(QObject):
    def __init__(
        self, services: Services, speech: SpeechController, choices: Callable[[], Sequence[Tile]]
    ) -> None:
        super().__init__(speech)
        self._services, self._speech, self._choices = services, speech, choices
        # Later, when the buttons that the new settings ask for have been made.
        self._timer = single_shot(self, 0, self._watch)
        services.settings_changed.connect(self._on_settings)
        self._timer.start()

    def point_at(self, target: object) -> None:
        """The pointer or the scan has come to something, which may be no choice."""
        text = ""
        if isinstance(target, Tile) and target.isEnabled() and target in self._choices():
            # Words that sound alike can only be told apart by their examples.
            text = f"{target.label}, as in {target.note}" if target.note else target.label
        self._speech.preview(text)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self.point_at(watched if event.type() == QEvent.Type.Enter else None)
        return False

    def _on_settings(self, _settings: Settings) -> None:
        self._timer.start()

    def _watch(self) -> None:
        for tile in self._choices():
            if self._services.settings.speak_choices:
                tile.installEventFilter(self)
            else:
                tile.removeEventFilter(self)
