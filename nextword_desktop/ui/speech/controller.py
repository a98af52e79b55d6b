"""What is being spoken, what may interrupt it, and what happens when it ends."""

from collections.abc import Sequence
from enum import IntEnum, auto
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from nextword_desktop.errors import NextwordError
from nextword_desktop.speech import echo
from nextword_desktop.speech.sentences import Extent, sentence_at
from nextword_desktop.speech.speaker import Listener, Speaker
from nextword_desktop.speech.voices import NothingToSayError, Voices
from nextword_desktop.text.buffer import Place
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.editor.text_area import Edited
from nextword_desktop.ui.speech.spoken_text import SpokenText
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.notices import Notices

TOPIC = "speech"
_LONGEST_WAIT_SECONDS = 2


class _Priority(IntEnum):
    """Speech is interrupted only by speech of the same or a higher one."""

    PREVIEW = auto()
    WORD = auto()
    SENTENCE = auto()
    MESSAGE = auto()
    """What the user has asked to have said."""


class _Speech(NamedTuple):
    lines: Sequence[str]
    language: str
    priority: _Priority = _Priority.MESSAGE
    source: SpokenText | None = None
    clears: bool = False


class SpeechController(QObject):
    changed = Signal()
    """Speech has begun or ended."""
    clearing = Signal(object, object, object)
    """With an editor, and the start and end of a message that is about to leave it."""
    fell_back = Signal(str)
    """English has gone to the system's voice: with the damage to our own, or "" if it is absent."""

    def __init__(self, services: Services, notices: Notices) -> None:
        super().__init__(notices)
        self._services, self._notices = services, notices
        self.language = services.settings.languages[0]
        """Of the text at the cursor."""
        post = services.dispatcher.post
        self.voices = Voices(
            services.neural_home, lambda damage: post(partial(self.fell_back.emit, damage))
        )
        self._speaker = Speaker(self.voices, post, Listener(self._on_word, self._on_end))
        self._current: _Speech | None = None
        self._waiting: _Speech | None = None
        self._last_message: _Speech | None = None
        self._last_problem = ""

    @property
    def is_silent(self) -> bool:
        return not self._current

    @property
    def can_stop(self) -> bool:
        """A single word is over before anyone could stop it."""
        return bool(self._current and self._current.priority >= _Priority.SENTENCE)

    @property
    def can_repeat(self) -> bool:
        return bool(self._last_message)

    def watch(self, editor: Editor) -> None:
        editor.edited.connect(self._echo)
        editor.replaced.connect(partial(self.forget, editor))

    def forget(self, editor: Editor) -> None:
        """Its text is going."""
        if self._current and self._current.source and self._current.source.editor is editor:
            self.stop()

    def speak(self, editor: Editor) -> None:
        """The selection, or all if there is none."""
        start, end = editor.selection()
        self.speak_all(editor) if start == end else self.speak_part(editor, start, end)

    def speak_all(self, editor: Editor, *, clear: bool = False) -> None:
        """The text is cleared only when all of it has been said."""
        self.speak_part(editor, Place(0, 0), editor.buffer.end(), clear=clear)

    def speak_sentence(self, editor: Editor) -> None:
        line, column = _last_written(editor)
        start, end = sentence_at(editor.buffer.lines[line], column, self.language)
        self.speak_part(editor, Place(line, start), Place(line, end))

    def speak_line(self, editor: Editor) -> None:
        line = _last_written(editor).line
        self.speak_part(editor, Place(line, 0), Place(line, len(editor.buffer.lines[line])))

    def speak_part(self, editor: Editor, start: Place, end: Place, *, clear: bool = False) -> None:
        source = SpokenText(editor, start, end)
        self._start(_Speech(source.lines, self.language, _Priority.MESSAGE, source, clear))

    def say(self, text: str, language: str = "") -> None:
        self._start(_Speech([text], language or self.language))

    def repeat(self) -> None:
        if self._last_message:
            self._start(self._last_message)

    def preview(self, text: str) -> None:
        """Say a choice that is pointed at or scanned, if the user wants that. "" is no choice."""
        if self._waiting and self._waiting.priority is _Priority.PREVIEW:
            self._waiting = None
        if text and self._services.settings.speak_choices:
            self._offer(_Speech([text], self.language, _Priority.PREVIEW))

    def stop(self) -> None:
        self._speaker.stop()
        self._waiting = None
        self._set_current(None)

    def finish(self) -> None:
        self.stop()
        self._speaker.wait(_LONGEST_WAIT_SECONDS)

    def _echo(self, edited: Edited) -> None:
        settings, (start, removed, inserted) = self._services.settings, edited.change
        is_wanted = settings.speak_words or settings.speak_sentences
        if not (is_wanted and edited.typed) or inserted.is_empty():
            return
        before = edited.old_lines[0][max(start.column - echo.REACH, 0) : start.column]
        edit = before, removed.text()[: echo.REACH], inserted.text()
        if settings.speak_sentences and (text := echo.finished_sentence(*edit, self.language)):
            self._offer(_Speech([text], self.language, _Priority.SENTENCE))
        elif settings.speak_words and (text := echo.finished_words(*edit)):
            self._offer(_Speech([text], self.language, _Priority.WORD))

    def _offer(self, speech: _Speech) -> None:
        """Nothing waits for a message to end: by then it would be out of date."""
        if not self._current or speech.priority >= self._current.priority:
            self._start(speech)
        elif self._current.priority is not _Priority.MESSAGE:
            self._waiting = max(speech, self._waiting or speech, key=lambda each: each.priority)

    def _start(self, speech: _Speech) -> None:
        settings, language = self._services.settings, speech.language
        if speech.priority is _Priority.MESSAGE:
            self._notices.clear(TOPIC)
            self._last_problem = ""
            if any(map(str.strip, speech.lines)):
                self._last_message = _Speech(speech.lines, language)
        if language == "en" and settings.variety:
            language = f"en-{settings.variety}"
        self._waiting = None
        self._speaker.say(speech.lines, language, settings.speech_percent / 100)
        self._set_current(speech)

    def _set_current(self, speech: _Speech | None) -> None:
        if self._current and self._current.source:
            self._current.source.release()
        self._current = speech
        self.changed.emit()

    def _on_word(self, word: Extent) -> None:
        if self._current and self._current.source:
            self._current.source.highlight(word)

    def _on_end(self, error: NextwordError | None) -> None:
        ended = self._current
        assert ended
        self._set_current(None)
        if error:
            self._report(error, ended)
        else:
            self._last_problem = ""
            if ended.clears and ended.source and ended.source.whole:
                self.clearing.emit(ended.source.editor, *ended.source.whole)
                ended.source.remove()
        if self._waiting:
            self._start(self._waiting)

    def _report(self, error: NextwordError, speech: _Speech) -> None:
        """Once, and not again for each word that is typed."""
        is_asked_for = speech.priority is _Priority.MESSAGE
        if str(error) != self._last_problem and (
            is_asked_for or not isinstance(error, NothingToSayError)
        ):
            self._last_problem = str(error)
            self._notices.tell(TOPIC, str(error))


def _last_written(editor: Editor) -> Place:
    """The cursor, or the end of the line above if it is on an empty one."""
    (line, column), lines = editor.place(), editor.buffer.lines
    if line and not lines[line].strip():
        return Place(line - 1, len(lines[line - 1]))
    return Place(line, column)
