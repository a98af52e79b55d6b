"""Getting a text into an editor without holding up the window: read apart, then shown in pieces."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QProgressBar

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.disk import fingerprint
from nextword_desktop.storage.opening import read_file
from nextword_desktop.storage.recovery import Origin, RecoveryCopy
from nextword_desktop.storage.saving import encodes_to
from nextword_desktop.text.buffer import Buffer, Place, Span
from nextword_desktop.ui.editor import qt_text
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.system.background import Dispatcher, IoQueue, single_shot
from nextword_desktop.ui.widgets.notices import Notices

_TOPIC = "loading"
_QUIET_MS = 250
_MOST_LINES = 3000
_MOST_CHARACTERS = 300_000


@dataclass(frozen=True)
class Loaded:
    buffer: Buffer
    origin: Origin
    unsaved: bool = False
    place: Place | None = None
    remark: str = ""


def from_file(path: Path, codec: str | None, *, may_be_new: bool = False) -> Loaded:
    if may_be_new and not os.path.lexists(path) and os.path.isdir(path.parent):  # noqa: PTH112 - It never raises.
        return Loaded(Buffer([""], [], os.linesep), Origin(path))
    file = read_file(path, codec)
    origin = Origin(path, file.encoding, file.fingerprint, file.round_trips)
    return Loaded(Buffer(file.lines, file.ends, os.linesep), origin, remark=file.remark())


def from_recovery(copy: RecoveryCopy) -> Loaded:
    recovered = copy.read()
    buffer = Buffer(recovered.lines, recovered.ends, os.linesep)
    place = None
    for start, end, pieces, ends in recovered.edits:
        start, end = buffer.clamp(Place(*start)), buffer.clamp(Place(*end))
        buffer.replace(start, end, Span(pieces, ends))
        place = Span(pieces, ends).end_from(start)
    origin = recovered.origin
    if on_disk := _saved_after_all(buffer, origin):
        return Loaded(buffer, on_disk, False, place)
    return Loaded(buffer, origin, True, place, recovered.remark)


def _saved_after_all(buffer: Buffer, origin: Origin) -> Origin | None:
    """A crash can come between a save and the removal of the recovery copy."""
    try:
        found = fingerprint(origin.path) if origin.path else None
    except OSError:
        return None
    if found and encodes_to(buffer.lines, buffer.ends, origin.encoding, found):
        return origin._replace(fingerprint=found, round_trips=True)
    return None


class Loading(QObject):
    """One attempt. Until it has succeeded, the editor keeps the text that it had."""

    def __init__(
        self,
        editor: Editor,
        notices: Notices,
        message: str,
        ended: Callable[[Loaded | NextwordError | None], None],
    ) -> None:
        """`ended` gets None if the user cancelled."""
        super().__init__(editor)
        self._editor, self._notices, self._message, self._ended = editor, notices, message, ended
        self._bar: QProgressBar | None = None
        self._document = qt_text.new_document()
        self._document.setParent(self)
        self._document.setDefaultFont(editor.font())
        self._next_line = 0
        self._patience = single_shot(self, _QUIET_MS, self._show_progress)
        self._pieces = single_shot(self, 0, self._insert_piece)

    def start(self, dispatcher: Dispatcher, read: Callable[[], Loaded]) -> None:
        self._editor.hold_keys()
        self._patience.start()
        self._queue = IoQueue(dispatcher)
        self._queue.run(read, self._on_read, self._end)

    def abandon(self) -> None:
        self._queue.forget_results()
        self._patience.stop()
        self._pieces.stop()
        self._notices.clear(_TOPIC)
        self.deleteLater()

    def _show_progress(self) -> None:
        self._bar = self._notices.progress(_TOPIC, self._message, lambda: self._end(None))

    def _on_read(self, loaded: Loaded) -> None:
        self._loaded = loaded
        self._insert_piece()

    def _insert_piece(self) -> None:
        lines, first = self._loaded.buffer.lines, self._next_line
        count = _MOST_LINES
        while count > 1 and sum(map(len, lines[first : first + count])) > _MOST_CHARACTERS:
            count //= 2
        cursor = QTextCursor(self._document)
        cursor.movePosition(QTextCursor.MoveOperation.End)
        qt_text.insert(cursor, "\n" * bool(first) + "\n".join(lines[first : first + count]))
        self._next_line += count
        if self._next_line >= len(lines):
            self._editor.show_text(self._document, self._loaded.buffer)
            self._end(self._loaded)
            return
        if self._bar and _TOPIC in self._notices.shown:
            self._bar.setMaximum(len(lines))
            self._bar.setValue(self._next_line)
        self._pieces.start()

    def _end(self, result: Loaded | NextwordError | None) -> None:
        self.abandon()
        self._ended(result)
        self._editor.release_keys()
