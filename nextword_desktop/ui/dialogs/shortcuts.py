"""The list of shortcuts."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from nextword_desktop.storage.settings import Settings
from nextword_desktop.ui.dialogs.dialog import Dialog
from nextword_desktop.ui.dialogs.prompts import present
from nextword_desktop.ui.editor import hotkeys
from nextword_desktop.ui.widgets.controls import table


def show_shortcuts(parent: QWidget, settings: Settings, commands: Iterable[QAction]) -> None:
    rows = [
        (f"Accept suggestion {slot}", hotkeys.label(binding))
        for slot, binding in enumerate(settings.keys_in_use, 1)
    ]
    rows += [
        ("Take the grey phrase", hotkeys.label("Tab")),
        ("Take its next word", hotkeys.label("Ctrl+Right")),
        ("Dismiss it, and the list at the cursor", hotkeys.label("Esc")),
    ]
    for action in commands:
        keys = [
            each.toString(QKeySequence.SequenceFormat.NativeText)
            for each in action.shortcuts()
            # Qt also names keys that few keyboards have, such as Save and F14.
            if each[0].key() <= Qt.Key.Key_F12  # type: ignore[index]
        ]
        if keys:
            rows.append((action.iconText().removesuffix("…"), ",  ".join(keys[:2])))
    listed = table("Shortcuts", ["Command", "Keys"])
    listed.setAlternatingRowColors(True)
    listed.addTopLevelItems([QTreeWidgetItem(row) for row in rows])
    listed.setColumnWidth(0, listed.sizeHintForColumn(0) + 40)
    dialog = Dialog(parent, "Shortcuts")
    dialog.lay_out(listed)
    dialog.resize(500, 620)
    present(dialog)
