"""What the user sees of the English voice's files: the offer, the download, and its failures."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from nextword_desktop.speech.installed import RELEASE
from nextword_desktop.speech.voices import Voices
from nextword_desktop.ui.dialogs import prompts
from nextword_desktop.ui.system.command import RunningCommand
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.notices import Notices

DOWNLOAD = f"&Download ({RELEASE.download_mb} MB)"

_TOPIC = "voice"
_OFFER = "Nextword has a natural English voice. It runs on this computer."


class VoiceControls(QObject):
    def __init__(self, services: Services, notices: Notices, voices: Voices) -> None:
        super().__init__(notices)
        self._services, self._notices, self._voices = services, notices, voices
        self._tell = partial(notices.tell, _TOPIC)
        self._has_offered = False
        self.command: RunningCommand | None = None

    def offer(self, damage: str) -> None:
        """Once a run."""
        if not self._has_offered and not self.command:
            self._has_offered = True
            self._tell(damage or _OFFER, {DOWNLOAD: self.install, "&Not Now": lambda: None})

    def install(self, *arguments: str | Path) -> None:
        done = "The English voice is installed."
        if command := self._run(done, "install", "--progress-json", *arguments):
            command.show_on(self._notices, _TOPIC, "Installing the English voice…")

    def choose_folder(self) -> None:
        prompts.choose_folder(
            self._notices,
            self._services,
            f"Folder with {RELEASE.name}",
            lambda folders: self.install("--from", folders[0].absolute()),
        )

    def remove(self) -> None:
        self._run("There is no downloaded voice any more.", "remove")

    def _run(self, done: str, *arguments: str | Path) -> RunningCommand | None:
        if self.command:
            return None
        self.command = RunningCommand(self, self._services.neural_home, ["voice", *arguments])
        self.command.ended.connect(self._on_end)
        self.command.succeeded.connect(partial(self._tell, done))
        self.command.failed.connect(self._tell)
        return self.command

    def _on_end(self) -> None:
        self.command = None
        self._voices.unload()
