"""A part of an editor's text while it is being spoken. The user may go on editing."""

from typing import NamedTuple

from PySide6.QtCore import QRectF

from nextword_desktop.speech.sentences import Extent
from nextword_desktop.text.buffer import Place
from nextword_desktop.ui.editor import qt_text
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.editor.text_area import Edited

type _Range = tuple[Place, Place]


class _Edit(NamedTuple):
    start: Place
    old_end: Place
    new_end: Place

    def move(self, part: _Range | None) -> _Range | None:
        """None if the edit was inside it."""
        if not part or part[1] <= self.start:
            return part
        return (self.shift(part[0]), self.shift(part[1])) if part[0] >= self.old_end else None

    def shift(self, place: Place) -> Place:
        """A place that comes after the edit."""
        old, new = self.old_end, self.new_end
        column = place.column + (new.column - old.column) * (place.line == old.line)
        return Place(place.line + new.line - old.line, column)


class SpokenText:
    def __init__(self, editor: Editor, start: Place, end: Place) -> None:
        self.editor = editor
        self.lines = editor.buffer.between(start, end).pieces
        self.whole: _Range | None = (start, end)
        """Where it is now, unless it has been edited."""
        self._start = start
        self._edits: list[_Edit] = []
        self._word: _Range | None = None
        editor.edited.connect(self._on_edit)

    def highlight(self, word: Extent) -> None:
        line, indent = self._start.line + word.line, self._start.column * (word.line == 0)
        last = self._word
        self._word = Place(line, indent + word.start), Place(line, indent + word.end)
        for edit in self._edits:
            self._word = edit.move(self._word)
        self.editor.decorations.show_spoken(self._word)
        # The page follows the voice, unless the user is writing or has scrolled away.
        if self._word and not self._edits and (not last or self._is_in_view(last[0])):
            self._scroll_to(self._word[0])

    def release(self) -> None:
        self.editor.edited.disconnect(self._on_edit)
        self.editor.decorations.show_spoken(None)

    def remove(self) -> None:
        """As one undo step. What was written meanwhile stays, and the cursor with it."""
        if self.whole:
            (start, end), editor = self.whole, self.editor
            cursor = editor.place()
            cursor = _Edit(start, end, start).shift(cursor) if cursor > end else min(cursor, start)
            editor.edit([editor.buffer.change(start, end, "")], cursor)

    def _on_edit(self, edited: Edited) -> None:
        start, removed, inserted = edited.change
        edit = _Edit(start, removed.end_from(start), inserted.end_from(start))
        self.whole, self._word = edit.move(self.whole), edit.move(self._word)
        self.editor.decorations.show_spoken(self._word, repaint=not self._word)
        last = self._edits[-1] if self._edits else None
        if last and last.start <= start and last.new_end == edit.old_end:
            # A run of typing is one edit, so that each word has few to pass.
            self._edits[-1] = last._replace(new_end=edit.new_end)
        else:
            self._edits.append(edit)

    def _is_in_view(self, place: Place) -> bool:
        first, last = self.editor.places_in(QRectF(self.editor.viewport().rect()))
        return first <= place <= last

    def _scroll_to(self, place: Place) -> None:
        editor, page = self.editor, self.editor.viewport().rect()
        position = editor.position_of(place)
        cursor = qt_text.selecting(editor.document(), position, position)
        if not self._is_in_view(place) or editor.cursorRect(cursor).bottom() > page.bottom():
            block = cursor.block()
            editor.blockBoundingRect(block)  # It lays the block out.
            row = block.layout().lineForTextPosition(cursor.positionInBlock()).lineNumber()
            editor.verticalScrollBar().setValue(block.firstLineNumber() + row - 1)
        if not 0 <= (x := editor.cursorRect(cursor).x()) < 0.9 * page.width():
            sideways = editor.horizontalScrollBar()
            sideways.setValue(sideways.value() + x - page.width() // 4)
