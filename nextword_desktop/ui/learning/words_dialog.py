"""The dialog for the user's own words: learned ones, those never to suggest, and snippets."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QTreeWidgetItem, QWidget
from shiboken6 import isValid

from nextword_desktop.storage.settings import Settings, Snippet
from nextword_desktop.text import folding
from nextword_desktop.text.buffer import as_inserted
from nextword_desktop.text.cursor import Cursor
from nextword_desktop.ui.dialogs import prompts
from nextword_desktop.ui.dialogs.dialog import Dialog
from nextword_desktop.ui.learning.controller import LearningController
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import (
    Command,
    column,
    named,
    plain_label,
    push_button,
    row,
    table,
    text_field,
)

Row = tuple[str, object]
_MOST_SHOWN = 2000


class Page(QWidget):
    """A field that searches a list and adds to it, and a row of buttons."""

    def __init__(self, prompt: str, headings: list[str]) -> None:
        super().__init__()
        self._all: Sequence[Row] = []
        self.shown: Sequence[Row] = []
        self.field, self.view = text_field(prompt), table(headings[0], headings)
        self.view.setSelectionMode(self.view.SelectionMode.ExtendedSelection)
        self.view.setColumnWidth(0, 260)
        self._count = plain_label(faint=True)
        self.top, self.bottom = row(self.field), row(self._count, None)
        self.column = column(self.top, self.view, self.bottom)
        self.setLayout(self.column)
        self.field.textChanged.connect(lambda: self.show_rows(self._all))

    def show_rows(self, rows: Sequence[Row]) -> None:
        self._all = rows
        wanted = folding.spelling(self.field.text().strip())
        self.shown = [each for each in rows if wanted in each[0].lower()][:_MOST_SHOWN]
        cells = ([word, str(more).replace("\n", " ↵ ")] for word, more in self.shown)
        self.view.clear()
        self.view.addTopLevelItems(list(map(QTreeWidgetItem, cells)))
        self._count.setText(f"{len(self.shown):,} of {len(rows):,} shown")

    def on_add(self, add: Callable[[str], object]) -> None:
        self.top.addWidget(
            push_button(
                "&Add", lambda: self.field.text().strip() and add(self.field.text().strip())
            )
        )

    def on_selected(self, label: str, act: Callable[[list[str]], object]) -> None:
        def command() -> None:
            if chosen := self.view.selectedItems():
                act([item.text(0) for item in chosen])

        self.button(label, command)

    def button(self, label: str, command: Command) -> None:
        self.bottom.addWidget(push_button(label, command))


class WordsDialog(Dialog):
    def __init__(self, parent: QWidget, services: Services, learner: LearningController) -> None:
        super().__init__(parent, "My Words")
        self._services, self._learner = services, learner
        self.learned = Page("Search, or a word to add", ["Learned word", "Uses"])
        self.never = Page("Search, or a word to add", ["Never suggested"])
        self.snippets = Page("Abbreviation", ["Abbreviation", "Text"])
        self.expansion = QPlainTextEdit(placeholderText="The text that it stands for")
        self.message = plain_label(faint=True, wrap=True)
        self.pages = named(QTabWidget(), "Lists")
        self.pages.tabBar().setAccessibleName("Pages")
        self.pages.addTab(self.learned, "&Learned")
        self.pages.addTab(self.never, "&Never Suggest")
        self.pages.addTab(self.snippets, "&Snippets")
        self.pages.currentChanged.connect(self._on_page)
        self._set_up_pages()
        self.lay_out(self.pages, self.message)
        self.add_keyboard(services, 760)
        self.learned.field.setFocus()

        services.settings_changed.connect(self._show_settings)
        services.trouble.connect(self._on_trouble)
        learner.changed.connect(self._list_learned)
        self._show_settings(services.settings)
        self._list_learned()

    def _set_up_pages(self) -> None:
        change = self._learner.change
        self.learned.on_add(self._learner.add_words)
        self.learned.on_selected(
            "&Delete", lambda words: change(lambda each: each.store.delete(words))
        )
        self.learned.button("Dele&te All…", self._delete_all)
        self.learned.button("&Export…", self._export)
        self.learned.button("&Import…", self._import)
        self.never.on_add(lambda text: self._set_never(set(), text.split()))
        self.never.on_selected("Su&ggest Again", lambda words: self._set_never(set(words), []))
        self.expansion.setAccessibleName(self.expansion.placeholderText())
        self.expansion.setTabChangesFocus(True)
        self.expansion.setFixedHeight(4 * self.fontMetrics().height())
        self.snippets.column.insertWidget(1, self.expansion)
        self.snippets.on_add(self._add_snippet)
        self.snippets.on_selected("&Delete", lambda names: self._set_snippets(set(names), []))

    def _on_page(self, index: int) -> None:
        (self.learned, self.never, self.snippets)[index].field.setFocus()
        self.message.clear()

    def _on_trouble(self, _topic: str, message: str) -> None:
        self.message.setText(message)

    def _list_learned(self) -> None:
        self._learner.run(
            lambda learner: learner.store.words(), self._if_open(self.learned.show_rows)
        )

    def _if_open[T](self, act: Callable[[T], object]) -> Callable[[T], object]:
        return lambda result: isValid(self) and act(result)

    def _show_settings(self, settings: Settings) -> None:
        self.never.show_rows([(word, "") for word in sorted(settings.never_words)])
        self.snippets.show_rows(
            sorted((each.abbreviation, each.text) for each in settings.snippets)
        )

    def _delete_all(self) -> None:
        def delete() -> None:
            self._learner.drop_typed()
            self._learner.change(lambda learner: learner.store.delete_all())

        prompts.confirm(self, "Delete every learned word and phrase?", "&Delete All", delete)

    def _export(self) -> None:
        def chosen(path: Path) -> None:
            self._learner.run(
                lambda learner: learner.export(path),
                self._if_open(lambda _: self.message.setText(f"Exported to {path}.")),
            )

        prompts.choose_target(
            self, self._services, "Export", Path("my-words.jsonl"), "jsonl", chosen
        )

    def _import(self) -> None:
        prompts.choose_files(self, self._services, None, self._learner.import_words, "Import")

    def _set_never(self, removed: set[str], added: list[str]) -> None:
        kept = (word for word in self._services.settings.never_words if word not in removed)
        self._services.change_settings(
            never_words=tuple(dict.fromkeys([*kept, *map(folding.spelling, added)]))
        )

    def _add_snippet(self, abbreviation: str) -> None:
        text = as_inserted(self.expansion.document().toRawText()).replace("\u2028", "\n").strip()
        if Cursor.at(abbreviation).prefix != abbreviation:
            self.message.setText("An abbreviation is one word, of letters only.")
        elif not text:
            self.message.setText("Write the text that it stands for.")
        else:
            spelling = folding.spelling(abbreviation)
            self._set_snippets({spelling}, [Snippet(spelling, text)])
            for field in (self.message, self.expansion, self.snippets.field):
                field.clear()

    def _set_snippets(self, removed: set[str], added: list[Snippet]) -> None:
        kept = (
            each for each in self._services.settings.snippets if each.abbreviation not in removed
        )
        self._services.change_settings(snippets=(*kept, *added))
