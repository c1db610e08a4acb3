"""Keeps a store's search index derived from its catalogue. It is used only when their generations agree."""

from collections.abc import Callable, Collection, Iterator, Sequence

from qingtian_core.ports import Pace, Reader
from qingtian_core.search.chunks import Chunk, SearchIndex, chunks_of
from qingtian_core.search.tokens import Tokeniser
from qingtian_core.stores.upkeep import Upkeep

_BATCH = 50


class Searchable:
    def __init__(self, index: SearchIndex, tokeniser: Tokeniser, reader: Reader) -> None:
        self.index = index
        self.tokeniser = tokeniser
        self._reader = reader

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
        for start in range(0, len(paths), _BATCH):
            for done, (path, content) in enumerate(self._reader.read(paths[start : start + _BATCH], pace.timeout)):
                if must_stop():
                    return
                pace.progress(f"{upkeep.name} for search", start + done + 1, len(paths))
                if text := upkeep.reread(path, content, pace, keep=False):
                    yield text.record.fingerprint, list(chunks_of(path, text.record, text.lines, self.tokeniser))
