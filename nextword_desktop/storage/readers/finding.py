"""The sources that files, folders and archives hold."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from nextword_desktop.storage.decoding import UnreadableError
from nextword_desktop.storage.readers.source import Skip, TextSource, archive, member_parts

_JUNK = re.compile(r"\.[^.].*|~\$.*|.*~|__MACOSX|__pycache__|desktop\.ini|Thumbs\.db", re.I)
# Saved pages, reports and data. They are text, but seldom the user's prose.
_ONLY_IF_NAMED = frozenset({".htm", ".html", ".json", ".msf", ".svg", ".toml", ".xml"})


def is_collection(path: Path) -> bool:
    return os.path.isdir(path) or path.suffix.lower() == ".zip"  # noqa: PTH112 - It never raises.


def sources_in(path: Path, skip: Skip, *, required: bool) -> Iterator[TextSource]:
    """The file itself, or by name all that a folder or zip file holds but its hidden files.

    `required` is about `path`. What lies in it never is.
    """
    whole = TextSource(path.name, 0, path, skip, required=required)
    with whole.reading():
        if path.is_dir():
            yield from _in_folder(path, skip)
        elif is_collection(path):
            yield from _in_zip(path, skip)
        elif path.stat() and not path.is_file():
            raise UnreadableError("it is not an ordinary file")
        else:
            yield replace(whole, size=path.stat().st_size)


def has_text(source: TextSource, *, named: bool) -> bool:
    """Judged by its beginning. If it has none, that is reported as any fault in reading is."""
    faults: list[str] = []
    with source.reading():
        if source.kind == ".rtf":
            raise UnreadableError("it is RTF, so save it as .docx or .txt first")
        if not named and source.kind in _ONLY_IF_NAMED:
            raise UnreadableError(f"a {source.kind} file is read only if it is chosen itself")
        if any(map(str.strip, replace(source, skip=faults.append).blocks())):
            return True
        if not faults:
            raise UnreadableError("it is empty" if source.is_plain else "it has no text of yours")
    for fault in faults:
        source.skip(fault)
    return False


def _in_folder(folder: Path, skip: Skip) -> Iterator[TextSource]:
    def closed(error: OSError) -> None:
        skip(f"{error.filename}: {error.strerror}")

    paths, visited = [], set()
    for parent, folders, files in os.walk(folder, onerror=closed, followlinks=True):
        if (real := Path(parent).resolve()) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not _JUNK.fullmatch(name))
        paths += [Path(parent, name) for name in files if not _JUNK.fullmatch(name)]
    unpacked = set()
    for path in sorted(paths, key=lambda path: (is_collection(path), path)):
        for source in sources_in(path, skip, required=False):
            # A download often lies beside its unpacked copy.
            if not source.member:
                unpacked.add((source.name, source.size))
            elif (source.name, archive(path).getinfo(source.member).file_size) in unpacked:
                continue
            yield source


def _in_zip(path: Path, skip: Skip) -> Iterator[TextSource]:
    for entry in sorted(archive(path).infolist(), key=lambda entry: entry.filename):
        parts = member_parts(entry.filename)
        is_file = parts and not entry.filename.endswith(("/", "\\"))
        if is_file and not any(map(_JUNK.fullmatch, parts)):
            yield TextSource(parts[-1], entry.compress_size, path, skip, entry.filename)
