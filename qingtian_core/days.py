"""Calendar values, and the conventions under which they are read."""

import calendar
from collections.abc import Iterator
from datetime import date, time, timedelta, tzinfo
from enum import StrEnum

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

    def latest_until(self, limit: date) -> date | None:
        """Without a year, its last occurrence on or before `limit`. Leap days can be 8 years apart."""
        days = (self.in_year(limit.year - back) for back in range(9))
        return next((day for day in days if day and (self.year or day <= limit)), None)

    def nearest_to(self, neighbour: date) -> date | None:
        days = [day for step in (0, -1, 1) if (day := self.in_year(neighbour.year + step))]
        return min(days, key=lambda day: abs(day - neighbour), default=None)


def week_of(day: date) -> DateRange:
    monday = day - day.weekday() * ONE_DAY
    return DateRange(monday, monday + 6 * ONE_DAY)


def month_of(year: int, month: int) -> DateRange:
    """`month` may run past either end of the year."""
    carry, index = divmod(month - 1, 12)
    first = date(year + carry, index + 1, 1)
    return DateRange(first, first.replace(day=calendar.monthrange(first.year, first.month)[1]))


def year_of(year: int) -> DateRange:
    return DateRange(date(year, 1, 1), date(year, 12, 31))
