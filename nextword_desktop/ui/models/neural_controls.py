"""What the user sees of the neural model: the offer, the download, and its failures."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from nextword_desktop.engine.neural_thread import Neural
from nextword_desktop.neural.releases import DEFAULT, RELEASES
from nextword_desktop.ui.dialogs import prompts
from nextword_desktop.ui.suggestions.controller import SuggestionController
from nextword_desktop.ui.system.command import RunningCommand
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.notices import Notices

_TOPIC = "neural"
_OFFER = "A neural model makes English suggestions much better. It runs on this computer."


class NeuralControls(QObject):
    def __init__(
        self, services: Services, notices: Notices, suggestions: SuggestionController
    ) -> None:
        super().__init__(notices)
        self._services, self._notices, self._suggestions = services, notices, suggestions
        self.state = Neural.UNUSED
        self.command: RunningCommand | None = None
        suggestions.neural_changed.connect(self._on_state)

    def download(self, size: str = DEFAULT) -> None:
        self._install(RELEASES[size].name, "--size", size)

    def choose_folder(self) -> None:
        def chosen(folders: list[Path]) -> None:
            self._install("the neural model", "--from", folders[0].absolute())

        prompts.choose_folder(self._notices, self._services, "Folder with SmolLM2", chosen)

    def remove(self) -> None:
        if command := self._run("remove"):
            command.succeeded.connect(partial(self._tell, "The downloaded model is removed."))

    def _install(self, name: str, *arguments: str | Path) -> None:
        if not (command := self._run("install", "--progress-json", *arguments)):
            return
        command.show_on(self._notices, _TOPIC, f"Installing {name}…")
        command.succeeded.connect(partial(self._services.change_settings, neural=True))
        command.succeeded.connect(partial(self._tell, "The neural model is installed."))

    def _run(self, *arguments: str | Path) -> RunningCommand | None:
        if self.command:
            return None
        self.command = RunningCommand(self, self._services.neural_home, ["neural", *arguments])
        # Windows cannot replace the files of a model that is in use.
        self._suggestions.hold_neural(True)
        self.command.ended.connect(self._on_end)
        self.command.failed.connect(self._on_failure)
        return self.command

    def _on_end(self) -> None:
        self.command = None
        self._suggestions.hold_neural(False)

    def _on_state(self, state: Neural, problem: str) -> None:
        self.state = state
        download = {f"&Download ({RELEASES[DEFAULT].download_mb} MB)": self.download}
        if problem:
            message = f"{problem} The compact model carries on."
            off = partial(self._services.change_settings, neural=False)
            self._notices.tell(_TOPIC, message, {**download, "Turn &Off": off})
        elif state is Neural.ABSENT and not self._services.settings.neural_offered:
            self._services.change_settings(neural_offered=True)
            self._notices.tell(_TOPIC, _OFFER, {**download, "&Not Now": lambda: None})

    def _on_failure(self, problem: str) -> None:
        self._tell(f"{problem} Suggestions carry on as before.")

    def _tell(self, message: str) -> None:
        self._notices.tell(_TOPIC, message)
