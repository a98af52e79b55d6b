"""Quick phrases: a plain text file in the data folder, with one phrase on each line."""

from pathlib import Path
from typing import NamedTuple

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.atomic import PRIVATE, make_private_folder, replacing
from nextword_desktop.storage.opening import read_file
from nextword_desktop.storage.paths import RESOURCES

LARGEST_FILE = 100_000


class Phrases(NamedTuple):
    texts: list[str]
    language: str = ""
    """Known only of the shipped ones."""


def users_file(home: Path) -> Path:
    return home / "Quick phrases.txt"


def load(home: Path, language: str) -> Phrases:
    """The shipped ones, until the user has a file."""
    path = users_file(home)
    if not path.exists():
        path = _shipped(language)
        return Phrases(_read(path), path.stem)
    if path.stat().st_size > LARGEST_FILE:
        raise NextwordError(f"{path} is too large: the limit is {LARGEST_FILE // 1000} kB.")
    return Phrases(_read(path))


def create(home: Path, language: str) -> Path:
    """The user's file, which begins as a copy of the shipped one."""
    path = users_file(home)
    if not path.exists():
        make_private_folder(home)
        with replacing(path, PRIVATE) as file:
            file.write(_shipped(language).read_bytes())
    return path


def _shipped(language: str) -> Path:
    files = {path.stem: path for path in (RESOURCES / "speech" / "phrases").iterdir()}
    return files.get(language.partition("-")[0], files["en"])


def _read(path: Path) -> list[str]:
    return [" ".join(words) for line in read_file(path).lines if (words := line.split())]
