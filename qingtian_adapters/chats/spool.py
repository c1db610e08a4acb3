"""The cache of what was said in each file of chats. A row that is lost or damaged only has the file unpacked again."""

import zlib
from collections.abc import Collection
from hashlib import blake2s
from pathlib import Path

from attrs import frozen

from qingtian_adapters.chats.lineage import Lineage
from qingtian_adapters.index.tables import SealedTables
from qingtian_adapters.wire import from_json, to_json
from qingtian_core.problems import Problem

_UNSAVED_BYTES = 2 * 1024 * 1024


@frozen(weakref_slot=False)
class Part:
    path: str
    stamp: int
    """Of its bytes."""
    size: int


@frozen
class Unpacked:
    parts: tuple[Part, ...] = ()
    problem: Problem | None = None
    """What was lost, if anything."""
    lineage: Lineage | None = None
    trim: tuple[str, ...] = ()
    """The messages that were left out because of other files."""
    size: int = 0
    sha256: str = ""
    stamp: int | None = None
    """These three are of the file."""


class Spool:
    def __init__(self, path: Path) -> None:
        self._tables = SealedTables(path, "files", "bookmarks", "parts")
        self._unsaved: dict[str, bytes] = {}
        self._unsaved_bytes = 0

    def unpacked(self, file: str) -> Unpacked | None:
        saved = self._tables.values("files", [file]).get(file)
        return from_json(saved, Unpacked) if saved else None

    def part(self, file: str, part: Part) -> bytes | None:
        key = _key(file, part.stamp)
        saved = self._tables.values("parts", [key]).get(key)
        return zlib.decompress(saved) if saved else None

    def add(self, file: str, path: str, data: bytes) -> Part:
        stamp = int.from_bytes(blake2s(data, digest_size=8).digest()) >> 1
        self._unsaved[_key(file, stamp)] = zlib.compress(data, 1)
        self._unsaved_bytes += len(data)
        if self._unsaved_bytes > _UNSAVED_BYTES:
            self._save()
        return Part(path, stamp, len(data))

    def bookmark(self, file: str, sha256: str) -> bytes | None:
        """Where a transcript's reading stopped when it had this digest."""
        digest, _, bookmark = self._tables.values("bookmarks", [file]).get(file, b"").partition(b" ")
        return bookmark if digest == sha256.encode() else None

    def mark(self, file: str, sha256: str, bookmark: bytes) -> None:
        self._tables.save(bookmarks={file: sha256.encode() + b" " + bookmark})

    def finish(self, file: str, unpacked: Unpacked) -> None:
        self._save(files={file: to_json(unpacked).encode(errors="surrogatepass")})
        self._drop_parts(file, {_key(file, part.stamp) for part in unpacked.parts})

    def forget(self, file: str) -> None:
        self._tables.delete([file], "files", "bookmarks")
        self._drop_parts(file, ())

    def files(self) -> list[str]:
        return self._tables.keys("files")

    def close(self) -> None:
        self._tables.close()

    def _save(self, **others: dict[str, bytes]) -> None:
        parts, self._unsaved, self._unsaved_bytes = self._unsaved, {}, 0
        self._tables.save(parts=parts, **others)

    def _drop_parts(self, file: str, kept: Collection[str]) -> None:
        if dropped := [key for key in self._tables.keys("parts", f"{file}/") if key not in kept]:
            self._tables.delete(dropped, "parts")


def _key(file: str, stamp: int) -> str:
    return f"{file}/{stamp:x}"
