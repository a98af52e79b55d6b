"""What reading the user's files can raise: whose mail is theirs, and what was left out."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QPlainTextEdit,
    QTreeWidgetItem,
    QWidget,
)

from nextword_desktop.ui.dialogs.dialog import Dialog
from nextword_desktop.ui.dialogs.prompts import present
from nextword_desktop.ui.widgets.controls import Command, named, plain_label, push_button, table

_SEVERAL = "The mail is from several people, so nothing has been read yet."
_QUESTION = "Click each address that is yours. The messages of all others are left out."

Senders = Sequence[tuple[str, int]]
"""With their numbers of messages."""


def senders_notice(
    parent: QWidget, senders: Senders, chosen: Callable[[list[str]], object]
) -> tuple[str, dict[str, Command]]:
    """A notice comes first, since a dialog that opened by itself would catch what is typed."""
    return _SEVERAL, {"Choose &My Addresses…": partial(_ask, parent, senders, chosen)}


def _ask(parent: QWidget, senders: Senders, chosen: Callable[[list[str]], object]) -> None:
    """None is chosen at first, since the commonest sender in an inbox is someone else."""
    listed = table("Senders", ["Sender", "Messages"])
    listed.setSelectionMode(QAbstractItemView.SelectionMode.MultiSelection)
    listed.header().setStretchLastSection(False)
    listed.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    dialog = Dialog(parent, "Which Sender Are You?")
    go_on = push_button("C&ontinue", dialog.accept)
    dialog.lay_out(plain_label(_QUESTION, wrap=True), listed, foot=[go_on])
    # Only now that it has the window's style, or its rows would lack their padding.
    listed.addTopLevelItems([QTreeWidgetItem([name, f"{count:,}"]) for name, count in senders])
    dialog.accepted.connect(lambda: chosen([item.text(0) for item in listed.selectedItems()]))
    dialog.resize(520, 420)
    present(dialog)


def skipped_choice(parent: QWidget, skipped: Sequence[str]) -> dict[str, Command]:
    """For a notice: a button that lists all that was skipped, if anything was."""
    label = f"Show What Was &Skipped ({len(skipped):,})"
    return {label: partial(_show_skipped, parent, skipped)} if skipped else {}


def _show_skipped(parent: QWidget, skipped: Sequence[str]) -> None:
    dialog = Dialog(parent, "Skipped")
    dialog.lay_out(named(QPlainTextEdit("\n".join(skipped), readOnly=True), "What was skipped"))
    dialog.resize(760, 420)
    present(dialog)
