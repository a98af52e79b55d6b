"""The on-screen keyboard's layouts, which are data files, and the keys that they can name."""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import Qt

from nextword_desktop.storage import paths

SYMBOLS = "symbols"
DEFAULT = "en"


class Key(NamedTuple):
    name: str
    """The character that it types, or one of NAMED."""
    width: float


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
}


class Layout(NamedTuple):
    name: str
    rows: list[list[Key]]
    shifted: dict[str, str]
    """What Shift makes of keys that are no letters."""


@cache
def layout(code: str) -> Layout:
    stored = paths.keyboard(code)
    rows = [[_key(entry) for entry in row.split()] for row in stored["rows"]]
    return Layout(stored["name"], rows, {pair[0]: pair[1] for pair in stored["shifted"].split()})


def layout_names() -> dict[str, str]:
    codes = sorted(path.stem for path in paths.KEYBOARDS.glob("*.toml") if path.stem != SYMBOLS)
    return {code: layout(code).name for code in codes}


def _key(entry: str) -> Key:
    if len(entry) == 1:
        return Key(entry, 1.0)
    name, _, width = entry.partition(":")
    return Key(name, float(width or 1))
