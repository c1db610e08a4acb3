"""Calendar values, and the conventions under which they are read."""

import calendar
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta, tzinfo
from enum import IntEnum, StrEnum

from attrs import frozen

ONE_DAY = timedelta(days=1)
NIGHT_ENDS = time(5)
"""People work past midnight: an earlier clock time belongs to the night before."""


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"


@frozen
class Conventions:
    zone: tzinfo
    date_order: DateOrder | None = None

    @property
    def zone_name(self) -> str:
        return str(self.zone)


@frozen
class DateRange:
    """Both ends are included."""

    start: date
    end: date

    def __contains__(self, day: date) -> bool:
        return self.start <= day <= self.end

    def __len__(self) -> int:
        return (self.end - self.start).days + 1

    def __iter__(self) -> Iterator[date]:
        return map(date.fromordinal, range(self.start.toordinal(), self.end.toordinal() + 1))


@frozen
class PartialDate:
    """A day and a month, with or without a year. It need not exist."""

    year: int | None
    month: int
    day: int

    @classmethod
    def of(cls, day: date) -> "PartialDate":
        return cls(day.year, day.month, day.day)

    def in_year(self, year: int) -> date | None:
        """The date, taking `year` only if it has none of its own. None if there is no such day."""
        try:
            return date(self.year or year, self.month, self.day)
        except ValueError:
            return None

    def exists(self) -> bool:
        return self.in_year(2000) is not None  # A leap year, so that 29 February passes.

    def within(self, span: DateRange) -> list[date]:
        years = [self.year] if self.year else range(span.start.year, span.end.year + 1)
        return [day for year in years if (day := self.in_year(year)) and day in span]

    def nearest_to(self, neighbour: date) -> date | None:
        days = [day for step in (0, -1, 1) if (day := self.in_year(neighbour.year + step))]
        return min(days, key=lambda day: abs(day - neighbour), default=None)


class Unit(IntEnum):
    MINUTE, HOUR, DAY, WEEK, MONTH, QUARTER, HALF_YEAR, YEAR = range(1, 9)


_DAYS_IN = {Unit.DAY: 1, Unit.WEEK: 7}
_MONTHS_IN = {Unit.MONTH: 1, Unit.QUARTER: 3, Unit.HALF_YEAR: 6, Unit.YEAR: 12}


def one_day(day: date) -> DateRange:
    return DateRange(day, day)


def ranges_of(days: Iterable[date]) -> tuple[DateRange, ...]:
    ranges: list[DateRange] = []
    for day in sorted(days):
        ranges.append(DateRange(ranges.pop().start if ranges and ranges[-1].end + ONE_DAY == day else day, day))
    return tuple(ranges)


def moved(day: date, unit: Unit, steps: int) -> date:
    """A month before 31 March is the last day of February."""
    if unit in _DAYS_IN:
        return day + steps * _DAYS_IN[unit] * ONE_DAY
    year, month = divmod(day.year * 12 + day.month - 1 + steps * _MONTHS_IN[unit], 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def period_of(day: date, unit: Unit) -> DateRange:
    """The calendar period that holds the day. Weeks start on Monday."""
    if unit in _DAYS_IN:
        start = day - day.weekday() % _DAYS_IN[unit] * ONE_DAY
    else:
        start = date(day.year, day.month - (day.month - 1) % _MONTHS_IN[unit], 1)
    return DateRange(start, moved(start, unit, 1) - ONE_DAY)
