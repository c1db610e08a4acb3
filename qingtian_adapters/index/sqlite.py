"""One store's index, as one SQLite file that any number of processes share.

Every value carries a checksum that covers its path, so damage that SQLite does not notice is a
miss and never another file's dates. A file that SQLite does call damaged is made anew.
"""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2s
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from qingtian_adapters.home import cause, make_private_folder
from qingtian_adapters.wire import from_json, to_json
from qingtian_core.ports import Card
from qingtian_core.problems import Code, Fault
from qingtian_core.records.entries import RULES_VERSION, Record
from qingtian_core.records.profile import Profile
from qingtian_core.version import __version__

T = TypeVar("T")
_BUSY_SECONDS = 2
_SCHEMA = """
    PRAGMA cache_size = -256;
    PRAGMA synchronous = OFF;
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS cards (path BLOB PRIMARY KEY, sealed BLOB) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS records (path BLOB PRIMARY KEY, sealed BLOB);
"""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


def index_file(folder: Path, location: str, *settings: object) -> Path:
    """Whatever could change how a file is read is in the name, so a stale index is never opened."""
    return folder / f"{_digest(location)}-{_digest(__version__, RULES_VERSION, *settings)}.sqlite"


def delete_indexes(folder: Path, location: str) -> None:
    for path in folder.glob(f"{_digest(location)}-*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


class SqliteIndex:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._opened_as: tuple[int, int] | None = None

    def cards(self, paths: Sequence[str]) -> Mapping[str, Card]:
        cards = {}
        for path, value in self._values("cards", paths).items():
            stamp, fingerprint, profile = value.split(b" ", 2)
            cards[path] = Card(None if stamp == b"None" else int(stamp), _profile(profile), int(fingerprint))
        return cards

    def record(self, path: str) -> Record | None:
        value = self._values("records", [path]).get(path)
        return from_json(value, Record) if value else None

    def save(self, rows: Sequence[tuple[str, Card, Record]]) -> None:
        cards = [_sealed(path, f"{card.stamp} {card.fingerprint} {to_json(card.profile)}") for path, card, _ in rows]
        records = [_sealed(path, to_json(record)) for path, _, record in rows]

        def write(connection: sqlite3.Connection) -> None:
            connection.executemany("REPLACE INTO cards VALUES (?, ?)", cards)
            connection.executemany("REPLACE INTO records VALUES (?, ?)", records)

        self._use(write)

    def paths(self) -> Iterable[str]:
        query = "SELECT CAST(path AS BLOB) FROM cards WHERE path NOT NULL"
        return self._use(
            lambda connection: [key.decode(errors="surrogatepass") for (key,) in connection.execute(query)]
        )

    def forget(self, paths: Sequence[str]) -> None:
        def delete(connection: sqlite3.Connection) -> None:
            for table in ("cards", "records"):
                connection.executemany(f"DELETE FROM {table} WHERE path = ?", ([_key(path)] for path in paths))

        self._use(delete)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _values(self, table: str, paths: Sequence[str]) -> dict[str, bytes]:
        keys = {_key(path): path for path in paths}
        query = f"SELECT path, sealed FROM {table} WHERE path IN ({','.join('?' * len(keys))})"
        rows: list[Any] = self._use(lambda connection: connection.execute(query, list(keys)).fetchall())
        return {
            keys[key]: sealed[4:]
            for key, sealed in rows
            if key in keys and isinstance(sealed, bytes) and sealed[:4] == _checksum(key, sealed[4:])
        }

    def _use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            try:
                with self._connected() as connection:
                    return work(connection)
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGED:
                    raise
            self.close()
            self._path.unlink(missing_ok=True)
            with self._connected() as connection:
                return work(connection)
        except (sqlite3.Error, OSError) as error:
            self.close()
            why = cause(error) if isinstance(error, OSError) else error
            message = f"The index cannot be saved ({why}). Check the disk. Answers are still right, but slower."
            raise Fault(Code.INDEX_UNAVAILABLE, message) from error

    def _connected(self) -> sqlite3.Connection:
        """Connects again after a fork, and after another process has deleted or replaced the file."""
        if self._connection and self._opened_as == self._identity():
            return self._connection
        self.close()
        make_private_folder(self._path.parent)
        if not self._path.exists():
            self._path.touch(mode=0o600)
        self._opened_as = self._identity()
        self._connection = sqlite3.connect(self._path, timeout=_BUSY_SECONDS, check_same_thread=False)
        self._connection.executescript(_SCHEMA)
        return self._connection

    def _identity(self) -> tuple[int, int] | None:
        try:
            return os.getpid(), os.stat(self._path).st_ino
        except FileNotFoundError:
            return None


def _digest(*parts: object) -> str:
    return blake2s(ascii(parts).encode(), digest_size=8).hexdigest()


def _key(path: str) -> bytes:
    return path.encode(errors="surrogatepass")


def _checksum(key: bytes, value: bytes) -> bytes:
    return crc32(value, crc32(key)).to_bytes(4)


def _sealed(path: str, text: str) -> tuple[bytes, bytes]:
    key, value = _key(path), text.encode()
    return key, _checksum(key, value) + value


@lru_cache(maxsize=256)
def _profile(text: bytes) -> Profile:
    """Files of one day mostly share a profile, and then share its memory."""
    return from_json(text, Profile)
