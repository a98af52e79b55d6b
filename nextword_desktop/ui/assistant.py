"""Joins the editor to the prediction thread, and decides whether a shown word may be accepted."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from nextword_desktop.storage.settings import Settings
from nextword_desktop.text import folding
from nextword_desktop.text.cursor import locate
from nextword_desktop.ui.background import single_shot
from nextword_desktop.ui.editor import Editor
from nextword_desktop.ui.guard import RepeatGuard
from nextword_desktop.ui.services import Services
from nextword_desktop.ui.text_area import Edited
from nextword_desktop.ui.worker import Answer, LoadPredictor, Request, Worker

if TYPE_CHECKING:
    from nextword_desktop.storage.lesson import Lesson

_LINES_ABOVE = 2


class _Word(NamedTuple):
    """Identifies the word being typed, for as long as only its letters change."""

    text: int
    line: int
    head: str


class Assistant(QObject):
    suggested = Signal(object)
    """An `Answer` to show."""
    became_ready = Signal()
    became_unavailable = Signal(str)
    saved_keys = Signal(int)
    banning_changed = Signal(bool)
    banned = Signal(str)

    def __init__(self, parent: QObject, services: Services, load: LoadPredictor) -> None:
        super().__init__(parent)
        self._services = services
        self._load = load
        self._languages = services.settings.languages
        self.worker = self._new_worker()
        self.is_banning = False
        """The next suggestion chosen is one never to show again."""
        self._editors: list[Editor] = []
        self._editor: Editor | None = None
        self._asked: tuple[Request, _Word] | None = None
        self._shown: tuple[Answer, _Word] | None = None
        self._shown_for: dict[str, list[str]] = {}
        self._begun: tuple[_Word, str] | None = None
        self._guard = RepeatGuard(services)
        # Fires once the key has been painted, and once for any number of changes.
        self._timer = single_shot(self, 0, self._ask)
        services.settings_changed.connect(self._configure)
        self._configure(services.settings)

    @property
    def is_current(self) -> bool:
        """Whether the words on show are those for the text and cursor as they are."""
        answered = self._asked and self._shown and self._shown[0].request is self._asked[0]
        return bool(answered) and not self._timer.isActive()

    def watch(self, editor: Editor) -> None:
        self._editors.append(editor)
        editor.escaped.connect(partial(self.set_banning, False))
        editor.edited.connect(partial(self._on_edit, id(editor)))
        editor.replaced.connect(partial(self._on_replace, editor))
        editor.cursorPositionChanged.connect(self._timer.start)
        editor.selectionChanged.connect(self._timer.start)
        editor.key_pressed.connect(self._make_way)
        editor.accept_requested.connect(self.accept)

    def forget(self, editor: Editor) -> None:
        self._editors.remove(editor)
        self.worker.forget_text(id(editor))
        if editor is self._editor:
            self._editor = self._shown = self._asked = None

    def follow(self, editor: Editor) -> None:
        self._editor = editor
        self._timer.start()

    def teach(self, lesson: "Lesson | None", *, afresh: bool = False) -> None:
        self.worker.teach(lesson, afresh=afresh)
        self._timer.start()

    def set_banning(self, banning: bool) -> None:
        if banning != self.is_banning:
            self.is_banning = banning
            self.banning_changed.emit(banning)

    def accept(self, slot: int) -> None:
        editor = self._editor
        if not editor or not self._shown or slot >= len(self._shown[0].words):
            return
        answer, shown_at = self._shown
        word = answer.words[slot]
        if self.is_banning:
            self._guard.allows()
            self.set_banning(False)
            self.banned.emit(word)
            return
        request, here, prefix = self._look(editor)
        current = (request.before, request.after) == (answer.request.before, answer.request.after)
        if here != shown_at or not (current or folding.continues(word, prefix)):
            return
        if self._guard.allows():
            typed_in_front = self._begun == (here, request.after)
            one_word = current and answer.one_word and not typed_in_front
            self.saved_keys.emit(editor.accept(word, one_word=one_word))
            editor.setFocus()

    def loaded(self) -> None:
        self.became_ready.emit()

    def answered(self, answer: Answer) -> None:
        # An answer that was overtaken would only flicker.
        if self._asked and answer.request is self._asked[0]:
            here = self._asked[1]
            if not self._shown or self._shown[1] != here:
                self._shown_for = {}
            self._shown = answer, here
            self._shown_for[answer.request.before] = answer.words
            self.suggested.emit(answer)

    def caught_up(self) -> None:
        self._timer.start()

    def failed(self, message: str) -> None:
        self._shown = None
        self.became_unavailable.emit(message)

    def _new_worker(self) -> Worker:
        return Worker(self._services.courier, partial(self._load, self._languages), self)

    def _configure(self, settings: Settings) -> None:
        if settings.languages != self._languages:
            self._languages = settings.languages
            self.worker.stop()
            self.worker = self._new_worker()
            for editor in self._editors:
                self._on_replace(editor)
            self.worker.start()
        self.worker.configure(settings)
        self._timer.start()

    def _make_way(self) -> None:
        self.worker.make_way()
        self._timer.start()

    def _on_edit(self, text: int, edited: Edited) -> None:
        self.set_banning(False)
        if edited.old_lines != edited.new_lines:
            self.worker.change_text(text, edited.old_lines, edited.new_lines)
        self._timer.start()

    def _on_replace(self, editor: Editor) -> None:
        self.worker.forget_text(id(editor))
        self.worker.change_text(id(editor), [], editor.buffer.lines.copy())
        self._timer.start()

    def _ask(self) -> None:
        if self._editor:
            request, here, prefix = self._look(self._editor)
            if not prefix:
                self._begun = here, request.after
            self._asked = request, here
            self.worker.ask(request)

    def _look(self, editor: Editor) -> tuple[Request, _Word, str]:
        start, end = editor.selection()
        before, after = editor.sides()
        prefix = locate(before, after).prefix
        here = _Word(id(editor), start.line, before[: len(before) - len(prefix)])
        lines = tuple(editor.buffer.lines[line] for line in {start.line, end.line})
        if len(self._languages) > 1:
            # The lines above say which language a new one is likely to be in.
            above = editor.buffer.lines[max(start.line - _LINES_ABOVE, 0) : start.line]
            lines, before = (*above, *lines), "\n".join([*above, before])
        passed_over: frozenset[str] = frozenset()
        if self._services.settings.skip_passed_over and self._shown and self._shown[1] == here:
            earlier = (
                words
                for typed, words in self._shown_for.items()
                if typed != before and before.startswith(typed)
            )
            passed_over = frozenset(folding.spelling(word) for words in earlier for word in words)
        return Request(id(editor), lines, before, after, passed_over), here, prefix
