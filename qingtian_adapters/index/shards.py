"""Several tantivy indexes that are searched as one.

tantivy merges its segments into ever larger ones, and maps each into memory as it does. Only starting
another index puts a bound on that.
"""

import heapq
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from math import inf
from operator import attrgetter, itemgetter

from qingtian_adapters.index.postings import Postings
from qingtian_core.search.chunks import Chunk, Within

_ORDER = attrgetter("order")


class Shards:
    def __init__(self, folder: str | None, most_bytes: float) -> None:
        """With no folder there is one, in memory."""
        self._folder, self._most_bytes = folder, most_bytes if folder else inf
        self._all = [Postings(self._path(number)) for number in range(len(os.listdir(folder)))] if folder else []
        if not self._all:
            self._start_another()

    def change(self, dropped: Collection[int], added: Iterable[Chunk]) -> None:
        for shard in self._all[:-1]:
            if any(map(shard.holds, dropped)):
                shard.change(dropped, ())
        rest = iter(added)
        self._all[-1].change(dropped, self._while_there_is_room(rest))
        for first in rest:
            _give_back_free_memory()
            self._start_another()
            self._all[-1].change((), chain([first], self._while_there_is_room(rest)))

    def count(self, key: str | None, within: Within) -> int:
        return sum(shard.count(key, within) for shard in self._all)

    def newest(self, keys: Collection[str], within: Within, limit: int, offset: int = 0) -> Sequence[Chunk]:
        if len(self._all) == 1:
            return self._all[0].newest(keys, within, limit, offset)
        each = (shard.newest(keys, within, offset + limit) for shard in self._all)
        return list(islice(heapq.merge(*each, key=_ORDER, reverse=True), offset, offset + limit))

    def heaviest(self, weights: Mapping[str, int], within: Within, limit: int) -> Sequence[Chunk]:
        each = (hit for shard in self._all for hit in shard.heaviest(weights, within, limit + 1))
        hits = heapq.nlargest(limit + 1, each, key=itemgetter(0))
        left_out = hits[limit][0] if len(hits) > limit else 0
        return [load() for weight, load in hits if weight > left_out]

    def reaching(self, weights: Mapping[str, int], least: int, within: Within) -> Iterator[Chunk]:
        return heapq.merge(*(shard.reaching(weights, least, within) for shard in self._all), key=_ORDER, reverse=True)

    def _path(self, number: int) -> str:
        return f"{self._folder}/{number}"

    def _start_another(self) -> None:
        path = self._path(len(self._all)) if self._folder else None
        if path:
            os.mkdir(path, 0o700)
        self._all.append(Postings(path))

    def _while_there_is_room(self, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        """The room is measured at once, since a writer's files come and go."""
        if self._most_bytes == inf:
            return chunks
        with os.scandir(self._path(len(self._all) - 1)) as files:
            return _filling(self._most_bytes - sum(file.stat().st_size for file in files), chunks)


def _filling(room: float, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """What is written takes about as many bytes as its tokens have characters."""
    while room > 0 and (chunk := next(chunks, None)):
        room -= sum(len(part.tokens) for part in chunk.parts)
        yield chunk


def _give_back_free_memory() -> None:
    """Each writer has new threads, and glibc would keep what each of them freed."""
    import ctypes

    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
