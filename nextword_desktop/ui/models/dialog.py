"""The dialog that lists the models, switches between them, and begins builds and reports."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidgetItem, QWidget
from shiboken6 import isValid

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage import paths
from nextword_desktop.storage.own_models import OwnModels
from nextword_desktop.ui.dialogs import prompts
from nextword_desktop.ui.dialogs.dialog import Dialog
from nextword_desktop.ui.models.selection import selection_of, set_own_model, toggle_language
from nextword_desktop.ui.models.workshop import Workshop
from nextword_desktop.ui.status_bar import language_name
from nextword_desktop.ui.system.services import Services
from nextword_desktop.ui.widgets.controls import (
    combo_box,
    plain_label,
    push_button,
    row,
    table,
    text_field,
)
from nextword_desktop.ui.widgets.notices import Notices

_METHODS = {
    "kneser-ney": "Kneser-Ney",
    "katz": "Katz",
    "stupid-backoff": "Stupid Backoff",
    "add-one": "Add-one",
}
_ORDERS = {str(order): f"Order {order}" for order in range(1, 6)}
_HEADINGS = ["Model", "In use", "Language", "Method", "Built from", "Size"]


class _Entry(NamedTuple):
    name: str
    path: Path
    code: str
    """Only a shipped model has one."""
    facts: list[str]


class ModelsDialog(Dialog):
    def __init__(self, parent: QWidget, services: Services, workshop: Workshop) -> None:
        super().__init__(parent, "Models")
        self._services, self._workshop = services, workshop
        self._entries: list[_Entry] = []
        self.notices = Notices()
        self.table = table("Models", _HEADINGS)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.currentItemChanged.connect(self._show_state)
        self._alone = push_button("&Use Alone", self._use_alone)
        self._mix = push_button("&Mix In", self._toggle)
        self._report = push_button("&Report…", self._report_on_model)
        self._delete = push_button("&Delete…", self._confirm_deleting)
        add = push_button("&Add a Model File…", self._choose_model_files)

        self.name = text_field("Name of the new model")
        languages = {code: language_name(code) for code in paths.shipped_languages()}
        self._options = {
            "--language": combo_box("Language", languages, services.settings.languages[0]),
            "--smoothing": combo_box("Method", _METHODS, "kneser-ney"),
            "--order": combo_box("Order", _ORDERS, "4"),
        }
        self._starters = (
            push_button("Build from &Files…", self._choose_files),
            push_button("Build from a F&older…", self._choose_folder),
            push_button("Report on the Open Documen&t…", partial(workshop.report_on_text, self)),
        )
        self.lay_out(
            self.notices,
            self.table,
            row(self._alone, self._mix, self._report, self._delete, None, add),
            plain_label("\nBuild a model of your own field, and mix it in."),
            row(self.name, *self._options.values()),
            foot=self._starters,
        )
        self.add_keyboard(services, 820)
        self.name.setFocus()

        services.settings_changed.connect(self._show_state)
        workshop.changed.connect(self._list)
        workshop.show_on(self.notices, self.finished)
        self._list()

    def _list(self) -> None:
        self._show_state()
        read = partial(_read_entries, self._services.own_models)
        self._workshop.queue.run(read, self._show_entries)

    def _show_entries(self, entries: list[_Entry]) -> None:
        if not isValid(self):
            return
        new = [entry for entry in entries if self._entries and entry not in self._entries]
        current = new[0] if new else self._current()
        self.table.clear()
        self._entries = entries
        for entry in entries:
            item = QTreeWidgetItem(self.table, [entry.name, "", *entry.facts])
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignCenter)
            if entry in (entries[0], current):
                self.table.setCurrentItem(item)

    def _show_state(self) -> None:
        for number, entry in enumerate(self._entries):
            if item := self.table.topLevelItem(number):
                item.setText(1, "✓" if self._is_on(entry) else "")
        current, idle = self._current(), not self._workshop.is_busy
        is_on = current is not None and self._is_on(current)
        selection = selection_of(self._services)
        is_only = is_on and len(selection.languages) + len(selection.own) == 1
        self._mix.setText("Ta&ke Out" if is_on else "&Mix In")
        self._mix.setAccessibleName(self._mix.text().replace("&", ""))
        for button in (self._alone, self._mix):
            button.setEnabled(current is not None and not is_only)
        self._report.setEnabled(current is not None and idle)
        self._delete.setEnabled(current is not None and not current.code)
        for button in self._starters:
            button.setEnabled(idle)

    def _current(self) -> _Entry | None:
        number = self.table.currentIndex().row()
        return self._entries[number] if number >= 0 else None

    def _is_on(self, entry: _Entry) -> bool:
        selection = selection_of(self._services)
        return entry.code in selection.languages or entry.path in selection.own

    def _use_alone(self) -> None:
        if (entry := self._current()) and entry.code:
            self._services.change_settings(
                languages=(entry.code,), own_models=(), own_models_only=False
            )
        elif entry:
            self._workshop.use_alone(entry.name)

    def _toggle(self) -> None:
        if (entry := self._current()) and entry.code:
            toggle_language(self._services, entry.code)
        elif entry:
            set_own_model(self._services, entry.name, on=not self._is_on(entry))

    def _report_on_model(self) -> None:
        if entry := self._current():
            self._workshop.report_on_model(self, entry.name, entry.path)

    def _confirm_deleting(self) -> None:
        if entry := self._current():
            delete = partial(self._workshop.delete, entry.path)
            prompts.confirm(self, f"Delete the model “{entry.name}”?", "&Delete", delete)

    def _choose_model_files(self) -> None:
        prompts.choose_files(self, self._services, None, self._workshop.add, "Add a Model")

    def _choose_files(self) -> None:
        prompts.choose_files(self, self._services, None, self._build, "Build from Files")

    def _choose_folder(self) -> None:
        prompts.choose_folder(self, self._services, "Build from a Folder", self._build)

    def _build(self, inputs: list[Path]) -> None:
        options = [f"{name}={box.currentData()}" for name, box in self._options.items()]
        self._workshop.build(self.name.text(), options, inputs)
        self.name.clear()


def _read_entries(own: OwnModels) -> list[_Entry]:
    shipped = [
        (f"Nextword {language_name(code)}", paths.shipped_model(code), code)
        for code in sorted(paths.shipped_languages(), key=language_name)
    ]
    listed = [*shipped, *((path.stem, path, "") for path in own.all())]
    return [_Entry(name, path, code, _facts(path)) for name, path, code in listed]


def _facts(path: Path) -> list[str]:
    from nextword_desktop.model import container  # It brings numpy, so not on the GUI thread.

    try:
        metadata, _ = container.read(path)
        return [
            language_name(metadata["language"]),
            f"{_METHODS[metadata['smoothing']]}, order {metadata['order']}",
            f"{sum(source['words'] for source in metadata['sources']):,} words",
            f"{max(path.stat().st_size / 1e6, 0.1):.1f} MB",
        ]
    except NextwordError, OSError, LookupError, TypeError:
        return ["", "Cannot be read", "", ""]
