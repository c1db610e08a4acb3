"""Finds the files that speak of given days, from the catalogue alone. A hit is read only to be quoted."""

import heapq
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date

from attrs import frozen

from qingtian_core.days import ONE_DAY, DateRange, PartialDate
from qingtian_core.ids import source_id
from qingtian_core.language.words import Mark
from qingtian_core.records.entries import Entry
from qingtian_core.scopes import CURATED, UNDECIDED, Scope
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.survey import Survey
from qingtian_core.stores.texts import Text


@frozen(eq=False)
class Hit:
    """The entries of one file that count under one asked day."""

    shelf: Shelf
    path: str
    day: date
    marks: frozenset[Mark]
    entries: Callable[[Text], list[Entry]]
    dated: date | None = None
    """Their own day, which for the small hours is the next."""
    hearsay: bool = False

    @property
    def is_curated(self) -> bool:
        return self.shelf.catalogue.held(self.path).profile.role in CURATED

    @property
    def source_id(self) -> str:
        return source_id(self.shelf.store.name, self.path)


@frozen
class Finder:
    survey: Survey
    scope: Scope | None
    hearsay: bool = False
    """If so, it finds what assistants said, and nothing else."""

    @property
    def _shelves(self) -> list[Shelf]:
        return [shelf for shelf in self.survey.shelves if shelf.store.agent or not self.hearsay]

    def on(self, day: date, *, with_small_hours: bool = False) -> list[Hit]:
        """Oldest first, as far as names tell."""
        scopes = (self.scope,) if self.scope else tuple(Scope)
        late = self._dated(day + ONE_DAY, day, scopes) if with_small_hours else []
        return self._dated(day, day, scopes) + late

    def by_day(self, days: Sequence[date], night: date | None) -> dict[date, list[Hit]]:
        takes_the_morning = night if night and night + ONE_DAY not in days else None
        return {day: self.on(day, with_small_hours=day == takes_the_morning) for day in days}

    def latest_day(self, limit: date) -> date | None:
        days = (shelf.catalogue.days_back_from(limit) for shelf in self._shelves)
        return next((day for day in heapq.merge(*days, reverse=True) if self.on(day)), None)

    def of_undecided_scope(self, days: Sequence[date]) -> list[Hit]:
        scopes = UNDECIDED - {self.scope}
        return [hit for day in days for hit in self._dated(day, day, scopes)] if self.scope else []

    def loosely_dated(self, days: Sequence[date]) -> list[Hit]:
        """What may be about these days without being dated to one of them. The likeliest come last."""
        scopes = {self.scope, *UNDECIDED} if self.scope else set(Scope)
        return [
            Hit(shelf, path, days[0], frozenset(Mark), self._picker(None, wanted, scopes))
            for shelf in self.survey.shelves
            for path, wanted in dict(_loosely_dated(shelf, days)).items()
        ]

    def _dated(self, day: date, counted_under: date, scopes: Collection[Scope]) -> list[Hit]:
        early_only = day != counted_under
        pick = self._picker(day, lambda entry: entry.dating.small_hours or not early_only, scopes)
        hits = []
        for shelf in self._shelves:
            for path in sorted(shelf.catalogue.dated(day)):
                slots = [s for s in shelf.catalogue.held(path).profile.slots_on(day) if s.hearsay == self.hearsay]
                marks = [s.marks for s in slots if s.scope in scopes and (s.small_hours or not early_only)]
                if marks:
                    hits.append(Hit(shelf, path, counted_under, marks[0].union(*marks[1:]), pick, day, self.hearsay))
        return hits

    def _picker(
        self, day: date | None, wanted: Callable[[Entry], bool], scopes: Collection[Scope]
    ) -> Callable[[Text], list[Entry]]:
        def pick(text: Text) -> list[Entry]:
            of_the_day = text.entries_by_day.get(day, ())
            entries = [e for e in of_the_day if e.scope in scopes and e.is_hearsay == self.hearsay and wanted(e)]
            return entries[::-1] if entries and entries[0].speaker else entries  # A chat ends where it left off.

        return pick


def _loosely_dated(shelf: Shelf, days: Sequence[date]) -> Iterator[tuple[str, Callable[[Entry], bool]]]:
    catalogue = shelf.catalogue
    asked = set(days)
    span = DateRange(min(days), max(days))

    def could_be(period: DateRange | None, perhaps: Sequence[PartialDate]) -> bool:
        overlaps = period is not None and period.start <= span.end and any(day in period for day in days)
        return overlaps or any(not asked.isdisjoint(day.within(span)) for day in perhaps)

    def wanted(entry: Entry) -> bool:
        return could_be(entry.dating.period, entry.dating.perhaps)

    for day in days:
        yield from ((path, lambda _: True) for path in sorted(catalogue.undated_but_modified(day)))
    for path in sorted(catalogue.with_periods()):
        if any(could_be(period, ()) for period in catalogue.held(path).profile.periods):
            yield path, wanted
    for path in sorted(catalogue.holes.keys() & catalogue.paths):
        if catalogue.holes[path].days is None:
            yield path, lambda _: True
        elif could_be(None, catalogue.held(path).profile.perhaps):
            yield path, wanted
