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
from nextword_desktop.ui.widgets.controls import Command
from nextword_desktop.ui.widgets.notices import Notices

_TOPIC = "neural"
_OFFER = "A neural model makes English suggestions much better. It runs on this computer."
# Seconds a key, until the user has written enough to tell.
_USUAL_PACE = {"pointer": 1.0, "dwell": 2.0, "one-switch": 3.0, "two-switches": 3.0}
_TYPING_PACE = 0.2
# A faster writer cannot wait for a larger model, so no speed test is run unasked.
_SLOW_PACE = 0.8


class NeuralControls(QObject):
    def __init__(
        self, services: Services, notices: Notices, suggestions: SuggestionController
    ) -> None:
        super().__init__(notices)
        self._services, self._notices, self._suggestions = services, notices, suggestions
        self.state = Neural.UNUSED
        self.command: RunningCommand | None = None
        self._speed_test: RunningCommand | None = None
        suggestions.neural_changed.connect(self._on_state)
        suggestions.suggested.connect(self._consider_offering)

    def download(self, size: str = DEFAULT) -> None:
        self._install(RELEASES[size].name, "--size", size)

    def recommend(self) -> None:
        if self._speed_test:
            self._speed_test.cancel()
        self._tell("Testing this computer…")
        self._test_speed(is_wanted=True)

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
        if problem:
            message = f"{problem} The compact model carries on."
            off = partial(self._services.change_settings, neural=False)
            self._notices.tell(
                _TOPIC, message, {**self._download_choice(DEFAULT), "Turn &Off": off}
            )
        self._consider_offering()

    def _consider_offering(self) -> None:
        """The smallest size once, and a larger one once if the user turns out to have the time."""
        settings = self._services.settings
        if self.state not in (Neural.ABSENT, Neural.ON) or self.command or self._speed_test:
            return
        is_first = self.state is Neural.ABSENT and not settings.neural_offered
        if not settings.neural_size_offered and self._pace() >= _SLOW_PACE:
            self._test_speed(is_wanted=is_first)
        elif is_first:
            self._offer(DEFAULT, _OFFER)

    def _pace(self) -> float:
        usual = _USUAL_PACE.get(self._services.settings.access, _TYPING_PACE)
        return self._suggestions.engine.seconds_a_key or usual

    def _test_speed(self, *, is_wanted: bool) -> None:
        """A result that nobody is waiting for is shown only if it is a larger size."""

        def conclude() -> None:
            self._speed_test = None
            if self._pace() >= _SLOW_PACE:
                self._services.change_settings(neural_size_offered=True)

        def show() -> None:
            size, installed = test.report["size"], test.report["installed"]
            is_larger = list(RELEASES).index(size) > list(RELEASES).index(installed or DEFAULT)
            suits = f"{RELEASES[size].name} is the size that suits this computer and your pace."
            if self.command or not (is_wanted or is_larger):
                return
            if size == installed:
                self._tell(f"{suits} You have it already.")
            elif installed:
                self._offer(size, f"{suits} You have {RELEASES[installed].name}.")
            else:
                self._offer(size, f"{_OFFER} {suits}")

        arguments = ["neural", "recommend", "--json", "--seconds-a-key", str(self._pace())]
        test = self._speed_test = RunningCommand(self, self._services.neural_home, arguments)
        test.succeeded.connect(show)
        test.succeeded.connect(conclude)
        test.failed.connect(conclude)
        if is_wanted:
            test.failed.connect(self._on_failure)

    def _offer(self, size: str, message: str) -> None:
        self._services.change_settings(neural_offered=True)
        choices = {**self._download_choice(size), "&Not Now": lambda: None}
        self._notices.tell(_TOPIC, message, choices)

    def _download_choice(self, size: str) -> dict[str, Command]:
        return {f"&Download ({RELEASES[size].download_mb:,} MB)": partial(self.download, size)}

    def _on_failure(self, problem: str) -> None:
        self._tell(f"{problem} Suggestions carry on as before.")

    def _tell(self, message: str) -> None:
        self._notices.tell(_TOPIC, message)
