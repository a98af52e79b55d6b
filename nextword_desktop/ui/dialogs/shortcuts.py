"""The list of shortcuts."""

from collections.abc import Iterable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.dialogs.prompts import present
from nextword_desktop.ui.editor import hotkeys


def show_shortcuts(parent: QWidget, settings: Settings, commands: Iterable[QAction]) -> None:
    rows = [
        (f"Accept suggestion {slot}", hotkeys.label(binding))
        for slot, binding in enumerate(settings.accept_keys, 1)
    ]
    rows += [
        ("Take the grey phrase", hotkeys.label("Tab")),
        ("Take its next word", hotkeys.label("Ctrl+Right")),
        ("Dismiss it", hotkeys.label("Esc")),
    ]
    for action in commands:
        keys = [
            each.toString(QKeySequence.SequenceFormat.NativeText) for each in action.shortcuts()
        ]
        if keys:
            rows.append((action.iconText().removesuffix("…"), ",  ".join(keys[:2])))
    table = QTreeWidget()
    table.setRootIsDecorated(False)
    table.setAlternatingRowColors(True)
    table.setAccessibleName("Shortcuts")
    table.setHeaderLabels(["Command", "Keys"])
    table.addTopLevelItems([QTreeWidgetItem(row) for row in rows])
    table.setColumnWidth(0, table.sizeHintForColumn(0) + 40)

    dialog = QDialog(parent)
    dialog.setWindowTitle("Shortcuts")
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    column = QVBoxLayout(dialog)
    column.addWidget(table)
    column.addWidget(buttons)
    dialog.resize(500, 620)
    present(dialog)
