"""Tables of keys and values in one SQLite file that any number of processes share.

Every value carries a checksum that covers its key, so damage that SQLite does not notice is a
miss and never another key's value. A file that SQLite does call damaged is made anew.
"""

import os
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from qingtian_adapters.home import cause, make_private_folder
from qingtian_core.problems import Code, Fault

T = TypeVar("T")
_BUSY_SECONDS = 2
_SETTINGS = "PRAGMA cache_size = -256; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;"
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


class SealedTables:
    def __init__(self, path: Path, *tables: str) -> None:
        """The first table's values are small, and are kept beside their keys."""
        self._path = path
        self._schema = _SETTINGS + "".join(
            f"CREATE TABLE IF NOT EXISTS {table} (key BLOB PRIMARY KEY, sealed BLOB){' WITHOUT ROWID' * (not at)};"
            for at, table in enumerate(tables)
        )
        self._connection: sqlite3.Connection | None = None
        self._opened_as: tuple[int, int] | None = None

    def values(self, table: str, keys: Sequence[str]) -> dict[str, bytes]:
        wanted = {_encoded(key): key for key in keys}
        query = f"SELECT key, sealed FROM {table} WHERE key IN ({','.join('?' * len(wanted))})"
        rows: list[Any] = self._use(lambda connection: connection.execute(query, list(wanted)).fetchall())
        return {
            wanted[key]: sealed[4:]
            for key, sealed in rows
            if key in wanted and isinstance(sealed, bytes) and sealed[:4] == _checksum(key, sealed[4:])
        }

    def keys(self, table: str, prefix: str = "") -> list[str]:
        query, start = f"SELECT CAST(key AS BLOB) FROM {table} WHERE key BETWEEN ? AND ?", _encoded(prefix)
        return self._use(
            lambda connection: [
                key.decode(errors="surrogatepass") for (key,) in connection.execute(query, (start, start + b"\xff"))
            ]
        )

    def save(self, **tables: Mapping[str, bytes]) -> None:
        """All at once."""

        def write(connection: sqlite3.Connection) -> None:
            for table, values in tables.items():
                rows = ((_encoded(key), _checksum(_encoded(key), value) + value) for key, value in values.items())
                connection.executemany(f"REPLACE INTO {table} VALUES (?, ?)", rows)

        self._use(write)

    def delete(self, keys: Sequence[str], *tables: str) -> None:
        def delete(connection: sqlite3.Connection) -> None:
            for table in tables:
                connection.executemany(f"DELETE FROM {table} WHERE key = ?", ([_encoded(key)] for key in keys))

        self._use(delete)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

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
            message = f"The index cannot be saved ({why}). Check the disk. Only chats cannot be read without it."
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
        self._connection.executescript(self._schema)
        return self._connection

    def _identity(self) -> tuple[int, int] | None:
        try:
            return os.getpid(), os.stat(self._path).st_ino
        except FileNotFoundError:
            return None


def _encoded(key: str) -> bytes:
    return key.encode(errors="surrogatepass")


def _checksum(key: bytes, value: bytes) -> bytes:
    return crc32(value, crc32(key)).to_bytes(4)
