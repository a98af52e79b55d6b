"""Joins the editor to the prediction thread, and decides whether a shown word may be accepted."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from nextword_desktop.engine.worker import Answer, Neural, Request, Worker
from nextword_desktop.neural.prompt import safe_cut
from nextword_desktop.storage.settings import Settings
from nextword_desktop.text import folding
from nextword_desktop.text.buffer import Place
from nextword_desktop.text.cursor import locate
from nextword_desktop.text.gate import DOUBTFUL_CHUNKS
from nextword_desktop.ui.access.repeat_guard import RepeatGuard
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.editor.text_area import Edited
from nextword_desktop.ui.models.selection import LoadPredictor, ModelSelection
from nextword_desktop.ui.pace import Pace
from nextword_desktop.ui.system.background import single_shot
from nextword_desktop.ui.system.services import Services

if TYPE_CHECKING:
    from nextword_desktop.predict.ngram_counts import NgramCounts

_LINES_ABOVE = 2


class _Word(NamedTuple):
    """Identifies the word being typed, for as long as only its letters change."""

    text: int
    line: int
    head: str


class SuggestionController(QObject):
    suggested = Signal(object)
    """An `Answer` to show."""
    became_ready = Signal()
    became_unavailable = Signal(str)
    neural_changed = Signal(Neural, str)
    """With what went wrong, if it failed."""
    saved_keys = Signal(int)
    banning_changed = Signal(bool)
    banned = Signal(str)

    def __init__(self, parent: QObject, services: Services, load: LoadPredictor) -> None:
        super().__init__(parent)
        self._services = services
        self._load = load
        self._choice = ModelSelection.of(services)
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
        self._pace = Pace()
        self._dismissed: Request | None = None
        self._may_relabel = False
        self._neural_on: bool | None = None
        self._neural_held = False
        # Fires once the key has been painted, and once for any number of changes.
        self._timer = single_shot(self, 0, self._ask)
        services.settings_changed.connect(self._configure)
        self._configure(services.settings)

    @property
    def is_current(self) -> bool:
        """Whether the words on show are those for the text and cursor as they are."""
        answered = self._asked and self._shown and self._shown[0].request is self._asked[0]
        return bool(answered) and not self._timer.isActive()

    @property
    def language(self) -> str:
        """That of the words on show."""
        return self._shown[0].language if self._shown else ""

    def watch(self, editor: Editor) -> None:
        self._editors.append(editor)
        editor.escaped.connect(self._on_escape)
        editor.stepped.connect(self._pace.note_key)
        editor.phrase_requested.connect(self._take_phrase)
        editor.edited.connect(partial(self._on_edit, editor))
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

    def teach(self, lesson: "NgramCounts | None", *, afresh: bool = False) -> None:
        self.worker.teach(lesson, afresh=afresh)
        self._timer.start()

    def hold_neural(self, held: bool) -> None:
        """Let go of the neural model while its files are changed, and then look for it again."""
        self._neural_held, self._neural_on = held, None
        self._configure(self._services.settings)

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
            shown = self._shown[0] if self._shown else None
            if not self._shown or self._shown[1] != here:
                self._shown_for = {}
            elif shown and shown.request == answer.request and not self._may_relabel:
                # Even Ctrl brings a new answer, and the finger is then on its way to a label.
                late = answer.is_neural and not shown.is_neural
                answer = shown._replace(request=answer.request) if late else answer
            self._may_relabel = False
            self._shown = answer, here
            self._shown_for[answer.request.before] = answer.words
            self.suggested.emit(answer)

    def continued(self, request: Request, words: tuple[str, ...]) -> None:
        editor = self._editor
        is_wanted = self._asked and request is self._asked[0] and request != self._dismissed
        if editor and is_wanted and self.is_current and not editor.grey.words:
            editor.grey.show(words, locate(request.before).prefix)

    def neural_became(self, state: Neural, problem: str) -> None:
        self.neural_changed.emit(state, problem)
        if state is Neural.ON:
            self._timer.start()  # So that it reads the text before the next key.

    def caught_up(self) -> None:
        self._timer.start()

    def failed(self, message: str) -> None:
        self._shown = None
        self.became_unavailable.emit(message)

    def _new_worker(self) -> Worker:
        services = self._services
        load = partial(self._load, self._choice)
        return Worker(services.dispatcher, services.neural_home, load, self)

    def _configure(self, settings: Settings) -> None:
        if (choice := ModelSelection.of(self._services)) != self._choice:
            self._choice = choice
            self.worker.stop()
            self.worker, self._neural_on = self._new_worker(), None
            for editor in self._editors:
                self._on_replace(editor)
            self.worker.start()
        self.worker.configure(settings)
        if (on := settings.neural and not self._neural_held) != self._neural_on:
            self._neural_on = on
            self.worker.switch_neural(on)
        self._may_relabel = True
        self._timer.start()

    def _take_phrase(self, count: int) -> None:
        if self._editor and self._editor.grey.words and self._guard.allows():
            self.saved_keys.emit(self._editor.take_phrase(count))

    def _on_escape(self) -> None:
        self.set_banning(False)
        self._dismissed = self._look(self._editor)[0] if self._editor else None

    def _make_way(self) -> None:
        self.worker.make_way()
        self._timer.start()

    def _on_edit(self, editor: Editor, edited: Edited) -> None:
        self.set_banning(False)
        if edited.old_lines != edited.new_lines:
            # With the lines around them, which may announce a password or be one.
            lines, first = editor.buffer.lines, edited.change.start.line
            end = first + len(edited.new_lines)
            above = lines[max(first - DOUBTFUL_CHUNKS, 0) : first]
            below = lines[end : end + DOUBTFUL_CHUNKS]
            old, new = ([*above, *each, *below] for each in (edited.old_lines, edited.new_lines))
            self.worker.change_text(id(editor), old, new)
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
            self.worker.ask(request, self._pace.deadline())

    def _look(self, editor: Editor) -> tuple[Request, _Word, str]:
        start, end = editor.selection()
        before, after = editor.sides()
        prefix = locate(before, after).prefix
        here = _Word(id(editor), start.line, before[: len(before) - len(prefix)])
        lines = tuple(editor.buffer.lines[line] for line in {start.line, end.line})
        wants_phrase = (
            self._services.settings.phrases
            and start == end
            and bool(before.strip())
            and not after.strip()
            and editor.hasFocus()
            and not (editor.is_composing or editor.isReadOnly())
        )
        first_line = start.line
        if len(self._choice.languages) + len(self._choice.own) > 1:
            # The lines above say which language a new one is likely to be in.
            first_line = max(start.line - _LINES_ABOVE, 0)
            near = editor.buffer.lines[first_line : start.line]
            lines, before = (*near, *lines), "\n".join([*near, before])
        passed_over: frozenset[str] = frozenset()
        if self._services.settings.skip_passed_over and self._shown and self._shown[1] == here:
            earlier = (
                words
                for typed, words in self._shown_for.items()
                if typed != before and before.startswith(typed)
            )
            passed_over = frozenset(folding.spelling(word) for words in earlier for word in words)
        above = _text_above(editor, first_line) if self._neural_on else ""
        request = Request(id(editor), lines, before, after, passed_over, above, wants_phrase)
        return request, here, prefix


def _text_above(editor: Editor, line: int) -> str:
    start = editor.place_of(safe_cut(editor.position_of(Place(line, 0))))
    lines = editor.buffer.lines[start.line : line]
    return "\n".join([lines[0][start.column :], *lines[1:], ""]) if lines else ""
