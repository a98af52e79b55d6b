"""Small, ready-made controls. Text from users is never read as markup or as a mnemonic."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton, QToolButton

Command = Callable[[], object]


def literal(text: str) -> str:
    """For menus, tabs and buttons, where & marks a mnemonic and a tab a shortcut."""
    return text.replace("&", "&&").replace("\t", " ").replace("\n", " ")


def literal_tip(text: str) -> str:
    return f'<p style="white-space: pre">{html.escape(text)}</p>' if text else ""


def plain_label(text: str = "", *, faint: bool = False, wrap: bool = False) -> QLabel:
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setObjectName("faint" if faint else "")
    return label


def push_button(label: str, command: Command) -> QPushButton:
    button = QPushButton(label)
    button.setAccessibleName(label.replace("&", ""))
    # A click leaves the focus, and so the on-screen keyboard's target, where it is.
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setAutoDefault(False)
    button.clicked.connect(lambda: command())
    return button


def flat_button(label: str, name: str, command: Command | None = None) -> QToolButton:
    button = QToolButton()
    button.setProperty("flat", True)
    button.setText(label)
    button.setAccessibleName(name)
    button.setToolTip(name)
    if command:
        button.clicked.connect(lambda: command())
    return button


def text_field(name: str) -> QLineEdit:
    field = QLineEdit(placeholderText=name)
    field.setObjectName("field")
    field.setAccessibleName(name)
    return field
