"""Undo and redo. Qt's own loses the kind of a line end, and joins typing to an accepted word."""

from dataclasses import dataclass

from nextword_desktop.text.buffer import Change, Place


@dataclass
class Step:
    changes: list[Change]
    cursor: Place
    """Where the cursor was before them."""


class History:
    def __init__(self) -> None:
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._typing = False

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def state(self) -> Step | None:
        """The same object again once undo and redo have led back to the same text."""
        return self._done[-1] if self._done else None

    def record(self, changes: list[Change], cursor: Place) -> None:
        """Note changes that are undone together, and apart from all others."""
        self._undone.clear()
        self._done.append(Step(changes, cursor))
        self._typing = False

    def record_key(self, change: Change, cursor: Place) -> None:
        """Note a keystroke. A word and the space after it are undone together."""
        if self._typing and _goes_on(self._done[-1].changes[-1], change):
            self._done[-1].changes.append(change)
        else:
            self.record([change], cursor)
        self._typing = True

    def end_step(self) -> None:
        self._typing = False

    def undo(self) -> Step | None:
        return self._move(self._done, self._undone)

    def redo(self) -> Step | None:
        return self._move(self._undone, self._done)

    def _move(self, source: list[Step], target: list[Step]) -> Step | None:
        self._typing = False
        if not source:
            return None
        target.append(source.pop())
        return target[-1]


def _goes_on(last: Change, change: Change) -> bool:
    if change.removed.is_empty():
        if last.inserted.is_empty() or change.start != last.inserted.end_from(last.start):
            return False
        return not last.inserted.text()[-1].isspace() or change.inserted.text().isspace()
    deleting = last.inserted.is_empty() and change.inserted.is_empty()
    adjacent = last.start in (change.start, change.removed.end_from(change.start))
    return deleting and adjacent and not change.removed.text().isspace()
