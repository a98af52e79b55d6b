"""Recovery copies: for each unsaved text a private file, with a snapshot and a journal of edits.

Each line of the file is a JSON array whose first item says what it is. A line that a crash has
cut short is the last one, and all before it still holds. docs/formats.md has the format.
"""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from nextword_desktop.errors import NextwordError
from nextword_desktop.storage.atomic import PRIVATE, make_private_folder, replacing, set_aside
from nextword_desktop.storage.disk import Fingerprint
from nextword_desktop.storage.encoding import Encoding

VERSION = 1
_MARKER = "nextword-recovery"
_LINES_AT_ONCE = 2000
_LEAST_JOURNAL = 2**20


class Origin(NamedTuple):
    """Where a text belongs, and how it is to be saved there."""

    path: Path | None = None
    encoding: Encoding = Encoding()
    fingerprint: Fingerprint | None = None
    round_trips: bool = True


class Edit(NamedTuple):
    start: tuple[int, int]
    end: tuple[int, int]
    pieces: list[str]
    ends: list[str]


@dataclass
class Recovered:
    origin: Origin
    lines: list[str]
    ends: list[str]
    edits: list[Edit]
    remark: str = ""


class RecoveryCopy:
    """Its methods block, and are called from one thread in the order of the edits."""

    def __init__(self, folder: Path, name: str | None = None) -> None:
        self.name = name or os.urandom(8).hex()
        self._path = folder / f"{self.name}.jsonl"
        self._room = 0
        self._intact = False

    @classmethod
    def all_in(cls, folder: Path) -> list[RecoveryCopy]:
        return [cls(folder, path.stem) for path in sorted(folder.glob("*.jsonl"))]

    @property
    def needs_snapshot(self) -> bool:
        """True at first, after a failed write, and once the journal has outgrown the text."""
        return not self._intact or self._room < 0

    def write_snapshot(self, origin: Origin, lines: list[str], ends: list[str]) -> None:
        self._intact = False
        make_private_folder(self._path.parent)
        with replacing(self._path, PRIVATE) as file:
            file.writelines(_encoded([[_MARKER, VERSION], _origin_record(origin)]))
            for first in range(0, len(lines), _LINES_AT_ONCE):
                part = slice(first, first + _LINES_AT_ONCE)
                file.writelines(_encoded([["lines", lines[part], ends[part]]]))
            self._room = max(file.tell(), _LEAST_JOURNAL)
        self._intact = True

    def append(self, origin: Origin, edits: Iterable[Edit]) -> None:
        """Does nothing after a failure, since edits must not follow a gap."""
        if not self._intact:
            return
        records = [*(["edit", *edit] for edit in edits), _origin_record(origin)]
        try:
            with self._path.open("r+b") as file:
                file.seek(0, os.SEEK_END)
                self._room -= sum(map(file.write, _encoded(records)))
                file.flush()
                os.fsync(file.fileno())
        except OSError:
            self._intact = False
            raise

    def remove(self) -> None:
        self._intact = False
        self._path.unlink(missing_ok=True)

    def read(self) -> Recovered:
        """As much as can be read. A damaged or newer file is set aside, and never overwritten."""
        recovered = Recovered(Origin(), [], [], [])
        try:
            with self._path.open("rb") as file:
                if json.loads(file.readline()) != [_MARKER, VERSION]:
                    raise ValueError("another format")
                for line in file:
                    if line.endswith(b"\n"):
                        _take(recovered, json.loads(line))
            if len(recovered.lines) != len(recovered.ends) + 1:
                raise ValueError("the snapshot is not whole")
        except (ValueError, TypeError, LookupError) as error:
            kept = set_aside(self._path)
            if not recovered.lines:
                raise NextwordError(
                    f"A recovery copy is damaged or from a newer Nextword. It is kept as {kept}."
                ) from error
            del recovered.ends[len(recovered.lines) - 1 :]
            recovered.remark = f"Part of its recovery copy is damaged, and is kept as {kept}."
        return recovered


def _encoded(records: Iterable[list[Any]]) -> Iterator[bytes]:
    return (json.dumps(record, separators=(",", ":")).encode() + b"\n" for record in records)


def _origin_record(origin: Origin) -> list[Any]:
    digest = origin.fingerprint and origin.fingerprint.digest
    return [
        "origin",
        origin.path and str(origin.path),
        *origin.encoding,
        digest,
        origin.round_trips,
    ]


def _take(recovered: Recovered, record: object) -> None:
    match record:
        case ["origin", str() | None as path, str(codec), bool(bom), digest, bool(round_trips)]:
            "".encode(codec)
            recovered.origin = Origin(
                Path(path) if path else None,
                Encoding(codec, bom),
                Fingerprint(str(digest), ()) if digest else None,
                round_trips,
            )
        case ["lines", list(lines), list(ends)]:
            recovered.lines += lines
            recovered.ends += ends
        case ["edit", [int(a), int(b)], [int(c), int(d)], list(pieces), list(ends)]:
            recovered.edits.append(Edit((a, b), (c, d), pieces, ends))
        case _:
            raise ValueError("an unknown record")
