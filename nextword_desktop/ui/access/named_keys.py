"""The keys that a layout names by a word, and how a key reaches a widget."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget


class Named(NamedTuple):
    label: str
    spoken: str
    code: Qt.Key | None = None
    text: str = ""


NAMED = {
    "backspace": Named("Backspace", "Backspace", Qt.Key.Key_Backspace, "\b"),
    "delete": Named("Del", "Delete", Qt.Key.Key_Delete, "\x7f"),
    "enter": Named("Enter", "Enter", Qt.Key.Key_Return, "\r"),
    "tab": Named("Tab", "Tab", Qt.Key.Key_Tab, "\t"),
    "space": Named("", "Space", Qt.Key.Key_Space, " "),
    "escape": Named("Esc", "Escape", Qt.Key.Key_Escape),
    "left": Named("←", "Left", Qt.Key.Key_Left),
    "right": Named("→", "Right", Qt.Key.Key_Right),
    "up": Named("↑", "Up", Qt.Key.Key_Up),
    "down": Named("↓", "Down", Qt.Key.Key_Down),
    "home": Named("Home", "Home", Qt.Key.Key_Home),
    "end": Named("End", "End", Qt.Key.Key_End),
    "page-up": Named("PgUp", "Page up", Qt.Key.Key_PageUp),
    "page-down": Named("PgDn", "Page down", Qt.Key.Key_PageDown),
    "delete-word": Named("Delete word", "Delete word"),
    "undo": Named("Undo", "Undo"),
    "copy-all": Named("Copy all", "Copy all"),
    "shift": Named("Shift", "Shift"),
    "ctrl": Named("Ctrl", "Control"),
    "symbols": Named("@#&", "Symbols"),
    "letters": Named("abc", "Letters"),
    "more": Named("[ ] …", "More symbols"),
}


def send_key(target: QWidget, code: int, modifiers: Qt.KeyboardModifier, text: str = "") -> None:
    for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
        QApplication.sendEvent(target, QKeyEvent(kind, code, modifiers, text))


def send_character(target: QWidget, character: str) -> None:
    capital = character.upper()
    send_key(
        target,
        ord(capital if len(capital) == 1 else character),
        Qt.KeyboardModifier.NoModifier,
        character,
    )
