"""A text's number of words. An edit corrects it, and a large one is counted between the keys."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, Signal

from nextword_desktop.text.words import count_words, words_added
from nextword_desktop.ui.editor.text_area import Edited, TextArea
from nextword_desktop.ui.system.background import single_shot

_LARGE_EDIT = 5000
# A thread would contend for the interpreter at every step of painting a key.
_CHARACTERS_AT_ONCE = 8000


class WordCount(QObject):
    counted = Signal()

    def __init__(self, editor: TextArea) -> None:
        super().__init__(editor)
        self._editor, self._total = editor, 0
        self._uncounted: Iterator[str] | None = None
        # Once for all the changes of one command.
        self._start = single_shot(self, 0, self._begin)
        self._next = single_shot(self, 0, self._count_some)
        editor.edited.connect(self._on_edit)
        editor.replaced.connect(self._start.start)

    @property
    def words(self) -> int | None:
        """None while they are being counted."""
        return None if self._uncounted or self._start.isActive() else self._total

    def stop(self) -> None:
        self._start.stop()
        self._next.stop()

    def _on_edit(self, edited: Edited) -> None:
        change = edited.change
        if any(len(s.ends) + sum(map(len, s.pieces)) > _LARGE_EDIT for s in change[1:]):
            self._start.start()
        elif not self._start.isActive():
            self._total += words_added(change, edited.old_lines)

    def _begin(self) -> None:
        self._total, self._uncounted = 0, iter(self._editor.buffer.lines.copy())
        self._count_some()

    def _count_some(self) -> None:
        size = 0
        for line in self._uncounted or ():
            self._total += count_words(line)
            if (size := size + len(line) + 1) > _CHARACTERS_AT_ONCE:
                self._next.start()
                return
        self._uncounted = None
        self.counted.emit()
