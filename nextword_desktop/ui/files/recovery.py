"""Keeps a tab's recovery copy in step with its text."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.recovery import Edit, Origin, RecoveryCopy
from nextword_desktop.ui.editor.text_area import Edited, TextArea
from nextword_desktop.ui.system.background import IoQueue, single_shot

_DELAY_MS = 250
_RETRY_MS = 3000
# A longer edit is not worth a journal entry, which would be encoded in one stall.
_MOST_LINES_IN_EDIT = 5000


class Recorder(QObject):
    trouble = Signal(str)
    """Why there is no recovery copy; empty once there is one again."""

    def __init__(
        self,
        editor: TextArea,
        copy: RecoveryCopy,
        queue: IoQueue,
        unsaved: Callable[[], Origin | None],
    ) -> None:
        """`unsaved` gives the text's origin, or None if there is nothing to lose."""
        super().__init__(editor)
        self.copy = copy
        self._editor, self._queue, self._unsaved = editor, queue, unsaved
        self._edits: list[Edit] = []
        self._needs_snapshot = True
        self._may_exist = False
        self._writing = 0
        self._closed = False
        self._timer = single_shot(self, _DELAY_MS, self._on_timer)
        editor.edited.connect(self._on_edit)
        editor.replaced.connect(self._start_over)

    def adopt(self) -> None:
        """Take charge of a copy that an earlier run left, now that its text is in the editor."""
        self._may_exist = True
        self.touch()

    def touch(self) -> None:
        if not self._timer.isActive():
            self._timer.start(_DELAY_MS)

    def flush(self) -> None:
        """Hand everything so far to the thread that writes."""
        self._timer.stop()
        edits, self._edits = self._edits, []
        origin = None if self._closed else self._unsaved()
        if origin is None:
            self._needs_snapshot = True
            if self._may_exist:
                self._may_exist = False
                self._queue.run(self.copy.remove)
            return
        if self._needs_snapshot or self.copy.needs_snapshot:
            job = partial(self.copy.write_snapshot, origin, *self._editor.buffer.copy())
        else:
            job = partial(self.copy.append, origin, edits)
        self._needs_snapshot = False
        self._may_exist = True
        self._writing += 1
        self._queue.run(job, self._on_written, self._on_written)

    def close(self) -> None:
        """The text was saved or discarded."""
        self._closed = True
        self.flush()

    def _on_timer(self) -> None:
        if self._writing:
            self.touch()  # A slow disk gets fewer, larger writes.
        else:
            self.flush()

    def _on_written(self, error: NextwordError | None) -> None:
        self._writing -= 1
        if not self._closed:
            self.trouble.emit(str(error or ""))
            if error:
                self._timer.start(_RETRY_MS)

    def _on_edit(self, edited: Edited) -> None:
        start, removed, inserted = edited.change
        if len(inserted.ends) > _MOST_LINES_IN_EDIT:
            self._needs_snapshot = True
        elif not self._needs_snapshot:
            self._edits.append(Edit(start, removed.end_from(start), *inserted))
        self.touch()

    def _start_over(self) -> None:
        self._needs_snapshot = True
        self.touch()
