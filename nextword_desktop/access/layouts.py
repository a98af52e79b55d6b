"""The on-screen keyboard's layouts, which are data files."""

from enum import StrEnum
from functools import cache
from typing import NamedTuple, Self

from nextword_desktop.access.scanner import cheapest_first
from nextword_desktop.storage import paths
from nextword_desktop.storage.settings import Settings

DEFAULT = "en"
LETTERS = "letters"
PAGES = (LETTERS, "symbols", "more")
"""Each is also the name of the key that leads to it."""
LIKELY = "likely"
"""A key that holds one of the likeliest characters."""


class Shape(StrEnum):
    """Each names a list of rows in a layout's file."""

    STANDARD = "rows"
    BIG = "big_rows"
    SCAN = "scan_rows"

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(
            cls.SCAN if settings.switches else cls.BIG if settings.big_keys else cls.STANDARD
        )


class Key(NamedTuple):
    name: str
    """The character that it types, or a word for what it does."""
    width: float


class Layout(NamedTuple):
    name: str
    rows: list[list[Key]]
    shifted: dict[str, str]
    """What Shift makes of keys that are no letters."""
    commonest: str
    """They fill the keys for the likeliest characters when too few are known."""

    def names(self, likely: str) -> list[list[str]]:
        """Of each key, with the likeliest characters in the places that a scan reaches first."""
        rows = [[key.name for key in row] for row in self.rows]
        if not self.commonest:
            return rows
        places = cheapest_first(list(map(len, rows)))
        free = [(row, column) for row, column in places if rows[row][column] == LIKELY]
        for (row, column), character in zip(
            free, dict.fromkeys(likely + self.commonest), strict=False
        ):
            rows[row][column] = "space" if character == " " else character
        return rows


@cache
def layout(code: str, shape: Shape = Shape.STANDARD) -> Layout:
    """Of a language or a page. One that lacks the shape has its standard rows."""
    stored = paths.keyboard(code)
    shape = shape if shape in stored else Shape.STANDARD
    rows = [[_key(entry) for entry in row.split()] for row in stored[shape]]
    pairs = stored["shifted"].split() if shape is Shape.STANDARD else ()
    shifted = {pair[0]: pair[1] for pair in pairs}
    commonest = stored.get("commonest", "") if shape is Shape.SCAN else ""
    return Layout(stored["name"], rows, shifted, commonest)


def layout_names() -> dict[str, str]:
    codes = sorted(path.stem for path in paths.KEYBOARDS.glob("*.toml") if path.stem not in PAGES)
    return {code: layout(code).name for code in codes}


def _key(entry: str) -> Key:
    if len(entry) == 1:
        return Key(entry, 1.0)
    name, _, width = entry.partition(":")
    return Key(name, float(width or 1))
