"""One store as the use cases see it: a catalogue that can be brought up to date, and files to quote."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from functools import partial

from attrs import evolve

from qingtian_core.answers import Source
from qingtian_core.outcomes import Gap
from qingtian_core.ports import Content, Index, Pace, Parser, Reader
from qingtian_core.problems import Code, Fault, Problem
from qingtian_core.records.entries import Record
from qingtian_core.search.chunks import SearchIndex
from qingtian_core.search.tokens import Tokeniser
from qingtian_core.stores.cache import Cache
from qingtian_core.stores.catalogue import Catalogue
from qingtian_core.stores.crew import Crew
from qingtian_core.stores.searchable import Searchable
from qingtian_core.stores.sources import Nature, source_of
from qingtian_core.stores.store import Store
from qingtian_core.stores.texts import Text, Texts
from qingtian_core.stores.turns import Turns
from qingtian_core.stores.upkeep import Upkeep

_CATCH_UPS = 4
_INTERRUPTED = Problem(Code.READ_ERROR, "Its listing was interrupted. Ask again.")


class Outdated(Exception):
    """A read showed that the catalogue was behind. It has been corrected; start the answer again."""


class Shelf:
    """Take a turn before using it. Its methods raise `Fault` if the store as a whole cannot be read."""

    def __init__(
        self,
        store: Store,
        reader: Reader,
        parser: Parser,
        index: Index,
        search: SearchIndex,
        tokeniser: Tokeniser,
        crew: Crew,
        forget_unpacked: Callable[[], None] | None = None,
    ) -> None:
        self._crew, self._forget_unpacked = crew, forget_unpacked
        self.store = store
        self.turns = Turns()
        self.refreshes = 0
        self.trouble: Problem | None = None
        """Why the last refresh failed, if it did. The catalogue then says nothing about the store."""
        self.cache = Cache(index, store)
        self.texts = Texts(store, parser, self.cache)
        self.search = Searchable(search, tokeniser, reader, crew, self.cache)
        self._reader = reader
        self._new_upkeep = partial(Upkeep, store, reader, parser, self.texts, self.cache, crew)
        self._upkeep = self._new_upkeep()

    @property
    def catalogue(self) -> Catalogue:
        return self._upkeep.catalogue

    @property
    def unread(self) -> int:
        return self._upkeep.unread

    @property
    def parsed(self) -> int:
        return self._upkeep.parsed

    @property
    def unlisted(self) -> list[Gap]:
        return self._upkeep.unlisted

    def turn_for(self, pace: Pace) -> AbstractContextManager[None]:
        """A call with a deadline waits for its turn no longer than that."""
        return self.turns.taken() if pace.patience() is None else self.turns.taken(pace.timeout)

    def refresh(self, pace: Pace, *, give_way: bool = False) -> None:
        self.refreshes, self.trouble = self.refreshes + 1, _INTERRUPTED
        try:
            self._upkeep.refresh(pace, partial(self._must_stop, pace, give_way))
        except Fault as fault:
            self.trouble = fault.problem
            raise
        self.trouble = None

    def glance(self, pace: Pace) -> None:
        """Lists the store and reads no record. A question that comes next must still refresh it."""
        self.trouble = _INTERRUPTED
        self._upkeep.glance(pace, partial(self._must_stop, pace, False))

    def names(self) -> Collection[str]:
        """Of the records, read or not, and of what should have been read and could not be."""
        return {**dict.fromkeys(self.catalogue.paths), **self.catalogue.holes, **self._upkeep.waiting}.keys()

    def path_of(self, source: str) -> str | None:
        return self.catalogue.path_of(source, self._upkeep.waiting)

    def size_of(self, path: str) -> int:
        """0 if it has been read, since only an unread file's is kept."""
        file = self._upkeep.waiting.get(path)
        return file.size if file else 0

    def gap_at(self, path: str) -> Gap | None:
        """Why there is no use in reading it."""
        is_readable = path in self.catalogue.paths or path in self._upkeep.waiting
        return None if is_readable else self.catalogue.holes[path].gap

    def make_searchable(self, pace: Pace, *, give_way: bool = False) -> bool:
        """Returns whether it is, which it may not be if time ran out or files kept changing."""
        must_stop = partial(self._must_stop, pace, give_way)
        for _ in range(_CATCH_UPS):
            caught_up = self.search.catch_up(self._upkeep, pace, must_stop)
            if self._upkeep.in_doubt:
                self.refresh(pace)
            elif caught_up or must_stop():
                return caught_up
        return False

    def _must_stop(self, pace: Pace, give_way: bool) -> bool:
        return pace.patience() == 0 or (give_way and self.turns.awaited)

    def read(self, paths: Sequence[str], pace: Pace) -> dict[str, Content | Problem]:
        return dict(self._reader.read(paths, pace.timeout))

    def text_of(self, path: str, content: Content | Problem, pace: Pace) -> tuple[Text, float]:
        """What was just read, and when it was modified. Raises `Outdated` unless the catalogue agrees with it."""
        held = self.catalogue.held(path)
        text = self._upkeep.reread(path, content, pace)
        if self._upkeep.in_doubt:
            self.refresh(pace)
            raise Outdated
        if text is None or isinstance(content, Problem):
            raise Outdated
        if text.record.fingerprint != held.fingerprint and text.profile != held.profile:
            raise Outdated
        return text, content.modified

    def source(self, path: str, nature: Nature, modified: float) -> Source:
        digest = self._upkeep.file_digest(path)
        return source_of(self.store, path, evolve(nature, sha256=digest) if digest else nature, modified)

    def remembered(self, path: str) -> Record | None:
        """Its entries without its text, if its stamp is unchanged."""
        stamp, card = self.catalogue.held(path).stamp, self.cache.cards([path]).get(path)
        return self.cache.record(path) if card and stamp is not None and card.stamp == stamp else None

    def forget(self) -> None:
        self.cache.forget(list(self.cache.paths()))
        self.trouble = _INTERRUPTED
        self.texts.forget()
        self.search.forget()
        self._upkeep = self._new_upkeep()
        if self._forget_unpacked:
            self._forget_unpacked()

    def close(self) -> None:
        with self.turns.taken():
            self._crew.close()
            self._reader.close()
            self.cache.close()
            self.search.index.close()
