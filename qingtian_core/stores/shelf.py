"""One store as the use cases see it: a catalogue that can be brought up to date, and files to quote."""

from collections.abc import Sequence
from functools import partial

from qingtian_core.outcomes import Gap
from qingtian_core.ports import Card, Content, File, Index, Listing, Pace, Parser, Reader
from qingtian_core.problems import Code, Fault, Problem
from qingtian_core.records.entries import Record
from qingtian_core.stores.cache import Cache
from qingtian_core.stores.catalogue import Catalogue, Held
from qingtian_core.stores.store import Store
from qingtian_core.stores.texts import Text, Texts
from qingtian_core.stores.turns import Turns
from qingtian_core.stores.upkeep import Upkeep


class Outdated(Exception):
    """A read showed that the catalogue was behind. It has been corrected; start the answer again."""


class Shelf:
    """Take a turn before using it. Its methods raise `Fault` if the store as a whole cannot be read."""

    def __init__(self, store: Store, reader: Reader, parser: Parser, index: Index) -> None:
        self.store = store
        self.turns = Turns()
        self.cache = Cache(index, store.conventions.zone_name)
        self.texts = Texts(store, parser, self.cache)
        self._reader = reader
        self._new_upkeep = partial(Upkeep, store, reader, parser, self.texts, self.cache)
        self._upkeep = self._new_upkeep()

    @property
    def catalogue(self) -> Catalogue:
        return self._upkeep.catalogue

    @property
    def unread(self) -> int:
        return self._upkeep.unread

    @property
    def unlisted(self) -> list[Gap]:
        return self._upkeep.unlisted

    def start_listing(self, pace: Pace) -> Listing:
        """Returns at once, so that several stores can be listed side by side."""
        return self._upkeep.start_listing(pace)

    def refresh(self, pace: Pace, started: Listing | None = None, *, give_way: bool = False) -> None:
        def must_stop() -> bool:
            return pace.patience() == 0 or (give_way and self.turns.awaited)

        self._upkeep.refresh(started or self.start_listing(pace), pace, must_stop)

    def read(self, paths: Sequence[str], pace: Pace) -> dict[str, Content | Problem]:
        return dict(self._reader.read(paths, pace.timeout))

    def text_of(self, path: str, content: Content | Problem, pace: Pace) -> tuple[Text, float]:
        """What was just read, and when it was modified. Raises `Outdated` unless the catalogue agrees with it."""
        held = self.catalogue.held(path)
        try:
            if isinstance(content, Problem):
                raise Fault.of(content)
            text, parsed = self.texts.text(path, content.data)
        except Fault as fault:
            self._upkeep.fail(File(path, 0, held.modified, None), fault.problem, held.profile)
            if fault.problem.code is Code.FILE_VANISHED:
                self.refresh(pace)
            raise Outdated from fault
        if parsed:
            self.cache.add(path, Card(None, text.profile), text.record)
            self.cache.flush()
        if text.profile is not held.profile and text.profile == held.profile:
            self.catalogue.share(path, text.profile)
        elif text.profile is not held.profile:
            self.catalogue.hold(path, Held(None, content.modified, text.profile))
            if text.profile.is_blank:
                self._upkeep.doubt(path)
                self.refresh(pace)
            raise Outdated
        return text, content.modified

    def remembered(self, path: str) -> Record | None:
        """Its entries without its text, if its stamp is unchanged."""
        stamp, card = self.catalogue.held(path).stamp, self.cache.cards([path]).get(path)
        return self.cache.record(path) if card and stamp is not None and card.stamp == stamp else None

    def forget(self) -> None:
        self.cache.forget(list(self.cache.paths()))
        self.texts.forget()
        self._upkeep = self._new_upkeep()

    def close(self) -> None:
        with self.turns.taken():
            self._reader.close()
            self.cache.close()
