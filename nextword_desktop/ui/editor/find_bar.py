"""The bar for finding and replacing. Searching runs off the GUI thread, on a copy of the text."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QTextEdit, QWidget

from nextword_desktop.errors import NextwordError
from nextword_desktop.text.buffer import Change, Place
from nextword_desktop.text.search import Matches, Query
from nextword_desktop.ui.editor import qt_text
from nextword_desktop.ui.editor.editor import Editor
from nextword_desktop.ui.system.background import Dispatcher, IoQueue, single_shot
from nextword_desktop.ui.widgets.controls import flat_button, plain_label, push_button, text_field
from nextword_desktop.ui.widgets.theme import blend

_AFTER_QUERY_MS = 40
_AFTER_EDIT_MS = 300
_MOST_HIGHLIGHTS = 500

Action = Callable[[Matches], object]


class FindBar(QWidget):
    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__()
        self._dispatcher = dispatcher
        self._queue = IoQueue(dispatcher)
        self._editor: Editor | None = None
        self._matches: Matches | None = None
        self._searching = False
        self._waiting: list[Action] = []
        self._timer = single_shot(self, 0, self._search)
        self._refreshing = single_shot(self, 0, self._refresh)

        self.find_field = text_field("Find")
        self.replace_field = text_field("Replace with")
        self.match_case = flat_button("Aa", "Match case")
        self.whole_word = flat_button("Word", "Whole words")
        self.is_pattern = flat_button(".*", "Regular expression")
        self.count = plain_label(faint=True)
        self.count.setAccessibleName("Matches")
        self.count.setMinimumWidth(self.fontMetrics().horizontalAdvance("0,000 of 0,000"))
        self._outcome = ""

        finding, replacing = QHBoxLayout(), QHBoxLayout()
        for option, key in ((self.match_case, "C"), (self.whole_word, "B"), (self.is_pattern, "X")):
            option.setCheckable(True)
            option.setShortcut(f"Alt+{key}")
            option.toggled.connect(self._on_query)
            finding.addWidget(option)
        finding.addWidget(self.count, 1)
        finding.addWidget(push_button("&Previous", partial(self.step, -1)))
        finding.addWidget(push_button("&Next", partial(self.step, 1)))
        finding.addWidget(flat_button("✕", "Close find bar", self.dismiss))
        self._replace_buttons = QWidget()
        self._replace_buttons.setLayout(replacing)
        replacing.setContentsMargins(0, 0, 0, 0)
        replacing.addWidget(push_button("Rep&lace", self.replace))
        replacing.addWidget(push_button("Replace &All", self.replace_all))
        replacing.addStretch()
        grid = QGridLayout(self)
        grid.setContentsMargins(12, 8, 12, 0)
        grid.addWidget(self.find_field, 0, 0)
        grid.addLayout(finding, 0, 1)
        grid.addWidget(self.replace_field, 1, 0)
        grid.addWidget(self._replace_buttons, 1, 1)
        grid.setColumnStretch(0, 1)
        QWidget.setTabOrder(self.find_field, self.replace_field)
        self.find_field.textChanged.connect(self._on_query)
        self.hide()

    def watch(self, editor: Editor) -> None:
        editor.stepped.connect(self._on_edit)
        editor.replaced.connect(self._on_edit)
        editor.escaped.connect(self.dismiss)
        editor.selectionChanged.connect(self._refresh_soon)
        editor.verticalScrollBar().valueChanged.connect(self._refresh_soon)

    def follow(self, editor: Editor) -> None:
        if editor is not self._editor:
            self._editor = editor
            editor.setExtraSelections([])
            self._on_edit()

    def summon(self, *, replacing: bool) -> None:
        self.replace_field.setVisible(replacing)
        self._replace_buttons.setVisible(replacing)
        self.show()
        if self._editor and not self.is_pattern.isChecked():
            start, end = self._editor.selection()
            if start.line == end.line and start != end:
                self.find_field.setText(self._editor.buffer.between(start, end).text())
        self.find_field.setFocus()
        self.find_field.selectAll()
        self._with_matches(lambda _: None)

    def dismiss(self) -> None:
        self.hide()
        self._invalidate()
        if self._editor:
            self._editor.setExtraSelections([])
            self._editor.setFocus()

    def step(self, by: int) -> None:
        if not self.find_field.text():
            self.summon(replacing=False)
            return
        self.show()
        self._with_matches(partial(self._go, by))

    def replace(self) -> None:
        self._with_matches(self._replace_selected)

    def replace_all(self) -> None:
        self._with_matches(partial(self._replace, None))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.focusWidget() is self.replace_field:
            self.replace()
        else:
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)

    def _invalidate(self) -> None:
        self._queue.forget_results()
        self._matches, self._searching, self._waiting, self._outcome = None, False, [], ""

    def _on_query(self) -> None:
        self._invalidate()
        self._waiting = [partial(self._go, 0)]
        self._timer.start(_AFTER_QUERY_MS)

    def _on_edit(self) -> None:
        if not self.isHidden():
            self._invalidate()
            self._timer.start(_AFTER_EDIT_MS)

    def _with_matches(self, action: Action) -> None:
        if self._matches is None:
            self._waiting.append(action)
            self._search()
        else:
            action(self._matches)
            self._refresh()

    def _search(self) -> None:
        if self._searching or self._matches is not None or not self._editor or self.isHidden():
            return
        options = (self.match_case, self.whole_word, self.is_pattern)
        query = Query(self.find_field.text(), *(option.isChecked() for option in options))
        if not query.text:
            self._waiting = []
            self._on_failure(NextwordError(""))
            return
        self._searching = True
        # A queue of its own, so that it need not wait for a slow search that nobody wants now.
        self._queue = IoQueue(self._dispatcher)
        search = partial(Matches, self._editor.buffer.copy(), query)
        self._queue.run(search, self._on_found, self._on_failure)

    def _on_found(self, matches: Matches) -> None:
        self._matches, self._searching = matches, False
        waiting, self._waiting = self._waiting, []
        for action in waiting:
            action(matches)
        self._refresh()

    def _on_failure(self, error: NextwordError) -> None:
        self._searching, self._waiting = False, []
        self.count.setText(str(error))
        if self._editor:
            self._editor.setExtraSelections([])

    def _go(self, by: int, matches: Matches) -> None:
        """To the next match or the one before; with 0, to the first from the selection on."""
        if self._editor and len(matches):
            start, end = self._editor.selection()
            index = matches.index_of(start, end)
            if index is None:
                index = matches.first_from(start) - (by > 0)
            self._outcome = ""
            self._editor.select(*matches[(index + by) % len(matches)])

    def _replace_selected(self, matches: Matches) -> None:
        index = matches.index_of(*self._editor.selection()) if self._editor else None
        if index is None:
            self._go(1, matches)
        else:
            self._replace(index, matches)

    def _replace(self, only: int | None, matches: Matches) -> None:
        if self._editor:
            newline = self._editor.buffer.newline
            work = partial(matches.replacing, self.replace_field.text(), newline, only)
            self._queue.run(work, partial(self._apply, only, len(matches)), self._on_failure)

    def _apply(self, only: int | None, count: int, changes: list[Change]) -> None:
        assert self._editor
        if only is None:
            self._editor.edit(changes, self._editor.place())
            self._outcome = f"Replaced {count:,}"
            self.count.setText(self._outcome)
        else:
            self._editor.edit(changes)
            self._with_matches(partial(self._go, 0 if changes else 1))

    def _refresh_soon(self) -> None:
        if self._matches is not None:
            self._refreshing.start()

    def _refresh(self) -> None:
        editor, matches = self._editor, self._matches
        if not editor or matches is None:
            return
        index, total = matches.index_of(*editor.selection()), len(matches)
        counted = f"{total:,} {'match' if total == 1 else 'matches'}" if total else "No matches"
        self.count.setText(
            self._outcome or (counted if index is None else f"{index + 1:,} of {total:,}")
        )

        corners = QPoint(0, 0), editor.viewport().rect().bottomRight()
        top, bottom = map(editor.place_at, corners)
        first = matches.first_from(top)
        last = matches.first_from(Place(bottom.line + 1, 0))
        tint = blend(editor.palette().base().color(), editor.palette().accent().color(), 0.16)
        highlights = []
        for index in range(first, min(last, first + _MOST_HIGHLIGHTS)):
            highlight = QTextEdit.ExtraSelection()
            highlight.cursor = qt_text.selecting(
                editor.document(), *map(editor.position_of, matches[index])
            )
            highlight.format.setBackground(tint)
            highlight.format.setFontUnderline(True)
            highlights.append(highlight)
        editor.setExtraSelections(highlights)
