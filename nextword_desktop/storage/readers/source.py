"""One file or member of an archive, read by the reader for its kind."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, Any

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage import decoding
from nextword_desktop.storage.decoding import UnreadableError
from nextword_desktop.storage.readers import html, mail, markdown, plain, table, word

Skip = Callable[[str], object]
"""Is told what was left out and why, as in "a.txt: it is empty"."""

_PIECE = 2**16
MAIL = (".eml", ".mbox")
READERS: dict[str, Callable[[IO[bytes]], Iterator[str]]] = {
    ".csv": table.read,
    ".docx": word.read,
    ".htm": html.read,
    ".html": html.read,
    ".markdown": markdown.read,
    ".md": markdown.read,
    ".tsv": table.read,
}
"""Any other kind is mail or plain text."""
UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}


@dataclass(frozen=True)
class TextSource:
    name: str
    size: int
    """Bytes on disk, so fewer than the text has if it is compressed."""
    path: Path
    skip: Skip = field(compare=False)
    member: str | None = None
    """Its place in the zip file at `path`."""
    required: bool = False
    """If so, a fault is an error. If not, `skip` is told of it."""
    senders: frozenset[str] | None = None
    """Whose mail is read, if not everyone's."""

    def __str__(self) -> str:
        return f"{self.member} in {self.path}" if self.member else str(self.path)

    @property
    def file_name(self) -> str:
        """`name` has its folders before it if another source has the same file name."""
        return self.name.rpartition("/")[2]

    @property
    def place(self) -> PurePosixPath:
        return PurePosixPath(self.path.absolute().as_posix(), *member_parts(self.member or ""))

    @cached_property
    def kind(self) -> str:
        """Its suffix, less that of its compression. Mail is known without one."""
        place = self.place
        suffix = (place.with_suffix("") if self.is_compressed else place).suffix.lower()
        return ".mbox" if suffix not in READERS and mail.is_mail(self.head()) else suffix

    @property
    def is_compressed(self) -> bool:
        return self.place.suffix.lower() in UNPACKERS

    @property
    def is_plain(self) -> bool:
        return self.kind not in (*MAIL, *READERS)

    def blocks(self) -> Iterator[str]:
        """Whole lines, a few MB at most. Each line ends in a line feed, its only line end."""
        with self.reading(), self.open() as file:
            if self.is_plain:
                yield from decoding.text_blocks(file)
            else:
                read = READERS.get(self.kind, self._own_mail)
                yield from _in_blocks(plain.paragraphs(read(file)))

    def raw_blocks(self) -> Iterator[str]:
        """As `blocks`, but with any markup left in."""
        with self.reading(), self.open() as file:
            yield from decoding.text_blocks(file)

    def head(self) -> bytes:
        with self.open() as file:
            return file.read(_PIECE)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Unpacked. Use it within `reading`."""
        with ExitStack() as stack:
            file: IO[bytes] = stack.enter_context(
                archive(self.path).open(self.member) if self.member else self.path.open("rb")
            )
            if unpack := UNPACKERS.get(self.place.suffix.lower()):
                file = stack.enter_context(unpack(file))
            yield file

    @contextmanager
    def reading(self) -> Iterator[None]:
        """A fault ends the block, and is reported with the source's name."""
        try:
            yield
        except (UnreadableError, *_FAULTS) as error:
            if self.required:
                raise NextwordError(f"Cannot read {self}: {_cause(error)}.") from error
            self.skip(f"{self}: {_cause(error)}")

    def _own_mail(self, file: IO[bytes]) -> Iterator[str]:
        for number, message in enumerate(mail.messages(file), 1):
            sender = mail.sender(message)
            try:
                if self.senders is None or sender in self.senders:
                    yield mail.own_text(message)
                elif not sender:
                    raise UnreadableError("it names no sender")
            except UnreadableError as error:
                self.skip(f"message {number:,} of {self}: {error}")


def member_parts(member: str) -> tuple[str, ...]:
    """Some Windows programs write backslashes into zip files."""
    return PurePosixPath(member.replace("\\", "/").lstrip("/")).parts


def archive(path: Path) -> zipfile.ZipFile:
    status = path.stat()
    return _last_archive(path.absolute(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=1)
def _last_archive(path: Path, *_version: int) -> zipfile.ZipFile:
    """Kept open, since reading its list again for each member would take quadratic time."""
    return zipfile.ZipFile(path)


def _in_blocks(lines: Iterable[str]) -> Iterator[str]:
    block, size = [], 0
    for line in lines:
        block.append(line + "\n")
        if (size := size + len(line)) >= _PIECE:
            yield "".join(block)
            block, size = [], 0
    if block:
        yield "".join(block)


_FAULTS = (
    OSError,
    EOFError,
    KeyError,
    RuntimeError,
    lzma.LZMAError,
    zlib.error,
    zipfile.BadZipFile,
)


def _cause(error: Exception) -> str:
    match error:
        case UnreadableError():
            return str(error)
        case FileNotFoundError():
            return "there is no such file"
        case RuntimeError():
            return "it has a password or a rare kind of compression, so unpack it first"
    return getattr(error, "strerror", None) or "it is cut short or damaged"
