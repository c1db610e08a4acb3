"""One store's search index on disk, shared by any number of processes, and made anew if anything has touched it.

tantivy does not check its files as it reads them, and a damaged one could pass for "not there". So a
seal lists the records inside and the state of every file, and nothing is searched unless it holds.
If the disk will not serve, or another process is busy with it, the index is built in memory.
"""

import os
import shutil
from array import array
from collections.abc import Collection, Iterator, Mapping, Sequence
from hashlib import blake2s
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from qingtian_adapters.home import make_private_folder, write_private
from qingtian_core.search.chunks import Chunk, ChunksOf, Within

if TYPE_CHECKING:
    from qingtian_adapters.index.shards import Shards

_LOCK_SECONDS = 2
_SEAL, _SEGMENTS = "seal", "segments"


class TantivyIndex:
    def __init__(self, folder: Path, shard_bytes: float = inf) -> None:
        """Smaller shards bound the memory for indexing, and make a search slower."""
        self._folder, self._shard_bytes = folder, shard_bytes
        self._segments = str(folder / _SEGMENTS)
        self._postings: Shards | None = None
        self._files = array("Q")
        self._generation = 0
        self._state: bytes | None = None
        """Of the files on disk when they were last trusted. None if the index is in memory."""

    def generation(self) -> int:
        if self._state is not None and self._state != self._state_now():
            self.close()
        if self._postings is None:
            self._open()
        return self._generation

    def sync(self, files: Collection[int], chunks_of: ChunksOf) -> None:
        from filelock import FileLock

        if self._postings is None or self._state is not None:
            try:
                make_private_folder(self._folder)
                with FileLock(self._folder / "lock", timeout=_LOCK_SECONDS, mode=0o600):
                    self._sync_on_disk(files, chunks_of)
                return
            except (OSError, ValueError):  # A full disk is tantivy's ValueError, and a busy lock filelock's OSError.
                self._hold(_postings(None, self._shard_bytes), array("Q"), None)
        self._change(files, chunks_of)

    def count(self, key: str | None, within: Within) -> int:
        return self._postings.count(key, within) if self._postings else 0

    def newest(self, keys: Collection[str], within: Within, limit: int, offset: int = 0) -> Sequence[Chunk]:
        return self._postings.newest(keys, within, limit, offset) if self._postings else ()

    def heaviest(self, weights: Mapping[str, int], within: Within, limit: int) -> Sequence[Chunk]:
        return self._postings.heaviest(weights, within, limit) if self._postings else ()

    def reaching(self, weights: Mapping[str, int], least: int, within: Within) -> Iterator[Chunk]:
        return self._postings.reaching(weights, least, within) if self._postings and weights else iter(())

    def close(self) -> None:
        self._hold(None, array("Q"), None)

    def _hold(self, postings: "Shards | None", files: "array[int]", state: bytes | None) -> None:
        self._postings, self._files, self._generation, self._state = postings, files, sum(files), state

    def _open(self) -> None:
        """Leaves it closed, and so empty, unless the seal holds before and after."""
        try:
            sealed, state = (self._folder / _SEAL).read_bytes(), self._state_now()
            if sealed[:32] == _digest(state + sealed[32:]):
                postings = _postings(self._segments, self._shard_bytes)
                if self._state_now() == state:
                    self._hold(postings, array("Q", sealed[32:]), state)
        except (OSError, ValueError):
            self.close()

    def _sync_on_disk(self, files: Collection[int], chunks_of: ChunksOf) -> None:
        self.generation()  # Another process may have changed it while we waited.
        if self._postings is None:
            if os.path.lexists(self._segments):
                shutil.rmtree(self._segments)
            os.mkdir(self._segments, 0o700)
            self._hold(_postings(self._segments, self._shard_bytes), array("Q"), b"")
        try:
            self._change(files, chunks_of)
        except BaseException:
            self.close()
            raise
        for entry in _files_in(self._segments):
            if entry.stat().st_mode & 0o077:
                os.chmod(entry, 0o600)
        self._state, listed = self._state_now(), self._files.tobytes()
        write_private(self._folder / _SEAL, _digest(self._state + listed) + listed)

    def _change(self, files: Collection[int], chunks_of: ChunksOf) -> None:
        assert self._postings is not None
        held = {file for file in self._files if file in files}
        dropped = [file for file in self._files if file not in held]

        def added() -> Iterator[Chunk]:
            for file, chunks in chunks_of([file for file in files if file not in held]):
                held.add(file)
                yield from chunks

        if dropped or len(held) < len(files):
            self._postings.change(dropped, added())
        self._hold(self._postings, array("Q", held), self._state)

    def _state_now(self) -> bytes:
        try:
            files = (entry for entry in _files_in(self._segments) if not entry.name.endswith(".lock"))
            statuses = [(entry.path.removeprefix(self._segments), entry.stat()) for entry in files]
        except OSError:
            return b"missing"
        return ascii(sorted((name, s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for name, s in statuses)).encode()


def _files_in(segments: str) -> list[os.DirEntry[str]]:
    return [entry for shard in os.listdir(segments) for entry in os.scandir(f"{segments}/{shard}")]


def _postings(folder: str | None, shard_bytes: float) -> "Shards":
    """tantivy loads on first use: a question about a date needs none of it."""
    from qingtian_adapters.index.shards import Shards

    return Shards(folder, shard_bytes)


def _digest(data: bytes) -> bytes:
    return blake2s(data).digest()
