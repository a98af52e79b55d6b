"""Joins the editor in view and the suggestion buttons to the writer's spelling state."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from nextword_desktop.engine.excerpts import sections
from nextword_desktop.engine.marks import PlacedMark
from nextword_desktop.engine.spelling import Spelling
from nextword_desktop.predict.request import Options
from nextword_desktop.storage.settings import Settings
from nextword_desktop.text.buffer import Place
from nextword_desktop.ui.editor.decorations import Decoration, Style
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.editor.text_area import Edited
from nextword_desktop.ui.suggestions.controller import SuggestionController
from nextword_desktop.ui.system.background import single_shot
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.notices import Notices

_AFTER_A_KEY_MS, _AFTER_A_MOVE_MS = 250, 50
_TOPIC = "spelling"


class SpellingController(QObject):
    current_changed = Signal(object)
    """The mark that the cursor is now in, or None."""
    status_changed = Signal(str)
    add_requested = Signal(str)

    def __init__(
        self, services: Services, notices: Notices, suggestions: SuggestionController
    ) -> None:
        super().__init__(suggestions)
        self._notices, self._suggestions = notices, suggestions
        self._editor: Editor | None = None
        self._has_model = True
        self._shown: object = None
        self.state = Spelling(
            lambda job, reply: suggestions.worker.check(job, reply),
            services.dispatcher.post,
            self._show,
        )
        self._pause = single_shot(self, _AFTER_A_KEY_MS, self._check)
        # While an edit is being made, the cursor moves before the buffer has followed.
        self._moved = single_shot(self, 0, self._follow_cursor)
        suggestions.bar.next_mark.clicked.connect(self.go_to_next)
        suggestions.correction_chosen.connect(self.correct)
        suggestions.suggested.connect(self._show_current)  # It may be in another language.
        suggestions.became_ready.connect(partial(self._on_model, is_there=True))
        suggestions.became_unavailable.connect(lambda _: self._on_model(is_there=False))
        suggestions.neural_changed.connect(self.check_again)
        suggestions.caught_up.connect(self.check_again)
        services.settings_changed.connect(self._configure)
        self._configure(services.settings)

    @property
    def is_done(self) -> bool:
        return self.state.is_done and not (self._pause.isActive() or self._moved.isActive())

    def watch(self, editor: Editor) -> None:
        editor.edited.connect(partial(self._on_edit, editor))
        editor.stepped.connect(partial(self._on_step, editor))
        editor.replaced.connect(partial(self._on_replace, editor))
        editor.cursorPositionChanged.connect(self._moved.start)
        editor.cursorPositionChanged.connect(self.state.stop_searching)
        editor.selectionChanged.connect(self._moved.start)
        editor.view_changed.connect(self._check_soon)
        editor.escaped.connect(self._stop_searching)

    def follow(self, editor: Editor) -> None:
        if editor is not self._editor:
            self._editor = editor
            self._on_replace(editor)

    def check_again(self) -> None:
        self.state.outdate()
        self._check_soon()

    def example(self, word: str) -> str:
        return self._editor.profile.example(word) if self._editor else ""

    def correct(self, word: str) -> None:
        editor, mark = self._editor, self.state.current
        # The cursor may have left since the corrections were shown.
        if editor and mark and word in mark.suggestions and mark.holds(*editor.selection()):
            if not editor.is_composing:
                editor.edit([editor.buffer.change(mark.start, mark.end, word)], typed=True)
                self.state.note_correction(mark)
            editor.setFocus()

    def add(self) -> None:
        if mark := self.state.current:
            self.state.unmark(mark.written)
            self.add_requested.emit(mark.written)
            self._show()

    def ignore(self) -> None:
        if mark := self.state.current:
            self.state.ignore(mark.written)
            self._show()

    def point_at(self, place: Place) -> PlacedMark | None:
        """Put the cursor in the mark at a place, unless that is within a selection."""
        if not self._editor:
            return None
        first, last = self._editor.selection()
        if not first <= place <= last and any(e.holds(place, place) for e in self.state.marks):
            self._editor.select(place)
        self._follow_cursor()
        mark = self.state.current
        return mark if mark and mark.holds(place, place) else None

    def go_to_next(self) -> None:
        if self._is_on():
            self._follow_cursor()
            self.state.find_next(self._go_to)
            self._show()
        elif self._has_model:
            self._notices.tell(_TOPIC, "Marking is switched off. The Spelling menu turns it on.")
        else:
            self._notices.tell(_TOPIC, "Spelling cannot be checked without a model.")

    def _go_to(self, mark: PlacedMark | None) -> None:
        if mark and self._editor:
            self._editor.select(mark.end)
            self._editor.setFocus()
            self._follow_cursor()
        else:
            self._notices.tell(_TOPIC, "No spelling mistake was found in this text.")
            self._check_soon()
            self._show()

    def _stop_searching(self) -> None:
        self.state.stop_searching()
        self._check_soon()
        self._show()

    def _is_on(self) -> bool:
        return self._has_model and bool(self.state.options.spelling_languages)

    def _configure(self, settings: Settings) -> None:
        if (options := Options.of(settings)) != self.state.options:
            self.state.options = options
            self.state.outdate()
        self._check_soon()

    def _on_model(self, *, is_there: bool) -> None:
        self._has_model = is_there
        self.check_again()

    def _on_replace(self, editor: Editor) -> None:
        if editor is self._editor:
            self.state.follow(id(editor), editor.buffer.lines)
            self._notices.clear(_TOPIC)
            self._moved.start()
            self._show()

    def _on_edit(self, editor: Editor, edited: Edited) -> None:
        if editor is self._editor:
            self.state.note_change(edited.change)
            if not edited.typed:  # It may be far from the word that was being typed.
                editor.viewport().update()

    def _on_step(self, editor: Editor) -> None:
        if editor is self._editor:
            self.state.note_step(editor.place())
            self._notices.clear(_TOPIC)
            self._pause.start(_AFTER_A_KEY_MS)
            self._show(repaint=False)

    def _follow_cursor(self) -> None:
        self._moved.stop()
        if self._editor and self.state.select(*self._editor.selection()):
            self._show()
        self._check_soon()

    def _check_soon(self) -> None:
        if not self._pause.isActive():
            self._pause.start(_AFTER_A_MOVE_MS)

    def _check(self) -> None:
        if not self._is_on():
            self.state.stop_searching()
        if editor := self._editor:
            in_view = editor.columns_in_view() if self._is_on() else ()
            self.state.view([section for each in in_view for section in sections(*each)])
            self._show()

    def _show(self, *, repaint: bool = True) -> None:
        if self._editor:
            marks, current = self.state.marks, self.state.current
            styled = [(mark, Style.DOUBLE if mark.is_word else Style.WAVY) for mark in marks]
            styled += [(current, Style.TINTED)] if current else []
            shown = [Decoration(mark.start, mark.end, style) for mark, style in styled]
            self._editor.decorations.show(shown, repaint=repaint or bool(self._shown))
        self._show_current()

    def _show_current(self) -> None:
        mark, is_searching = self.state.current, self.state.is_searching
        examples = {word: self.example(word) for word in mark.suggestions} if mark else None
        shown = (mark, examples, is_searching) if mark or is_searching else None
        if shown != self._shown:
            self._shown = shown
            about = self._about(mark) if mark else ""
            self._suggestions.show_corrections(examples, about)
            self.current_changed.emit(mark)
            self.status_changed.emit("Looking for the next mark…" if is_searching else about)

    def _about(self, mark: PlacedMark) -> str:
        if not mark.is_word:
            return f"“{mark.written}” is not a known word."
        example = self.example(mark.written)
        return f"“{mark.written}”{example and f', as in “{example}”,'} may be a mistake here."
