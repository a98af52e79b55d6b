"""The named texts that files, folders and archives hold."""

import bz2
import gzip
import lzma
import os
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, Any

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage import decoding

_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
_JUNK = re.compile(r"\.[^.].*|~\$.*|.*~|__MACOSX|__pycache__|desktop\.ini|Thumbs\.db", re.I)
# Text, but not prose. They are read only when they are named themselves.
_NOT_PROSE = frozenset({".htm", ".html", ".json", ".rtf", ".svg", ".toml", ".xml"})
_LOCALE = re.compile(r"([a-z]{2})_[a-z]{2}\.(?:blogs|news|twitter)\b", re.I)


@dataclass(frozen=True)
class TextSource:
    name: str
    size: int
    """Bytes on disk, so fewer than the text has if it is compressed."""
    path: Path
    member: str | None = None
    """Its place in the zip file at `path`."""

    def __str__(self) -> str:
        return f"{self.member} in {self.path}" if self.member else str(self.path)

    def blocks(self) -> Iterator[str]:
        """A few MB of whole lines at a time. Each line ends in a line feed, its only line end."""
        empty = True
        with self._open() as file:
            for block in decoding.text_blocks(file, str(self)):
                empty = empty and block.isspace()
                yield block
        if empty:
            raise _empty(self)

    def head(self) -> bytes:
        with self._open() as file:
            return file.read(decoding.HEAD)

    @contextmanager
    def _open(self) -> Iterator[IO[bytes]]:
        with _reading(self), ExitStack() as stack:
            file: IO[bytes] = stack.enter_context(
                _archive(self.path).open(self.member) if self.member else self.path.open("rb")
            )
            if unpack := _UNPACKERS.get(_place(self).suffix.lower()):
                file = stack.enter_context(unpack(file))
            yield file


def find_sources(inputs: Sequence[Path], language: str = "en") -> list[TextSource]:
    """In the order given, and by name within a folder or a zip file.

    Where those hold the SwiftKey corpus, `language` ("de" or "de_DE") chooses among its files.
    What can be seen to be missing, empty or binary is refused here, before any long work.
    """
    found: dict[tuple[Path, str | None], TextSource] = {}
    for path in inputs:
        with _reading(path):
            if path.is_dir():
                sources = _texts_among(_in_folder(path), path, language)
            elif path.suffix.lower() == ".zip":
                sources = _texts_among(_in_zip(path), path, language)
            else:
                sources = [_checked(_file(path))]
        for source in sources:
            found.setdefault((source.path.resolve(), source.member), source)
    return _named_apart(list(found.values()))


def _file(path: Path) -> TextSource:
    size = path.stat().st_size
    if not path.is_file():
        raise NextwordError(f"Cannot read {path}: it is not an ordinary file. Save it as one.")
    return TextSource(path.name, size, path)


def _in_folder(folder: Path) -> list[TextSource]:
    def refuse(error: OSError) -> None:
        raise NextwordError(f"Cannot read {error.filename}: {error.strerror}.")

    paths, visited = [], set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := Path(parent).resolve()) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not _JUNK.fullmatch(name))
        paths += [Path(parent, name) for name in files if not _JUNK.fullmatch(name)]
    loose, zips = [], []
    for path in sorted(paths):
        with _reading(path):
            if path.suffix.lower() == ".zip":
                zips.append(path)
            elif path.is_file() or not path.exists():
                loose.append(_file(path))
    # A download often lies beside its unpacked copy.
    unpacked = {(source.name, source.size) for source in loose}
    return loose + [source for path in zips for source in _in_zip(path, unpacked)]


def _in_zip(path: Path, unpacked: Container[tuple[str, int]] = ()) -> list[TextSource]:
    """Without the members that have a name and size in `unpacked`."""
    with _reading(path):
        entries = _archive(path).infolist()
    sources = []
    for entry in sorted(entries, key=lambda entry: entry.filename):
        parts = _parts(entry.filename)
        if not parts or entry.filename.endswith(("/", "\\")) or any(map(_JUNK.fullmatch, parts)):
            continue
        if (parts[-1], entry.file_size) not in unpacked:
            sources.append(TextSource(parts[-1], entry.compress_size, path, entry.filename))
    return sources


def _texts_among(sources: list[TextSource], holder: Path, language: str) -> list[TextSource]:
    wanted = language[:2].lower()
    spoken = [(found := _LOCALE.match(each.name)) and found[1].lower() for each in sources]
    if any(spoken) and wanted not in spoken:
        choices = ", ".join(sorted({code for code in spoken if code}))
        raise NextwordError(
            f"{holder} has no text in the language {language}. Use --language with: {choices}."
        )
    texts = []
    for source, code in zip(sources, spoken, strict=True):
        if code not in (None, wanted):
            continue
        place = _place(source)
        packed = place.suffix.lower() in _UNPACKERS
        kind = (PurePosixPath(place.stem) if packed else place).suffix.lower()
        if kind == ".txt":
            texts.append(_checked(source))
        elif kind not in _NOT_PROSE and (head := source.head()).strip() and decoding.is_text(head):
            texts.append(source)
    if not texts:
        raise NextwordError(f"{holder} holds no plain text files.")
    return texts


def _checked(source: TextSource) -> TextSource:
    head = source.head()
    if len(head) < decoding.HEAD and not head.strip():
        raise _empty(source)
    if not decoding.is_text(head):
        raise NextwordError(f"{source} is not text.")
    return source


def _empty(source: TextSource) -> NextwordError:
    return NextwordError(f"{source} has no words in it: it is empty.")


def _named_apart(sources: list[TextSource]) -> list[TextSource]:
    """Files that share a name get as many of their folders before it as it takes."""
    places = [_place(source).parts for source in sources]
    names = [source.name for source in sources]
    for depth in range(2, max(map(len, places), default=0) + 1):
        uses = Counter(names)
        names = [
            name if uses[name] == 1 else str(PurePosixPath(*place[-depth:]))
            for name, place in zip(names, places, strict=True)
        ]
    # A file's name need not be valid Unicode, but what is written into models and reports must.
    names = [name.encode(errors="backslashreplace").decode() for name in names]
    return [replace(source, name=name) for source, name in zip(sources, names, strict=True)]


def _place(source: TextSource) -> PurePosixPath:
    return PurePosixPath(source.path.absolute().as_posix(), *_parts(source.member or ""))


def _parts(member: str) -> tuple[str, ...]:
    """Some Windows programs write backslashes into zip files."""
    return PurePosixPath(member.replace("\\", "/").lstrip("/")).parts


def _archive(path: Path) -> zipfile.ZipFile:
    status = path.stat()
    return _last_archive(path.absolute(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=1)
def _last_archive(path: Path, *_version: int) -> zipfile.ZipFile:
    """Kept open, since reading its list again for each member would take quadratic time."""
    return zipfile.ZipFile(path)


@contextmanager
def _reading(what: object) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise NextwordError(f"Cannot read {what}: there is no such file.") from error
    except (OSError, EOFError, KeyError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or "it is cut short or damaged"
        raise NextwordError(f"Cannot read {what}: {cause}.") from error
    except RuntimeError as error:
        raise NextwordError(
            f"Cannot read {what}: it has a password or a rare kind of compression. Unpack it first."
        ) from error
