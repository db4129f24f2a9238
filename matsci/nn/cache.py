"""Encoder states kept on disk, so that a sentence is encoded once however often heads retrain."""

import hashlib
import logging
import random
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

LIMIT_BYTES = 2_000_000_000

_DAY = 86_400
_SCHEMA = """
PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, expires REAL, body BLOB);
CREATE INDEX IF NOT EXISTS by_expiry ON states (expires);
"""
_log = logging.getLogger(__name__)


class StateCache:
    """Several processes share it, and it may be deleted at any time. A failure is only a miss."""

    def __init__(self, folder: Path, encoder: str, limit: int = LIMIT_BYTES) -> None:
        self._path = folder / "states.sqlite"
        self._encoder, self._limit = encoder, limit

    def get(self, texts: Sequence[str]) -> dict[str, bytes]:
        found = {}
        with self._opened() as connection:
            for text in texts:
                query = "SELECT body FROM states WHERE key = ?"
                if row := connection.execute(query, (self._key(text),)).fetchone():
                    found[text] = row[0]
        return found

    def put(self, bodies: Mapping[str, bytes], labelled: bool) -> None:
        """Labelled sentences are the last to go, since every retraining reads them.

        The rest go in a random order. Oldest first would give no hits at all when a pool that is
        larger than the cache is read from end to end.
        """
        base = time.time() + 30 * _DAY * labelled
        rows = [(self._key(text), base + random.random() * _DAY, b) for text, b in bodies.items()]
        with self._opened() as connection, connection:
            connection.executemany("INSERT OR IGNORE INTO states VALUES (?, ?, ?)", rows)
            first = "SELECT rowid FROM states ORDER BY expires LIMIT 16"
            while _used_bytes(connection) > self._limit:
                if not connection.execute(f"DELETE FROM states WHERE rowid IN ({first})").rowcount:
                    break

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(f"{self._encoder} {text}".encode(errors="replace")).digest()[:16]

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(self._path, timeout=2)
            connection.executescript(_SCHEMA)
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)
            connection = sqlite3.connect(":memory:")
            connection.executescript(_SCHEMA)
        with closing(connection):
            try:
                yield connection
            except sqlite3.Error as error:
                self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        _log.debug("The cache of encoder states was passed over: %s", error)
        if type(error) is sqlite3.DatabaseError:  # Damaged, rather than busy or full.
            self._path.unlink(missing_ok=True)


def _used_bytes(connection: sqlite3.Connection) -> int:
    pages, free, size = (
        connection.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)
