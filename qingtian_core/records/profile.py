"""The little that is kept in memory about every record: enough to know which days it speaks of."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from datetime import date
from functools import lru_cache

from attrs import evolve, field, frozen

from qingtian_core.days import DateRange, PartialDate
from qingtian_core.language.words import Mark
from qingtian_core.problems import Problem
from qingtian_core.records.entries import Record
from qingtian_core.scopes import Binding, Role, Scope

_MARKS: dict[frozenset[Mark], frozenset[Mark]] = {}


def _shared_marks(marks: frozenset[Mark]) -> frozenset[Mark]:
    return _MARKS.setdefault(marks, marks)


@frozen(weakref_slot=False)
class Slot:
    """The entries of one record that share a day, a scope, a side of five in the morning and their standing."""

    day: date
    small_hours: bool
    scope: Scope
    hearsay: bool
    marks: frozenset[Mark] = field(converter=_shared_marks)


@frozen(weakref_slot=False)
class Profile:
    slots: tuple[Slot, ...] = ()
    """In order of day."""
    perhaps: tuple[PartialDate, ...] = ()
    periods: tuple[DateRange, ...] = ()
    undated: bool = False
    zone: str | None = None
    named_day: date | None = None
    problem: Problem | None = None
    binding: Binding | None = None
    role: Role | None = None

    @property
    def is_blank(self) -> bool:
        return not (
            self.slots or self.perhaps or self.periods or self.undated or self.problem or self.role is Role.WORKING
        )

    def slots_on(self, day: date) -> tuple[Slot, ...]:
        first = bisect_left(self.slots, day, key=lambda slot: slot.day)
        return self.slots[first : bisect_right(self.slots, day, first, key=lambda slot: slot.day)]


BLANK = Profile()


def profile_of(record: Record) -> Profile:
    marks: dict[tuple[date, bool, Scope, bool], frozenset[Mark]] = {}
    entries = () if record.role is Role.WORKING else record.entries  # No question finds it.
    datings = [entry.dating for entry in entries]
    for entry in entries:
        if entry.dating.day:
            key = entry.dating.day, entry.dating.small_hours, entry.scope, entry.is_hearsay
            marks[key] = marks.get(key, frozenset()) | entry.marks
    profile = Profile(
        slots=tuple(Slot(*key, marks[key]) for key in sorted(marks)),
        perhaps=tuple(dict.fromkeys(day for dating in datings for day in dating.perhaps)),
        periods=tuple(dict.fromkeys(dating.period for dating in datings if dating.period)),
        undated=bool(datings) and not any(d.day or d.perhaps or d.period for d in datings),
        zone=record.zone,
        named_day=record.named_day,
        problem=record.problem,
        binding=record.binding,
        role=record.role,
    )
    return shared(profile)


def shared(profile: Profile) -> Profile:
    """One is kept for every file, and neighbouring files mostly have equal ones."""
    if len(profile.slots) <= 1:
        return _shared_profile(profile)
    return evolve(profile, slots=tuple(map(_shared_slot, profile.slots)))


_shared_profile: Callable[[Profile], Profile] = lru_cache(maxsize=256)(lambda profile: profile)
_shared_slot: Callable[[Slot], Slot] = lru_cache(maxsize=1024)(lambda slot: slot)
