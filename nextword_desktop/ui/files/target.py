"""Names that a text must not be saved under. Both checks read the disk."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QMimeDatabase

from nextword_desktop.errors import NextwordError

# These count as text, but only word processors and other programs write them.
_GENERATED = ("/rtf", "/vnd.", "/postscript", "/x-abiword")


class OtherFormatError(NextwordError):
    """Programs that go by the file's name would not expect plain text."""


def check_format(path: Path) -> None:
    kinds = QMimeDatabase().mimeTypesForFileName(path.name)
    if kinds and not any(
        kind.inherits("text/plain") and not any(part in kind.name() for part in _GENERATED)
        for kind in kinds
    ):
        raise OtherFormatError(
            f"“{path.name}” was not saved. Its name stands for another format"
            f" ({kinds[0].comment()}), and Nextword writes plain text."
        )


def check_not_open(path: Path, open_paths: Iterable[Path]) -> None:
    for other in open_paths:
        # A file that is deleted or not yet saved can only be compared by name.
        with contextlib.suppress(OSError, RuntimeError):
            if path.resolve() == other.resolve() or path.samefile(other):
                raise NextwordError(
                    f"Nothing was saved, because “{other.name}” is open in another tab."
                    " Close that tab, or choose another name."
                )
