"""The user's settings and the window's last state, each in a small versioned JSON file."""

import contextlib
import dataclasses
import json
import os
import re
from collections.abc import Callable
from dataclasses import Field, dataclass, field
from pathlib import Path
from typing import Any, get_args, get_origin

from nextword_desktop.storage.atomic import PRIVATE, make_private_folder, replacing, set_aside
from nextword_desktop.storage.paths import shipped_languages

VERSION = 1
MARKED_BY_DEFAULT = ("en", "de", "fi", "ru")
"""The languages whose spelling check makes few enough false marks."""


def _within(default: int, least: int, most: int) -> Any:
    return field(default=default, metadata={"range": (least, most)})


def _checked(default: object, check: Callable[[str], object], **sizes: int) -> Any:
    """A stored value, or each of its items, is used if `check` is true and raises nothing.

    A list needs `least` good items. If it is `whole`, places matter, and all must be good.
    """
    return field(default=default, metadata={"check": check, **sizes})


def _is_file(path: str) -> bool:
    return bool(Path(path).name) and b"\0" not in os.fsencode(path)


def _is_name(name: str) -> bool:
    return _is_file(name) and Path(name).name == name and len(os.fsencode(name)) < 250


def _is_key(name: str) -> bool:
    return bool(name) and name.isprintable()


@dataclass(frozen=True)
class Snippet:
    abbreviation: str = _checked(dataclasses.MISSING, str.encode)
    text: str = _checked(dataclasses.MISSING, str.encode)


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

    languages: tuple[str, ...] = _checked(
        ("en",), lambda code: code in shipped_languages(), least=1
    )
    variety: str = _checked("", lambda variety: variety in ("", "US", "GB"))
    """Of English. Empty until the first start has taken it from the system's locale."""
    spelling_languages: tuple[str, ...] = _checked(
        MARKED_BY_DEFAULT, lambda code: code in shipped_languages()
    )
    own_models: tuple[str, ...] = _checked((), _is_name)
    """The names of those that are on."""
    own_models_only: bool = False
    auto_space: bool = True
    repair: bool = True
    filter_profanity: bool = True
    allowed_words: tuple[str, ...] = _checked((), str.encode)
    never_words: tuple[str, ...] = _checked((), str.encode)
    snippets: tuple[Snippet, ...] = ()
    learning: str = _checked("off", lambda state: state in ("off", "on", "paused"))
    learning_offered: bool = False
    neural: bool = True
    """Used if it is installed."""
    neural_offered: bool = False
    neural_size_offered: bool = False
    """Whether the speed test has been run for a slow writer."""
    phrases: bool = True
    skip_passed_over: bool = False
    suggestion_count: int = _within(3, 3, 9)
    suggestions_in: str = _checked("bar", lambda place: place in ("bar", "list", "both"))
    accept_keys: tuple[str, ...] = _checked(
        ("Ctrl+1", "Ctrl+2", "Ctrl+3"), str.isprintable, least=3, whole=True
    )
    """Of the first suggestions. `keys_in_use` adds those of the rest."""

    access: str = _checked("", re.compile(r"[a-z-]*").fullmatch)
    """The way of writing that was last chosen. Empty until the user has shown one."""
    show_keyboard: bool = True
    big_keys: bool = False
    keyboard_layout: str = _checked("en", re.compile(r"[a-z]{2,3}").fullmatch)
    keyboard_height: int = _within(210, 120, 900)
    highlight_letters: bool = True
    dwell: bool = False
    dwell_ms: int = _within(900, 200, 5000)
    repeat_guard_ms: int = _within(0, 0, 3000)

    switches: int = _within(0, 0, 2)
    """How many the user scans with. With none, scanning is off."""
    first_switch: str = _checked("Space", _is_key)
    """A key's name, or a mouse button's. It presses if it is the only one, and else it steps."""
    second_switch: str = _checked("Return", _is_key)
    scan_ms: int = _within(1000, 100, 10_000)
    scan_first_pause_ms: int = _within(500, 0, 5000)
    """Added to the time of the first row, and of the first item of a row."""
    shortest_press_ms: int = _within(0, 0, 3000)
    scan_row_rounds: int = _within(1, 1, 9)
    scan_rest_rounds: int = _within(3, 0, 20)
    """After so many rounds without a press, the scan rests until the next. With 0 it never does."""

    speech_percent: int = _within(100, 50, 200)
    """The voice's speed."""
    speak_words: bool = False
    speak_sentences: bool = False
    speak_choices: bool = False
    """Speak a suggestion or a correction when it is pointed at or scanned."""
    show_phrases: bool = False
    """The page of quick phrases."""

    @property
    def keys_in_use(self) -> tuple[str, ...]:
        """One for each suggestion: Ctrl with its number, unless that was changed or is taken."""
        chosen, count = self.accept_keys, self.suggestion_count
        usual = (f"Ctrl+{slot + 1}" for slot in range(len(chosen), count))
        return (*chosen[:count], *("" if key in chosen else key for key in usual))


@dataclass(frozen=True)
class OpenTab:
    path: str = _checked("", lambda path: not path or _is_file(path))
    recovery: str = ""
    """The name that its recovery copy has, if there is one."""
    codec: str = _checked("", lambda codec: not codec or "a".encode(codec))
    """An encoding that the user chose over the detected one."""
    line: int = 0
    column: int = 0


@dataclass(frozen=True)
class Session:
    tabs: tuple[OpenTab, ...] = ()
    current: int = 0
    recent: tuple[str, ...] = _checked((), _is_file)
    geometry: str = _checked("", str.isascii)


def limits(name: str) -> tuple[int, int]:
    least, most = Settings.__dataclass_fields__[name].metadata["range"]
    return least, most


def clamped(name: str, value: int) -> int:
    least, most = limits(name)
    return min(max(value, least), most)


class Store[Record: (Settings, Session)]:
    def __init__(self, path: Path, kind: type[Record]) -> None:
        self._path = path
        self._kind: type[Record] = kind
        self._writable = True
        self._written: Record = kind()

    def load(self) -> tuple[Record, str]:
        """All that can be used of what was stored, and what to tell the user about the rest."""
        record, name = self._kind(), self._path.name
        faults: list[str] = []
        try:
            stored = json.loads(self._path.read_bytes())
            if isinstance(stored.get("version"), int) and stored["version"] > VERSION:
                raise ValueError("a newer version")
            record = _parse_record(self._kind, stored, faults)
            if not faults:
                self._written = record
                return record, ""
            problem = f"{name} has unusable values for {', '.join(dict.fromkeys(faults))}."
            problem += " They were left out, and all else holds."
        except FileNotFoundError, NotADirectoryError:
            return record, ""
        except OSError, ValueError, AttributeError, RecursionError:
            problem = f"{name} could not be read, so Nextword started with its defaults."
        try:
            problem += f" The file is kept as {set_aside(self._path, copy=bool(faults))}."
        except OSError:
            self._writable = False
        if faults:
            with contextlib.suppress(OSError):  # Then it is written with the next change.
                self._write(record)
        return record, problem

    def save(self, record: Record) -> None:
        if record != self._written:
            self._write(record)

    def _write(self, record: Record) -> None:
        if self._writable:
            make_private_folder(self._path.parent)
            stored = {"version": VERSION, **dataclasses.asdict(record)}
            with replacing(self._path, PRIVATE) as file:
                file.write(json.dumps(stored, indent=2).encode())
            self._written = record


def _parse_record(kind: Any, stored: dict[str, Any], faults: list[str]) -> Any:
    """A field with a bad value takes its default. A list with good items loses only the bad."""
    values = {}
    for declared in dataclasses.fields(kind):
        if declared.name in stored:
            value = _parse(declared.type, stored[declared.name], declared, faults)
            if value is not None:
                values[declared.name] = value
    return kind(**values)


def _parse(kind: Any, value: Any, declared: Field[Any], faults: list[str]) -> Any:
    """None for a value that cannot be used."""
    rules = declared.metadata
    with contextlib.suppress(ValueError, TypeError, LookupError):
        if dataclasses.is_dataclass(kind) and isinstance(value, dict):
            return _parse_record(kind, value, faults)
        if get_origin(kind) is tuple and isinstance(value, list):
            parsed = (_parse(get_args(kind)[0], item, declared, faults) for item in value)
            items = tuple(item for item in parsed if item is not None)
            least = rules.get("least", min(len(value), 1))
            if len(items) >= max(least, len(value) * rules.get("whole", False)):
                return items
        elif type(value) is kind and rules.get("check", lambda _: True)(value):
            return clamped(declared.name, value) if "range" in rules else value
    faults.append(declared.name)
    return None
