"""`nextword --self-test`: the real window does its main job, in a temporary folder."""

import contextlib
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressBar

from nextword_desktop.engine.neural_thread import Neural
from nextword_desktop.errors import NextwordError
from nextword_desktop.predict.request import Answer
from nextword_desktop.speech.sound import Sound
from nextword_desktop.storage.paths import user_folder
from nextword_desktop.ui.access.named_keys import send_character, send_key
from nextword_desktop.ui.models import workshop
from nextword_desktop.ui.models.selection import selection_of
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.window import Window

_PATIENCE_SECONDS = 120


def wait_until(condition: Callable[[], object], seconds: float = _PATIENCE_SECONDS) -> bool:
    """Run the event loop until `condition` holds."""
    loop, timer = QEventLoop(), QTimer()
    deadline = time.monotonic() + seconds

    def look() -> None:
        if time.monotonic() > deadline:
            loop.exit(1)
        elif condition():
            loop.exit(0)

    timer.timeout.connect(look)
    timer.start(1)
    gave_up = loop.exec()
    timer.stop()
    return not gave_up


def self_test(model: Path | None, files: Sequence[Path] = ()) -> int:
    """With a file, more features are tried on a copy of it, and timed."""
    with tempfile.TemporaryDirectory() as folder:
        services = Services(Path(folder, "home"), neural_home=user_folder())
        offers = {"learning_offered": True, "neural_offered": True, "access": "keyboard"}
        services.change_settings(learning="on", **offers)
        test = _Test(Window(services, selection_of(services).replaced_by(model)), Path(folder))
        try:
            test.start()
            test.write()
            test.write_with_neural_model()
            test.correct_spelling()
            test.make_speech()
            for file in files:
                test.work_on(file)
        finally:
            test.window.finish()
    print("The self-test passed.")
    return 0


class _Test:
    def __init__(self, window: Window, folder: Path) -> None:
        self.window, self._folder = window, folder
        self._answers: list[Answer] = []
        window.suggestions.suggested.connect(self._answers.append)

    def start(self) -> None:
        window = self.window
        with self._step("window", lambda: not window.windowIcon().pixmap(32).isNull()):
            window.show()
        with self._step("first suggestions", lambda: window.suggestions.is_current):
            window.suggestions.worker.start()

    def write(self) -> None:
        window, path = self.window, self._folder / "self-test.txt"
        path.write_text("Grüße für später.\n", encoding="utf-8", newline="")
        with self._step("open", lambda: self._lines() == ["Grüße für später.", ""]):
            window.tabs.open(path)
        self._type_and_accept("")
        if self._lines()[-1] != "Thank you very much ":
            raise NextwordError("The self-test failed: “much” does not follow “Thank you very”.")
        expected = "Grüße für später.\nThank you very much ".encode()
        with self._step("save", lambda: self._is_saved() and path.read_bytes() == expected):
            window.tabs.save(window.tabs.current)
        learned: list[tuple[str, int]] = []
        with self._step("learn", lambda: ("much", 1) in learned):
            window.learner.run(lambda learner: learner.store.words(), learned.extend)

    def write_with_neural_model(self) -> None:
        neural = self.window.neural
        if neural.state in (Neural.LOADING, Neural.ON):
            with self._step("neural model", lambda: neural.state is Neural.ON):
                pass
            with self._step("neural suggestions", self._gets_neural_answer):
                self._type("for your ")

    def correct_spelling(self) -> None:
        window, editor = self.window, self.window.tabs.current.editor
        state = window.spelling.state
        with self._step("mark", lambda: any(each.written == "becuase" for each in state.marks)):
            self._type("\nI stayed at home becuase it rained.")
        with self._step("next mark", lambda: window.bar.buttons[0].label == "because"):
            editor.select(editor.place()._replace(column=0))
            window.bar.next_mark.click()
        with self._step("correct", lambda: "home because it" in self._lines()[-1]):
            send_key(editor, Qt.Key.Key_1, Qt.KeyboardModifier.ControlModifier)

    def make_speech(self) -> None:
        """Nothing is played, so it needs no sound device."""
        voices = self.window.speech.controller.voices
        made: list[Sound] = []
        if voices.load_english():
            with self._step("speech", lambda: any(any(sound.samples) for sound in made)):
                made += voices.say(["Thank you."], "en")

    def work_on(self, file: Path) -> None:
        window, copy, page = self.window, self._folder / "copy.txt", self._folder / "report.html"
        services, find = window.services, window.find_bar
        try:
            shutil.copyfile(file, copy)
        except OSError as error:
            raise NextwordError(f"Cannot read {file}: {error.strerror}.") from error
        with self._step("file: open", lambda: not window.tabs.current.is_busy):
            window.tabs.open(copy)
        self._type_and_accept("file: ")
        with self._step("file: find", lambda: " of " in find.count.text()):
            find.summon(replacing=True)
            find.find_field.setText("you")
            find.step(1)
        with self._step("file: replace all", lambda: self._lines()[-1].startswith("Thank ye")):
            find.replace_field.setText("ye")
            find.replace_all()
        find.dismiss()
        with self._step("file: save", self._is_saved):
            window.tabs.save(window.tabs.current)
        with self._step("file: learn", lambda: not window.learner.queue.is_busy):
            pass
        reports: list[object] = []
        with self._step("file: import", lambda: reports):
            window.learner.learn_from_files([copy], None, lambda *_: None, reports.append)
        with self._step("file: switch language", lambda: self._answers[-1].language == "de"):
            services.change_settings(languages=("de",), own_models=())
        with self._step("file: build", lambda: services.own_models.all() and self._is_idle()):
            window.workshop.build("", [], [copy])
        window.notices.clear(workshop.TOPIC)
        with self._step("file: report", lambda: page.exists() and self._is_idle()):
            window.workshop.write_report("copy", [], lambda: copy, page, lambda: None)

    @contextlib.contextmanager
    def _step(self, name: str, is_done: Callable[[], object]) -> Iterator[None]:
        since = time.perf_counter()
        yield
        wait_until(lambda: is_done() or self._complaints())
        if not is_done():
            raise NextwordError(f"The self-test failed at “{name}”. {self._complaints()}")
        print(f"{name:<24}{1000 * (time.perf_counter() - since):8.1f} ms", flush=True)

    def _type_and_accept(self, label: str) -> None:
        window, editor = self.window, self.window.tabs.current.editor
        editor.select(editor.buffer.end())
        self._type("\n" * bool(self._lines()[-1]) + "Thank you very")
        wait_until(lambda: window.suggestions.is_current)
        with self._step(f"{label}type", lambda: window.suggestions.is_current):
            self._type(" ")
        expected = f"Thank you very {window.bar.buttons[0].label} "
        with self._step(f"{label}accept", lambda: self._lines()[-1] == expected):
            send_key(editor, Qt.Key.Key_1, Qt.KeyboardModifier.ControlModifier)

    def _type(self, text: str) -> None:
        editor, plain = self.window.tabs.current.editor, Qt.KeyboardModifier.NoModifier
        for character in text:
            if key := {"\n": Qt.Key.Key_Return, "\b": Qt.Key.Key_Backspace}.get(character):
                send_key(editor, key, plain)
            else:
                send_character(editor, character)

    def _gets_neural_answer(self) -> bool:
        """Types and deletes a letter, since an answer that came late shows only at the next key."""
        last = self._answers[-1]
        if self.window.suggestions.is_current and not last.is_neural:
            self._type("h" if last.request.cursor.before.endswith(" ") else "\b")
        return self.window.suggestions.is_current and last.is_neural

    def _lines(self) -> list[str]:
        return self.window.tabs.current.editor.buffer.lines

    def _is_saved(self) -> bool:
        return not self.window.tabs.current.is_modified

    def _is_idle(self) -> bool:
        return not self.window.workshop.is_busy

    def _complaints(self) -> str:
        boards = self.window.notices, self.window.tabs.current.notices
        notices = (notice for board in boards for notice in board.shown.values())
        return " ".join(each.message for each in notices if not each.findChild(QProgressBar))
