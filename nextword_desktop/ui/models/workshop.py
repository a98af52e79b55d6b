"""Builds and reports, begun from the window. They go on when the Models dialog is closed."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QUrl, Signal, SignalInstance
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.atomic import make_private_folder
from nextword_desktop.storage.own_models import file_name
from nextword_desktop.ui.dialogs import prompts
from nextword_desktop.ui.dialogs.reading import senders_notice, skipped_choice
from nextword_desktop.ui.files.tab import Tab
from nextword_desktop.ui.models.selection import set_own_model
from nextword_desktop.ui.system.background import IoQueue
from nextword_desktop.ui.system.command import RunningCommand
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import Command
from nextword_desktop.ui.widgets.notices import Notices

TOPIC = "workshop"


class Workshop(QObject):
    changed = Signal()
    """The list of models, or whether work is going on."""

    def __init__(self, services: Services, notices: Notices, current: Callable[[], Tab]) -> None:
        super().__init__(notices)
        self._services, self._current = services, current
        self.language = "en"
        """That of the open document."""
        self.queue = IoQueue(self._services.dispatcher)
        self._boards = [notices]
        self._command: RunningCommand | None = None
        self._task = ""
        self._scratch = self._services.home / "scratch"
        self._clear_scratch()

    @property
    def is_busy(self) -> bool:
        return bool(self._task)

    def show_on(self, board: Notices, closed: SignalInstance) -> None:
        self._boards.append(board)
        closed.connect(lambda: self._boards.remove(board))
        self._show_progress(board)

    def build(self, name: str, options: Sequence[str], inputs: Sequence[Path]) -> None:
        def start(output: Path) -> None:
            choices = {
                "Mi&x It In": partial(set_own_model, self._services, output.stem, on=True),
                "Use It A&lone": partial(self.use_alone, output.stem),
            }

            def ended(message: str, choices: Mapping[str, Command]) -> None:
                board = self._boards[-1]
                if command.senders:
                    self.tell(*senders_notice(board, command.senders, again))
                else:
                    self.tell(message, {**choices, **skipped_choice(board, command.skipped)})

            command = self._run(["build", *options, "-o", output, *inputs])
            command.succeeded.connect(partial(ended, f"“{output.stem}” is built.", choices))
            command.failed.connect(lambda problem: ended(problem, {}))

        def again(senders: list[str]) -> None:
            self.build(name, [*options, *(f"--sender={each}" for each in senders or [""])], inputs)

        name = name.strip() or inputs[0].name.partition(".")[0]
        self._begin(f"Building “{name}”…", partial(self._services.own_models.new_path, name), start)

    def use_alone(self, name: str) -> None:
        self._services.change_settings(own_models=(name,), own_models_only=True)

    def add(self, files: list[Path]) -> None:
        def copy() -> None:
            from nextword_desktop.model.ngrams import NgramModel

            for file in files:
                NgramModel(file)
                self._services.own_models.add(file)

        self.queue.run(copy, lambda _: self.changed.emit(), self._fail)

    def delete(self, model: Path) -> None:
        set_own_model(self._services, model.stem, on=False)
        self.queue.run(model.unlink, lambda _: self.changed.emit(), self._fail)

    def report_on_model(self, parent: QWidget, name: str, model: Path) -> None:
        self._report(parent, name, [], lambda: model)

    def report_on_text(self, parent: QWidget) -> None:
        tab = self._current()
        name, lines = Path(tab.name).stem, tab.editor.buffer.lines.copy()

        def write_copy() -> Path:
            make_private_folder(self._scratch)
            copy = self._scratch / f"{file_name(name)}.txt"
            copy.write_text("\n".join(lines), encoding="utf-8-sig", errors="replace")
            return copy

        if any(map(str.strip, lines)):
            self._report(parent, name, ["--language", self.language], write_copy)
        else:
            self.tell("The document is empty, so there is nothing to report on.")

    def write_report(
        self, name: str, options: list[str], subject: Callable[[], Path], page: Path, done: Command
    ) -> None:
        """`subject` is called off the GUI thread, and gives the file to report on."""

        def start(source: Path) -> None:
            command = self._run(["report", *options, "-o", page, source])
            command.succeeded.connect(done)
            command.failed.connect(self.tell)

        self._begin(f"Writing the report on “{name}”…", subject, start)

    def tell(self, message: str, choices: Mapping[str, Command] | None = None) -> None:
        """On the dialog if it is open, and else in the window."""
        self._clear_boards()
        self._boards[-1].tell(TOPIC, message, choices)

    def _report(
        self, parent: QWidget, name: str, options: list[str], subject: Callable[[], Path]
    ) -> None:
        def chosen(page: Path) -> None:
            self.write_report(name, options, subject, page, partial(self._show_report, page))

        proposal = Path(f"{file_name(name)} report.html")
        prompts.choose_target(parent, self._services, "Save the Report", proposal, "html", chosen)

    def _show_report(self, page: Path) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(page))
        self.tell(f"The report is in {page}.")

    def _begin(self, task: str, prepare: Callable[[], Path], start: Callable[[Path], None]) -> None:
        if not self._task:
            self._task = task
            self.changed.emit()
            self.queue.run(prepare, start, self._fail)

    def _run(self, arguments: list[str | Path]) -> RunningCommand:
        self._command = RunningCommand(self, self._services.home, [*arguments, "--progress-json"])
        self._command.ended.connect(self._end)
        for board in self._boards:
            self._show_progress(board)
        return self._command

    def _show_progress(self, board: Notices) -> None:
        if self._command:
            self._command.show_on(board, TOPIC, self._task)

    def _fail(self, error: NextwordError) -> None:
        if not self._command:
            self._end()
        self.tell(str(error))

    def _end(self) -> None:
        self._command, self._task = None, ""
        self._clear_boards()
        self._clear_scratch()
        self.changed.emit()

    def _clear_boards(self) -> None:
        for board in self._boards:
            board.clear(TOPIC)

    def _clear_scratch(self) -> None:
        """The copy of a document must not outlast its report, even if the program was killed."""
        self._services.own_files.run(partial(shutil.rmtree, self._scratch, ignore_errors=True))
