"""The folder of the models that the user has built or added. A model's name is its file's."""

import itertools
import re
import shutil
from pathlib import Path

from nextword_desktop.storage.atomic import PRIVATE, make_private_folder, replacing

SUFFIX = ".nwm"
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\\/:*?"<>|]')
_LONGEST_NAME = 60


def file_name(name: str) -> str:
    """What every system takes as the name of a file."""
    return " ".join(_NOT_IN_A_NAME.sub(" ", name).split())[:_LONGEST_NAME].strip(". ") or "Untitled"


class OwnModels:
    def __init__(self, home: Path) -> None:
        self._folder = home / "models"

    def path(self, name: str) -> Path:
        return self._folder / f"{name}{SUFFIX}"

    def all(self) -> list[Path]:
        return sorted(self._folder.glob(f"*{SUFFIX}"), key=lambda path: path.name.casefold())

    def new_path(self, name: str) -> Path:
        """One that no model has."""
        make_private_folder(self._folder)
        name = file_name(name)
        names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
        return next(path for path in map(self.path, names) if not path.exists())

    def add(self, file: Path) -> None:
        with file.open("rb") as source, replacing(self.new_path(file.stem), PRIVATE) as copy:
            shutil.copyfileobj(source, copy)
