"""The user's settings and the window's last state, each in a small versioned JSON file."""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from nextword_desktop.storage.atomic import PRIVATE, make_private_folder, replacing, set_aside

VERSION = 1


def _within(default: int, least: int, most: int) -> Any:
    return field(default=default, metadata={"range": (least, most)})


@dataclass(frozen=True)
class Snippet:
    abbreviation: str = ""
    text: str = ""


@dataclass(frozen=True)
class Settings:
    theme: str = "system"
    font_family: str = ""
    """Empty for the system's font."""
    font_size: int = _within(13, 6, 72)
    zoom_percent: int = _within(100, 50, 400)
    wrap: bool = True
    line_width: int = _within(80, 0, 300)
    """In characters; 0 fills the window."""

    languages: tuple[str, ...] = ("en",)
    own_models: tuple[str, ...] = ()
    """The names of those that are on."""
    own_models_only: bool = False
    auto_space: bool = True
    repair: bool = True
    filter_profanity: bool = True
    allowed_words: tuple[str, ...] = ()
    never_words: tuple[str, ...] = ()
    snippets: tuple[Snippet, ...] = field(default=(), metadata={"items": Snippet})
    learning: str = "off"
    """Or "on", or "paused"."""
    learning_offered: bool = False
    neural: bool = True
    """Used if it is installed."""
    neural_offered: bool = False
    phrases: bool = True
    skip_passed_over: bool = False
    accept_keys: tuple[str, ...] = ("Ctrl+1", "Ctrl+2", "Ctrl+3")

    show_keyboard: bool = True
    keyboard_layout: str = "en"
    keyboard_height: int = _within(210, 120, 900)
    highlight_letters: bool = True
    dwell: bool = False
    dwell_ms: int = _within(900, 200, 5000)
    repeat_guard_ms: int = _within(0, 0, 3000)


@dataclass(frozen=True)
class OpenTab:
    path: str = ""
    recovery: str = ""
    """The name that its recovery copy has, if there is one."""
    codec: str = ""
    """An encoding that the user chose over the detected one."""
    line: int = 0
    column: int = 0


@dataclass(frozen=True)
class Session:
    tabs: tuple[OpenTab, ...] = field(default=(), metadata={"items": OpenTab})
    current: int = 0
    recent: tuple[str, ...] = ()
    geometry: str = ""


def limits(name: str) -> tuple[int, int]:
    least, most = Settings.__dataclass_fields__[name].metadata["range"]
    return least, most


def clamped(name: str, value: int) -> int:
    least, most = limits(name)
    return min(max(value, least), most)


Record = TypeVar("Record", Settings, Session, OpenTab, Snippet)


class Store(Generic[Record]):
    def __init__(self, path: Path, kind: type[Record]) -> None:
        self._path = path
        self._kind: type[Record] = kind
        self._writable = True
        self._written: Record | None = None

    def load(self) -> tuple[Record, str]:
        """What was stored, or else the defaults and what to tell the user."""
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["version"] != VERSION:
                raise ValueError("another version")
            return _parse(self._kind, stored), ""
        except (FileNotFoundError, NotADirectoryError):
            return self._kind(), ""
        except (OSError, ValueError, TypeError, AttributeError, LookupError, RecursionError):
            problem = f"{self._path.name} could not be read, so Nextword started with its defaults."
        try:
            return self._kind(), f"{problem} The file is kept as {set_aside(self._path)}."
        except OSError:
            self._writable = False
            return self._kind(), problem

    def save(self, record: Record) -> None:
        if self._writable and record != self._written:
            make_private_folder(self._path.parent)
            stored = {"version": VERSION, **dataclasses.asdict(record)}
            with replacing(self._path, PRIVATE) as file:
                file.write(json.dumps(stored, indent=2).encode())
            self._written = record


def _parse(kind: type[Record], stored: dict[str, Any]) -> Record:
    values: dict[str, Any] = {}
    for declared in dataclasses.fields(kind):
        value: Any = stored.get(declared.name, declared.default)
        if isinstance(declared.default, tuple) and isinstance(value, list):
            items = declared.metadata.get("items")
            value = tuple(_parse(items, item) if items else str(item) for item in value)
        if type(value) is not type(declared.default):
            raise TypeError(declared.name)
        if "range" in declared.metadata:
            value = clamped(declared.name, cast(int, value))
        values[declared.name] = value
    return kind(**values)
