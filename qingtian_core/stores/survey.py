"""One call's look at its stores: listed now, locked meanwhile, with every failure kept as a gap."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from copy import copy
from datetime import date
from functools import partial
from itertools import count
from typing import TypeVar

from attrs import frozen

from qingtian_core.answers import Source
from qingtian_core.days import ONE_DAY, DateRange
from qingtian_core.outcomes import Coverage, Gap
from qingtian_core.ports import Content, Pace
from qingtian_core.problems import Code, Fault, Problem
from qingtian_core.records.entries import Record
from qingtian_core.stores.holes import indexing_gap, store_gap
from qingtian_core.stores.shelf import Outdated, Shelf
from qingtian_core.stores.texts import Text

T = TypeVar("T")
_CORRECTIONS = 64
_UNSTEADY = Problem(Code.READ_ERROR, "File after file changed or failed while it was read. Check it, and ask again.")


@frozen
class Opened:
    source: Source
    text: Text


@frozen
class Blindness:
    """The gaps that matter on each day of a span."""

    always: tuple[Gap, ...]
    by_day: dict[date, list[Gap]]

    def on(self, day: date) -> bool:
        return bool(self.always) or day in self.by_day

    def over(self, days: Iterable[date]) -> tuple[Gap, ...]:
        named = (gap for day in days for gap in self.by_day.get(day, ())) if self.by_day else ()
        return tuple(dict.fromkeys((*self.always, *named)))


class Survey:
    def __init__(self, shelves: Sequence[Shelf], pace: Pace) -> None:
        self._asked = shelves
        self._pace = pace
        self._lost: dict[Shelf, Gap] = {}
        self._opened: dict[tuple[str, str], Opened] = {}
        self._read: dict[tuple[str, str], Content | Problem] = {}
        self._corrections = count(1)

    @classmethod
    def run(cls, shelves: Sequence[Shelf], pace: Pace, answer: Callable[["Survey"], T]) -> T:
        survey = cls(shelves, pace)
        with ExitStack() as locks:
            before = {shelf: shelf.refreshes for shelf in shelves}
            troubles: Sequence[Problem | None] = [None] * len(shelves)
            if len(shelves) > 1:  # First each under its own lock alone, so that a frozen one holds up no other.
                troubles = pace.side_by_side([partial(_refreshed_apart, each, before[each], pace) for each in shelves])
            for shelf, earlier in zip(shelves, troubles, strict=True):
                if trouble := earlier or _refreshed(shelf, before[shelf], pace, locks):
                    survey._lose(shelf, trouble)
            while True:
                try:
                    return answer(survey)
                except Outdated:
                    survey._opened.clear()
                    survey._read.clear()

    def apart(self) -> tuple["Survey", "Survey"]:
        """The stores that decide a question about days, and the agents' beside them.

        A store of records decides even if it could not be read. Agents' stores decide only where there is no other.
        """
        deciding = [shelf for shelf in self._asked if not shelf.store.agent] or self._asked
        return self._of(deciding), self._of([shelf for shelf in self._asked if shelf not in deciding])

    def _of(self, shelves: Sequence[Shelf]) -> "Survey":
        """It shares what is read and lost."""
        if len(shelves) == len(self._asked):
            return self
        part = copy(self)
        part._asked = shelves
        return part

    @property
    def shelves(self) -> list[Shelf]:
        return [shelf for shelf in self._asked if shelf not in self._lost]

    @property
    def reads_agents(self) -> bool:
        return any(shelf.store.agent for shelf in self._asked)

    @property
    def stores_read(self) -> tuple[str, ...]:
        return tuple(shelf.store.name for shelf in self.shelves)

    def coverage(self) -> Coverage:
        """With every gap, whatever its day."""
        holes = (hole for shelf in self.shelves for _, hole in sorted(shelf.catalogue.holes.items()))
        return Coverage(self.stores_read, (*self._store_gaps(), *dict.fromkeys(hole.gap for hole in holes)))

    def unlisted(self) -> tuple[Gap, ...]:
        """The gaps behind which there may be files that the catalogues lack."""
        return (*self._store_gaps(), *(gap for shelf in self.shelves for gap in shelf.unlisted))

    def unread(self) -> tuple[Gap, ...]:
        """The gaps that matter to a topic: all text that is not known, whatever its day."""
        return (*self._store_gaps(), *(gap for shelf in self.shelves for gap in shelf.catalogue.unread()))

    def searchable(self) -> tuple[Gap, ...]:
        """Brings the search indexes up to date, and gives a gap for each that is still behind."""
        behind = [
            shelf for shelf in self.shelves if not self._checked(shelf, partial(shelf.make_searchable, self._pace))
        ]
        return tuple(unsearchable_gap(shelf) for shelf in behind if not shelf.unread)

    def has_read(self, shelf: Shelf, path: str) -> bool:
        return (shelf.store.name, path) in self._read

    def blindness(self, span: DateRange, night: date | None = None) -> Blindness:
        always, by_day = self._store_gaps(), dict[date, list[Gap]]()
        morning = DateRange(night + ONE_DAY, night + ONE_DAY) if night else None
        for shelf in self.shelves:
            for _, hole in sorted(shelf.catalogue.holes.items()):
                if hole.days is None:
                    always.append(hole.gap)
                for day in hole.days_in(span):
                    by_day.setdefault(day, []).append(hole.gap)
                if night and morning and hole.may_hold_small_hours and any(hole.days_in(morning)):
                    by_day.setdefault(night, []).append(hole.gap)
        return Blindness(tuple(always), by_day)

    def gaps_on(self, days: Sequence[date], night: date | None) -> tuple[Gap, ...]:
        return self.blindness(DateRange(min(days), max(days)), night).over(days) if days and self._asked else ()

    def is_open(self, shelf: Shelf, path: str) -> bool:
        return (shelf.store.name, path) in self._opened

    def read_ahead(self, shelf: Shelf, paths: Iterable[str]) -> None:
        """Reads files together that are about to be opened, since each read may be a round trip."""
        name = shelf.store.name
        wanted = [path for path in dict.fromkeys(paths) if (name, path) not in self._read]
        if wanted:
            read = self._checked(shelf, lambda: shelf.read(wanted, self._pace))
            self._read |= {(name, path): content for path, content in read.items()}

    def open(self, shelf: Shelf, path: str, as_indexed: int | None = None) -> Opened:
        """`as_indexed` is the fingerprint that a search found, which the file must still have."""
        key = shelf.store.name, path
        if key not in self._opened:
            self.read_ahead(shelf, [path])
            text, modified = self._checked(shelf, lambda: shelf.text_of(path, self._read[key], self._pace))
            self._opened[key] = Opened(shelf.source(path, text.nature, modified), text)
            shelf.catalogue.note_cited(self._opened[key].source.id, path)
        if as_indexed not in (None, self._opened[key].text.record.fingerprint):
            self._checked(shelf, _start_again)
        return self._opened[key]

    def record(self, shelf: Shelf, path: str) -> Record:
        """Keeps no text, since it may be called for every file in the store."""

        def read() -> Record:
            return shelf.text_of(path, shelf.read([path], self._pace)[path], self._pace)[0].record

        return shelf.remembered(path) or self._checked(shelf, read)

    def _checked(self, shelf: Shelf, read: Callable[[], T]) -> T:
        try:
            return read()
        except Fault as fault:
            self._lose(shelf, fault.problem)
            raise Outdated from fault
        except Outdated:
            if next(self._corrections) > _CORRECTIONS:
                self._lose(shelf, _UNSTEADY)
            raise

    def _lose(self, shelf: Shelf, problem: Problem) -> None:
        self._lost[shelf] = store_gap(shelf.store, problem)

    def _store_gaps(self) -> list[Gap]:
        lost = [self._lost[shelf] for shelf in self._asked if shelf in self._lost]
        return lost + [indexing_gap(shelf.store) for shelf in self.shelves if shelf.unread]


def _refreshed(shelf: Shelf, before: int, pace: Pace, locks: ExitStack) -> Problem | None:
    """A listing that began after this call did is as fresh as its own, so callers who waited together share one."""
    try:
        locks.enter_context(shelf.turn_for(pace))
        if shelf.refreshes == before or shelf.trouble or shelf.unread:
            shelf.refresh(pace)
    except Fault as fault:
        return fault.problem
    return None


def _refreshed_apart(shelf: Shelf, before: int, pace: Pace) -> Problem | None:
    with ExitStack() as lock:
        return _refreshed(shelf, before, pace, lock)


def _start_again() -> None:
    raise Outdated


def unsearchable_gap(shelf: Shelf) -> Gap:
    name = shelf.store.name
    return Gap(name, "", Code.INDEXING, f"{name} is being indexed for search. Ask again shortly.")
