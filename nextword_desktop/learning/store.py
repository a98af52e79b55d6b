"""The learned words and phrases, in a private SQLite file.

Every change is one transaction, which makes it safe against a kill and against a second process.
A phrase's weight is stored as large as a use was when it happened, and a use grows with the clock,
so that old phrases fade without being rewritten.
"""

import contextlib
import json
import os
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from pathlib import Path

import numpy as np

from nextword_desktop.errors import NextwordError
from nextword_desktop.model.shipped import unknown_words
from nextword_desktop.predict.counting import HALF_LIFE, NgramCounts
from nextword_desktop.storage.atomic import PRIVATE, make_private_folder, set_aside
from nextword_desktop.text import folding
from nextword_desktop.text.tokenizer import is_word

VERSION = 2
MOST_PHRASES = 1_500_000
_BUSY_SECONDS = 30
_SCHEMA = (
    "CREATE TABLE tokens (id INTEGER PRIMARY KEY, token TEXT NOT NULL UNIQUE, uses INTEGER)",
    "INSERT INTO tokens VALUES (0, '<s>', 0), (1, '<unknown>', 0)",
    """CREATE TABLE phrases (a INTEGER, b INTEGER, c INTEGER, d INTEGER, weight REAL NOT NULL,
       PRIMARY KEY (a, b, c, d)) WITHOUT ROWID""",
    "CREATE TABLE clock (typed INTEGER NOT NULL, phrases_at_most INTEGER NOT NULL)",
    "INSERT INTO clock VALUES (0, 0)",
)
_TO_VERSION_2 = (
    "ALTER TABLE tokens ADD COLUMN added INTEGER NOT NULL DEFAULT 0",
    # This is how version 1 stored a word that was added.
    """UPDATE tokens SET added = 1
       WHERE uses >= 3 AND id IN (SELECT d FROM phrases WHERE (a, b, c) = (1, 1, 1))""",
    # Its hashes of paragraphs could confirm a guessed PIN.
    "DROP TABLE IF EXISTS passages",
    "PRAGMA user_version = 2",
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
        with self._transaction() as database:
            ids, tokens, uses, added = zip(
                *database.execute("SELECT * FROM tokens ORDER BY id"), strict=True
            )
            # One step for all rows, for the reason that `_in_bulk` gives.
            columns = ", ".join(f"group_concat({name})" for name in (*"abcd", "weight"))
            *columns_of_ids, weights = database.execute(f"SELECT {columns} FROM phrases").fetchone()
            fresh = _fresh_weight(database)
        if not weights:
            return None
        phrases = np.stack(
            [np.fromstring(each, np.int64, sep=",") for each in columns_of_ids], axis=1
        )
        faded = (np.fromstring(weights, sep=",") / fresh).astype(np.float32)
        places = np.searchsorted(ids, phrases)
        return NgramCounts(
            list(tokens), np.array(uses), places, faded, 0, [*compress(tokens, added)]
        )

    def tokens(self) -> list[str]:
        if not self._path.exists():
            return []
        with self._transaction() as database:
            return [token for (token,) in database.execute("SELECT token FROM tokens ORDER BY id")]

    def add(self, counts: NgramCounts) -> None:
        with self._transaction() as database:
            _store(database, counts, "{0} + excluded.{0}")

    def merge(self, counts: NgramCounts) -> None:
        """Take what is greater in `counts`, so that doing it twice changes nothing."""
        with self._transaction() as database:
            _store(database, counts, "max({0}, excluded.{0})")

    def merge_export(self, counts: NgramCounts) -> None:
        """An earlier version may have made it."""
        with self._transaction() as database:
            _store(database, counts, "max({0}, excluded.{0})")
            _delete(database, _possible_secrets(database, counts.tokens))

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
        with self._transaction() as database:
            _delete(database, set(map(folding.stem, words)))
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
                sqlite3.connect(self._path, timeout=_BUSY_SECONDS, isolation_level=None)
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
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as database, database:
            database.execute("BEGIN IMMEDIATE")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise NextwordError(
                    "The learned words are from a newer Nextword, and are left as they are."
                )
            for statement in () if version else _SCHEMA:
                database.execute(statement)
            if version < 2:
                for statement in _TO_VERSION_2:
                    database.execute(statement)
                tokens = [token for (token,) in database.execute("SELECT token FROM tokens")]
                _delete(database, _possible_secrets(database, tokens))
            yield database


def _fresh_weight(database: sqlite3.Connection) -> float:
    (typed,) = database.execute("SELECT typed FROM clock").fetchone()
    return float(2 ** (typed / HALF_LIFE))


def _possible_secrets(database: sqlite3.Connection, tokens: list[str]) -> set[str]:
    """The stems of those that are unknown words, and were used only once."""
    uses: Counter[str] = Counter()
    for token, count in database.execute("SELECT token, uses FROM tokens"):
        uses[folding.stem(token)] += count
    rare = [token for token in tokens if is_word(token) and uses[folding.stem(token)] < 2]
    return set(map(folding.stem, unknown_words(rare)))


def _delete(database: sqlite3.Connection, stems: set[str]) -> None:
    tokens = database.execute("SELECT id, token FROM tokens WHERE id > 1").fetchall()
    gone = ",".join(str(id_) for id_, token in tokens if folding.stem(token) in stems)
    held = " OR ".join(f"{column} IN ({gone})" for column in "abcd")
    # A word that was only ever seen beside these is still a word of the user's.
    database.execute(
        f"INSERT OR IGNORE INTO phrases SELECT 1, 1, 1, d, sum(weight) FROM phrases"
        f" WHERE ({held}) AND d NOT IN ({gone}) GROUP BY d"
    )
    database.execute(f"DELETE FROM phrases WHERE {held}")
    database.execute(f"DELETE FROM tokens WHERE id IN ({gone})")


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
    for marks, values in _in_bulk(counts.added):
        database.execute(f"UPDATE tokens SET added = 1 WHERE token IN ({marks})", values)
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
        " (SELECT a, b, c, d FROM phrases WHERE d NOT IN (SELECT id FROM tokens WHERE added)"
        "  ORDER BY weight, random() LIMIT ?)",
        [count - kept],
    )
    held = " UNION ".join(f"SELECT {column} FROM phrases" for column in "abcd")
    database.execute(f"DELETE FROM tokens WHERE id > 1 AND id NOT IN ({held})")
    database.execute("UPDATE clock SET phrases_at_most = ?", [kept])
