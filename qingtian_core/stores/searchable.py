"""Keeps a store's search index derived from its catalogue. It is used only when their generations agree."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import takewhile

from qingtian_core.ports import Pace, Reader
from qingtian_core.search.chunks import Chunk, SearchIndex
from qingtian_core.search.tokens import Tokeniser
from qingtian_core.stores.cache import Cache
from qingtian_core.stores.crew import Crew, Job, chunked, chunks_for
from qingtian_core.stores.upkeep import Upkeep

_BATCH = 50
_DAY_BYTES = 1_000
"""The catalogue keeps no sizes, so the work is judged by its days."""


class Searchable:
    def __init__(self, index: SearchIndex, tokeniser: Tokeniser, reader: Reader, crew: Crew, cache: Cache) -> None:
        self.index = index
        self.tokeniser = tokeniser
        self._reader, self._crew, self._cache = reader, crew, cache

    def forget(self) -> None:
        self.index.sync((), lambda _: ())

    def catch_up(self, upkeep: Upkeep, pace: Pace, must_stop: Callable[[], bool]) -> bool:
        """Returns whether the index now holds exactly the catalogue's files."""
        catalogue = upkeep.catalogue
        if self.index.generation() != catalogue.generation:
            paths = {catalogue.held(path).fingerprint: path for path in catalogue.paths}

            def chunks(lacking: Collection[int]) -> Iterator[tuple[int, Sequence[Chunk]]]:
                return self._chunks([paths[file] for file in lacking], upkeep, pace, must_stop)

            self.index.sync(paths.keys(), chunks)
        return self.index.generation() == catalogue.generation

    def _chunks(
        self, paths: list[str], upkeep: Upkeep, pace: Pace, must_stop: Callable[[], bool]
    ) -> Iterator[tuple[int, Sequence[Chunk]]]:
        paths.sort(key=lambda path: -upkeep.catalogue.held(path).modified)
        batches = (paths[start : start + _BATCH] for start in range(0, len(paths), _BATCH))
        every = (Job(*read) for batch in batches for read in self._reader.read(batch, pace.timeout))
        jobs = takewhile(lambda _: not must_stop(), every)  # What is under way is kept, or a long log never would be.
        size = sum(_DAY_BYTES * len(upkeep.catalogue.held(path).profile.slots) for path in paths)
        for done, (job, made) in enumerate(self._crew.share(chunks_for, jobs, len(paths), size, self._cache), start=1):
            pace.progress(f"{upkeep.name} for search", done, len(paths))
            if made and upkeep.catalogue.holds(job.path, made[0]):
                yield made
            elif text := upkeep.reread(job.path, job.content, pace, keep=False):
                yield chunked(job.path, text, self.tokeniser)
