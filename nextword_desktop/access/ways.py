"""The ways of writing, and the settings that each one starts with."""

from dataclasses import replace
from typing import Any

from nextword_desktop.storage.settings import Settings

NAMES = {
    "keyboard": "Keyboard",
    "pointer": "Pointer",
    "dwell": "Dwelling",
    "one-switch": "One switch",
    "two-switches": "Two switches",
}
_SWITCHES = {"one-switch": 1, "two-switches": 2}


def changes_for(way: str, settings: Settings) -> dict[str, Any]:
    """Choosing the same way again keeps what the user has adjusted since."""
    changes = {"access": way, "dwell": way == "dwell", "switches": _SWITCHES.get(way, 0)}
    is_aided = way != "keyboard"
    if is_aided:
        changes["show_keyboard"] = True
    if way != settings.access and (is_aided or settings.access):
        # Whoever points or scans reads every suggestion, so more of them pay, and repeats do not.
        changes["suggestion_count"] = 5 if is_aided else Settings.suggestion_count
        changes["skip_passed_over"] = is_aided
        changes["big_keys"] = way == "dwell"
    return changes


def starting_with(way: str) -> Settings:
    return replace(Settings(), **changes_for(way, Settings()))


def has_a_way(settings: Settings) -> bool:
    """Whether the user has chosen one, or has been seen to type or click."""
    return bool(settings.access or settings.dwell or settings.switches)


def way_of(settings: Settings) -> str:
    """Dwelling and scanning can also be switched by themselves."""
    for way, switches in _SWITCHES.items():
        if settings.switches == switches:
            return way
    return (
        "dwell"
        if settings.dwell
        else "keyboard"
        if settings.access in ("", "keyboard")
        else "pointer"
    )
