"""The learned words and phrases, in a private SQLite file.

Every change is one transaction, which makes it safe against a kill and against a second process.
A phrase's weight is stored as large as a use was when it happened, and a use grows with the clock,
so that old phrases fade without being rewritten.
"""

import contextlib
import hashlib
import json
import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from nextword_desktop.errors import NextwordError
from nextword_desktop.predict.counting import HALF_LIFE, NgramCounts
from nextword_desktop.storage.atomic import PRIVATE, make_private_folder, set_aside

VERSION = 1
MOST_PHRASES = 1_500_000
_MOST_PASSAGES = 1_000_000
_BUSY_SECONDS = 30
_SCHEMA = (
    "CREATE TABLE tokens (id INTEGER PRIMARY KEY, token TEXT NOT NULL UNIQUE, uses INTEGER)",
    "INSERT INTO tokens VALUES (0, '<s>', 0), (1, '<unknown>', 0)",
    """CREATE TABLE phrases (a INTEGER, b INTEGER, c INTEGER, d INTEGER, weight REAL NOT NULL,
       PRIMARY KEY (a, b, c, d)) WITHOUT ROWID""",
    "CREATE TABLE passages (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE)",
    "CREATE TABLE clock (typed INTEGER NOT NULL, phrases_at_most INTEGER NOT NULL)",
    "INSERT INTO clock VALUES (0, 0)",
    f"PRAGMA user_version = {VERSION}",
)
_ROWS_AT_ONCE = 500


class UnreadableError(NextwordError):
    """The file was damaged, and has been set aside. The next use starts a new one."""


class Learned:
    """Its methods block. The file is made by the first one that has something to store."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def everything(self) -> NgramCounts | None:
        if not self._path.exists():
            return None
        with self._transaction(checked=True) as database:
            ids, tokens, uses = zip(
                *database.execute("SELECT * FROM tokens ORDER BY id"), strict=True
            )
            # One step for all rows, for the reason that `_in_bulk` gives.
            columns = ", ".join(f"group_concat({name})" for name in (*"abcd", "weight"))
            *places, weights = database.execute(f"SELECT {columns} FROM phrases").fetchone()
            fresh = _fresh_weight(database)
        if not weights:
            return None
        phrases = np.stack([np.fromstring(each, np.int64, sep=",") for each in places], axis=1)
        faded = (np.fromstring(weights, sep=",") / fresh).astype(np.float32)
        return NgramCounts(list(tokens), np.array(uses), np.searchsorted(ids, phrases), faded)

    def add(self, counts: NgramCounts, passages: Iterable[str] = ()) -> None:
        """`passages`, which it was made from, will not be counted again by `add_new`."""
        with self._transaction() as database:
            _note_passages(database, passages)
            _store(database, counts, "{0} + excluded.{0}")

    def add_new(self, passages: Iterable[str], count: Callable[[list[str]], NgramCounts]) -> int:
        """Learn those passages that have not been learned before, and return how many."""
        with self._transaction() as database:
            new = _note_passages(database, passages)
            _store(database, count(new), "{0} + excluded.{0}")
            return len(new)

    def merge(self, counts: NgramCounts) -> None:
        """Take what is greater in `counts`, so that doing it twice changes nothing."""
        with self._transaction() as database:
            _store(database, counts, "max({0}, excluded.{0})")

    def words(self) -> list[tuple[str, int]]:
        """Each spelling in its commonest form, with its uses, the most used first."""
        if not self._path.exists():
            return []
        forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
        with self._transaction() as database:
            for token, uses in database.execute("SELECT token, uses FROM tokens"):
                if token[0].isalpha():
                    forms[token.lower()][token] = uses
        listed = [
            (spelling if spelling in uses else max(uses, key=uses.__getitem__), uses.total())
            for spelling, uses in forms.items()
        ]
        return sorted(listed, key=lambda entry: (-entry[1], entry[0].lower()))

    def delete(self, words: Iterable[str]) -> None:
        """In any case and with a possessive too, with every phrase that holds them, for good."""
        spellings = {word.lower() + ending for word in words for ending in ("", "'s")}
        with self._transaction() as database:
            tokens = database.execute("SELECT id, token FROM tokens WHERE id > 1").fetchall()
            gone = ",".join(str(id_) for id_, token in tokens if token.lower() in spellings)
            held = " OR ".join(f"{column} IN ({gone})" for column in "abcd")
            # A word that was only ever seen beside these is still a word of the user's.
            database.execute(
                f"INSERT OR IGNORE INTO phrases SELECT 1, 1, 1, d, sum(weight) FROM phrases"
                f" WHERE ({held}) AND d NOT IN ({gone}) GROUP BY d"
            )
            database.execute(f"DELETE FROM phrases WHERE {held}")
            database.execute(f"DELETE FROM tokens WHERE id IN ({gone})")
        with self._connection() as database:
            database.execute("VACUUM")

    def delete_all(self) -> None:
        """Files that were set aside go too."""
        for path in sorted(self._path.parent.glob(f"{self._path.name}*")):
            path.unlink(missing_ok=True)

    @contextlib.contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        make_private_folder(self._path.parent)
        with contextlib.suppress(FileExistsError):
            # SQLite gives its journal the mode of the database.
            os.close(os.open(self._path, os.O_CREAT | os.O_EXCL, PRIVATE))
        try:
            with contextlib.closing(
                sqlite3.connect(self._path, _BUSY_SECONDS, isolation_level=None)
            ) as database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute("PRAGMA temp_store = MEMORY")
                database.execute("PRAGMA cache_size = -65536")
                yield database
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:
                raise NextwordError(f"The learned words cannot be used: {error}.") from error
            raise UnreadableError(
                f"The learned words are damaged, so learning starts afresh."
                f" The file is kept as {set_aside(self._path)}."
            ) from error

    @contextlib.contextmanager
    def _transaction(self, *, checked: bool = False) -> Iterator[sqlite3.Connection]:
        with self._connection() as database, database:
            database.execute("BEGIN IMMEDIATE")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise NextwordError(
                    "The learned words are from a newer Nextword, and are left as they are."
                )
            if checked and not version:
                raise sqlite3.DatabaseError
            for statement in () if version else _SCHEMA:
                database.execute(statement)
            yield database


def _fresh_weight(database: sqlite3.Connection) -> float:
    (typed,) = database.execute("SELECT typed FROM clock").fetchone()
    return float(2 ** (typed / HALF_LIFE))


def _note_passages(database: sqlite3.Connection, passages: Iterable[str]) -> list[str]:
    def is_new(passage: str) -> bool:
        digest = hashlib.sha256(" ".join(passage.split()).encode(errors="replace")).digest()[:8]
        return bool(
            database.execute("INSERT OR IGNORE INTO passages VALUES (NULL, ?)", [digest]).rowcount
        )

    new = list(filter(is_new, passages))
    database.execute(
        "DELETE FROM passages WHERE id <= (SELECT max(id) FROM passages) - ?", [_MOST_PASSAGES]
    )
    return new


def _store(database: sqlite3.Connection, counts: NgramCounts, combined: str) -> None:
    database.execute(
        "UPDATE clock SET typed = typed + ?, phrases_at_most = phrases_at_most + ?",
        [counts.typed, len(counts.phrases)],
    )
    ids: dict[str, int] = {}
    for marks, values in _in_bulk(counts.tokens, counts.uses.tolist()):
        database.execute(
            f"INSERT INTO tokens (token, uses) VALUES {marks}"
            f" ON CONFLICT (token) DO UPDATE SET uses = {combined.format('uses')}",
            values,
        )
    for marks, values in _in_bulk(counts.tokens):
        find = f"SELECT json_group_object(token, id) FROM tokens WHERE token IN ({marks})"
        ids |= json.loads(database.execute(find, values).fetchone()[0])
    phrases = np.array([ids[token] for token in counts.tokens])[counts.phrases]
    weights = counts.weights.astype(np.float64) * _fresh_weight(database)
    for marks, values in _in_bulk(*phrases.T.tolist(), weights.tolist()):
        database.execute(
            f"INSERT INTO phrases VALUES {marks}"
            f" ON CONFLICT DO UPDATE SET weight = {combined.format('weight')}",
            values,
        )
    _keep_within_bounds(database)


def _in_bulk(*columns: Sequence[object]) -> Iterator[tuple[str, list[object]]]:
    """Placeholders and values for many rows a statement.

    Each step of SQLite lets go of the interpreter, and then has to wait for any busy thread.
    """
    row = f"({','.join('?' * len(columns))})"
    for first in range(0, len(columns[0]), _ROWS_AT_ONCE):
        rows = list(zip(*(each[first : first + _ROWS_AT_ONCE] for each in columns), strict=True))
        yield ",".join([row] * len(rows)), list(chain.from_iterable(rows))


def _keep_within_bounds(database: sqlite3.Connection) -> None:
    """The faintest phrases go, and the tokens that only they held."""
    if database.execute("SELECT phrases_at_most FROM clock").fetchone()[0] <= MOST_PHRASES:
        return
    (count,) = database.execute("SELECT count(*) FROM phrases").fetchone()
    kept = min(count, MOST_PHRASES * 9 // 10)
    database.execute(
        "DELETE FROM phrases WHERE (a, b, c, d) IN"
        " (SELECT a, b, c, d FROM phrases ORDER BY weight, random() LIMIT ?)",
        [count - kept],
    )
    held = " UNION ".join(f"SELECT {column} FROM phrases" for column in "abcd")
    database.execute(f"DELETE FROM tokens WHERE id > 1 AND id NOT IN ({held})")
    database.execute("UPDATE clock SET phrases_at_most = ?", [kept])
