"""Joins the editors and the suggestion bar to the engine."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from nextword_desktop.engine.engine import Engine
from nextword_desktop.engine.neural_thread import Neural
from nextword_desktop.engine.selection import LoadPredictor, ModelSelection
from nextword_desktop.engine.worker import Listener, ThreadedWorker
from nextword_desktop.neural.prompt import safe_cut
from nextword_desktop.predict.request import Answer, Options, Request
from nextword_desktop.storage.settings import Settings
from nextword_desktop.text.buffer import Place
from nextword_desktop.text.cursor import Cursor
from nextword_desktop.text.gate import DOUBTFUL_CHUNKS
from nextword_desktop.ui.access.repeat_guard import RepeatGuard
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.editor.text_area import Edited
from nextword_desktop.ui.suggestions.bar import SuggestionBar
from nextword_desktop.ui.system.background import single_shot
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import Command

if TYPE_CHECKING:
    from nextword_desktop.predict.counting import NgramCounts


class SuggestionController(QObject):
    suggested = Signal(object)
    """The `Answer` that the bar now shows, unless it holds corrections."""
    became_ready = Signal()
    became_unavailable = Signal(str)
    neural_changed = Signal(Neural, str)
    """With what went wrong, if it failed."""
    caught_up = Signal()
    """A large text or the learned words have been counted."""
    correction_chosen = Signal(str)
    saved_keys = Signal(int)
    banning_changed = Signal(bool)
    banned = Signal(str)

    def __init__(self, bar: SuggestionBar, services: Services, load: LoadPredictor) -> None:
        super().__init__(bar)
        self.bar, self._services, self._load = bar, services, load
        self.is_banning = False
        """The next suggestion chosen is one never to show again."""
        self._editors: list[Editor] = []
        self._editor: Editor | None = None
        self._corrections: list[str] | None = None
        self._guard = RepeatGuard(services)
        self._is_loaded = self._awaits_phrase = self._is_held = False
        self._put_off: dict[str, Command] = {}
        self._dismissed: Cursor | None = None
        self._neural_held = False
        self._neural_on: bool | None = None
        # Fires once the key has been painted, and once for any number of changes.
        self._timer = single_shot(self, 0, self._ask)
        self._make_engine(ModelSelection.of(services.settings, services.own_models))
        bar.chosen.connect(self.accept)
        self.became_ready.connect(self._on_loaded)
        self.caught_up.connect(self._timer.start)
        services.settings_changed.connect(self._configure)
        self._configure(services.settings)

    @property
    def is_current(self) -> bool:
        """Whether the words on show are those for the text and cursor as they are."""
        return self.engine.is_current and not self._timer.isActive()

    @property
    def is_settled(self) -> bool:
        """Whether neither words nor a phrase are about to come."""
        return not self._is_loaded or (self.is_current and not self._awaits_phrase)

    def hold(self, held: bool) -> None:
        """Keep what is on offer as it is, at most until the text or the cursor changes."""
        self._is_held = held
        while self._put_off and not held:
            self._put_off.popitem()[1]()

    def watch(self, editor: Editor) -> None:
        self._editors.append(editor)
        editor.escaped.connect(self._on_escape)
        editor.stepped.connect(lambda: self.engine.note_key())
        editor.phrase_requested.connect(self._take_phrase)
        editor.edited.connect(partial(self._on_edit, editor))
        editor.replaced.connect(partial(self._on_replace, editor))
        editor.cursorPositionChanged.connect(self._timer.start)
        editor.selectionChanged.connect(self._timer.start)
        editor.key_pressed.connect(self._make_way)
        editor.accept_requested.connect(self.accept)

    def forget(self, editor: Editor) -> None:
        self._editors.remove(editor)
        self.worker.forget(id(editor))
        if editor is self._editor:
            self._editor = self.engine.offer = None

    def follow(self, editor: Editor) -> None:
        self._editor = editor
        self._timer.start()

    def add_learned(self, counts: NgramCounts | None, *, afresh: bool = False) -> None:
        if afresh:
            self.worker.forget_learned()
        if counts:
            self.worker.add_learned(counts)
        self._timer.start()

    def hold_neural(self, held: bool) -> None:
        """Let go of the neural model while its files are changed, and then look for it again."""
        self._neural_held, self._neural_on = held, None
        self._configure(self._services.settings)

    def set_banning(self, banning: bool) -> None:
        if banning != self.is_banning:
            self.is_banning = banning
            self.banning_changed.emit(banning)

    def show_corrections(self, examples: Mapping[str, str] | None, about: str) -> None:
        """They take the place of the suggestions, until None gives it back."""
        if self._is_held:
            self._put_off["corrections"] = partial(self.show_corrections, examples, about)
            return
        self._corrections = None if examples is None else list(examples)
        if examples is None:
            self.bar.show_words(self._words())
        else:
            self.bar.show_corrections(examples, about)
            if self._editor:
                self._editor.grey.clear()

    def accept(self, slot: int) -> None:
        editor, words = self._editor, self._words()
        if not editor or slot >= len(words):
            return
        if self.is_banning:
            self._guard.allows()
            self.set_banning(False)
            self.banned.emit(words[slot])
            return
        if self._corrections:
            if self._guard.allows():
                self.correction_chosen.emit(words[slot])
            return
        space = self._services.settings.auto_space
        edit = self.engine.accept(slot, _cursor(editor)[0], id(editor), space=space)
        if edit and self._guard.allows():
            self.saved_keys.emit(editor.accept(edit))
            editor.setFocus()

    def _words(self) -> list[str]:
        if self._corrections is not None:
            return self._corrections
        return self.engine.offer.words if self.engine.offer else []

    def _on_loaded(self) -> None:
        self._is_loaded = True

    def _on_neural(self, state: Neural, problem: str) -> None:
        self.neural_changed.emit(state, problem)
        if state is Neural.ON:
            self._timer.start()  # So that it reads the text before the next key.

    def _make_engine(self, selection: ModelSelection) -> None:
        self.selection = selection
        self._neural_on, self._is_loaded = None, False
        ready, failed = self.became_ready.emit, self.became_unavailable.emit
        listener = Listener(ready, failed, self._on_neural, self.caught_up.emit)
        post = self._services.dispatcher.post
        self.worker = ThreadedWorker(partial(self._load, selection), post, listener)
        self.engine = Engine(self.worker, self._show_words, self._show_phrase)

    def _configure(self, settings: Settings) -> None:
        self.hold(False)
        if (selection := ModelSelection.of(settings, self._services.own_models)) != self.selection:
            self.worker.stop()
            self._make_engine(selection)
            for editor in self._editors:
                self._on_replace(editor)
            self.worker.start()
        self._options = Options.of(settings)
        if (on := settings.neural and not self._neural_held) != self._neural_on:
            self._neural_on = on
            self.worker.switch_neural(self._services.neural_home, on=on)
        self._timer.start()

    def _show_words(self, answer: Answer) -> None:
        if self._corrections is None:
            self.bar.show_words(answer.words)
        if self._editor:
            self._editor.profile = answer.profile
        self.suggested.emit(answer)

    def _show_phrase(self, answer: Answer) -> None:
        self._awaits_phrase = False
        editor = self._editor if self._corrections is None else None
        if editor and answer.phrase.words and self.is_current and not editor.grey.words:
            editor.grey.show(answer.phrase.words, answer.request.cursor.prefix)

    def _take_phrase(self, count: int) -> None:
        if self._editor and self._editor.grey.words and self._guard.allows():
            self.saved_keys.emit(self._editor.take_phrase(count))

    def _on_escape(self) -> None:
        self.set_banning(False)
        if self._editor:
            self._dismissed, self._awaits_phrase = _cursor(self._editor)[0], False
            self.engine.dismiss_phrase(self._dismissed)

    def _make_way(self) -> None:
        self.worker.make_way()
        self._timer.start()

    def _on_edit(self, editor: Editor, edited: Edited) -> None:
        self.set_banning(False)
        if edited.old_lines != edited.new_lines:
            first = edited.change.start.line
            above, below = _margins(editor, first, first + len(edited.new_lines) - 1)
            old, new = ([*above, *each, *below] for each in (edited.old_lines, edited.new_lines))
            self.worker.edit(id(editor), old, new)
        self._timer.start()

    def _on_replace(self, editor: Editor) -> None:
        self.worker.forget(id(editor))
        self.worker.edit(id(editor), [], editor.buffer.lines.copy())
        self._timer.start()

    def _ask(self) -> None:
        if not (editor := self._editor):
            return
        (cursor, lines), (before, after) = _cursor(editor), editor.sides()
        if self._is_held and self.engine.offer and self.engine.offer.request.cursor == cursor:
            self._put_off["words"] = self._timer.start
            return
        self.hold(False)
        wants_phrase = (
            self._services.settings.phrases
            and bool(before.strip())
            and not (after.strip() or editor.textCursor().hasSelection())
            and editor.hasFocus()
            and not (editor.is_composing or editor.isReadOnly())
        )
        self._awaits_phrase = wants_phrase and cursor != self._dismissed
        above = _text_above(editor) if self._neural_on else ""
        slots = self._services.settings.suggestion_count
        request = Request(cursor, self._options, slots, wants_phrase, True, above)
        self.engine.ask(request, id(editor), lines)


def _margins(editor: Editor, first: int, last: int) -> tuple[list[str], list[str]]:
    """The lines around some others, which may announce a password or be one."""
    lines, reach = editor.buffer.lines, DOUBTFUL_CHUNKS
    return lines[max(first - reach, 0) : first], lines[last + 1 : last + 1 + reach]


def _cursor(editor: Editor) -> tuple[Cursor, list[str]]:
    """With its whole lines. A selection is left out."""
    (start, end), (before, after) = editor.selection(), editor.sides()
    above, below = _margins(editor, start.line, end.line)
    own = [editor.buffer.lines[line] for line in sorted({start.line, end.line})]
    return Cursor.at("\n".join([*above, before]), "\n".join([after, *below])), above + own + below


def _text_above(editor: Editor) -> str:
    line = max(editor.selection()[0].line - DOUBTFUL_CHUNKS, 0)
    start = editor.place_of(safe_cut(editor.position_of(Place(line, 0))))
    lines = editor.buffer.lines[start.line : line]
    return "\n".join([lines[0][start.column :], *lines[1:], ""]) if lines else ""
