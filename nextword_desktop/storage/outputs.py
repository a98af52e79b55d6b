"""Refusing a bad place for a result before the minutes of work, and not after them."""

import os
from collections.abc import Iterable
from pathlib import Path

from nextword_desktop.errors import NextwordError


def check_output(path: Path, inputs: Iterable[Path], *, is_folder: bool = False) -> None:
    """The file or folder `path` need not exist, but the folder that it is in must."""
    try:
        if not path.parent.is_dir():
            problem = f"there is no folder {path.parent}"
        elif path.exists() and path.is_dir() != is_folder:
            problem = "it is a file" if is_folder else "it is a folder"
        elif not os.access(path if path.is_dir() else path.parent, os.W_OK):
            problem = "the folder is read-only"
        elif path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
            problem = "it is one of the inputs"
        else:
            return
    except OSError as error:
        raise NextwordError(f"Cannot use {error.filename}: {error.strerror}.") from error
    raise NextwordError(f"Cannot write {path}: {problem}.")
