"""A text's number of words. An edit corrects it, and a large one is counted off the GUI thread."""

import threading
from functools import partial

from PySide6.QtCore import QObject, Signal

from nextword_desktop.text.words import count_words, words_added
from nextword_desktop.ui.editor.text_area import Edited, TextArea
from nextword_desktop.ui.system.background import Dispatcher, IoQueue, single_shot

_LARGE_EDIT = 5000


class WordCount(QObject):
    counted = Signal()

    def __init__(self, editor: TextArea, dispatcher: Dispatcher) -> None:
        super().__init__(editor)
        self._editor, self._queue = editor, IoQueue(dispatcher)
        self._total: int | None = 0
        self._added = 0
        self._outdated = threading.Event()
        # Once for all the changes of one command.
        self._timer = single_shot(self, 0, self._count_all)
        editor.edited.connect(self._on_edit)
        editor.replaced.connect(self._start_over)

    @property
    def words(self) -> int | None:
        """None while they are being counted."""
        return None if self._total is None else self._total + self._added

    def stop(self) -> None:
        self._timer.stop()
        self._outdated.set()
        self._queue.forget_results()

    def _on_edit(self, edited: Edited) -> None:
        change = edited.change
        if any(len(s.ends) + sum(map(len, s.pieces)) > _LARGE_EDIT for s in change[1:]):
            self._start_over()
        elif not self._timer.isActive():
            self._added += words_added(change, edited.old_lines)

    def _start_over(self) -> None:
        self.stop()
        self._total = None
        self._timer.start()

    def _count_all(self) -> None:
        self._added, self._outdated = 0, threading.Event()
        count = partial(_count, self._editor.buffer.lines.copy(), self._outdated)
        self._queue.run(count, self._on_counted)

    def _on_counted(self, total: int) -> None:
        self._total = total
        self.counted.emit()


def _count(lines: list[str], outdated: threading.Event) -> int:
    return sum(count_words(line) for line in lines if not outdated.is_set())
