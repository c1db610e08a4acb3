"""A time as a question names it: fixed, such as 上周, or recurring until something places it, such as "Friday"."""

from collections.abc import Callable, Iterator
from datetime import date
from enum import Enum, auto

from attrs import frozen

from qingtian_core.days import ONE_DAY, DateRange, PartialDate, Unit, moved, one_day, period_of


class Doubt(Enum):
    """What it takes for words that could be something else to count as a time. Another time beside them always does."""

    CLEAR = auto()  # Nothing follows that they could describe: "Q3", and not "Q3 ERP".
    ALONE = auto()  # The question has no other time: 12号, 09-14.
    JOINED = auto()  # Only that: 现在.
    LED = auto()  # A word such as "in" or "since" comes first, or there is no topic: "May", 2025, 9.14.


@frozen
class Time:
    place: Callable[[date], DateRange]
    """Its days in the cycle that holds the given day. Raises `ValueError` if that cycle has none."""
    grain: Unit | None
    """The calendar period that it is, if it is one."""
    cycle: Unit | None = None
    """None if it is fixed."""
    settles: frozenset[Unit] = frozenset()
    """The cycles that it names outright, and so lends to a neighbour: the week, in 上周一和周三."""
    doubt: Doubt | None = None

    def latest(self, limit: date) -> DateRange:
        """The last occurrence that starts on or before `limit`."""
        return self._first(limit, -1, lambda span: span.start <= limit)

    def last_over(self, limit: date) -> DateRange:
        return self._first(limit, -1, lambda span: span.end < limit)

    def earliest(self, limit: date) -> DateRange:
        return self._first(limit, 1, lambda span: span.end >= limit)

    def _first(self, day: date, direction: int, wanted: Callable[[DateRange], bool]) -> DateRange:
        if self.cycle is None:
            return self.place(day)
        for span in filter(wanted, self._occurrences(day, self.cycle, direction)):
            return span
        raise ValueError("it never occurs")

    def _occurrences(self, day: date, cycle: Unit, direction: int) -> Iterator[DateRange]:
        for steps in range(9):  # Leap days can be 8 years apart.
            try:
                yield self.place(moved(day, cycle, direction * steps))
            except ValueError:
                continue


def fixed(span: DateRange, grain: Unit | None = None, *settles: Unit) -> Time:
    return Time(lambda _: span, grain, settles=frozenset(settles))


def period(day: date, unit: Unit, steps: int = 0) -> Time:
    return fixed(period_of(moved(day, unit, steps), unit), unit)


def any_period(unit: Unit) -> Time:
    return Time(lambda day: period_of(day, unit), unit, unit)


def weekday(number: int) -> Time:
    return Time(lambda day: one_day(day + (number - day.weekday()) * ONE_DAY), Unit.DAY, Unit.WEEK)


def weekend() -> Time:
    return Time(lambda day: DateRange(weekday(5).place(day).start, weekday(6).place(day).end), None, Unit.WEEK)


def day_of_month(number: int) -> Time:
    return Time(lambda day: one_day(day.replace(day=number)), Unit.DAY, Unit.MONTH)


def written_day(written: PartialDate) -> Time:
    def place(day: date) -> DateRange:
        return one_day(date(written.year or day.year, written.month, written.day))

    settles = {Unit.MONTH, Unit.YEAR} if written.year else {Unit.MONTH}
    return Time(place, Unit.DAY, None if written.year else Unit.YEAR, frozenset(settles))


def of_the_year(unit: Unit, number: int) -> Time:
    return Time(nth(any_period(Unit.YEAR), unit, number).place, unit, Unit.YEAR)


def inside(outer: Time, inner: Time) -> Time | None:
    """去年 9月, or "Friday last week". None unless `outer` is the cycle that `inner` recurs in."""
    if inner.cycle is None or inner.cycle is not outer.grain:
        return None
    settles = inner.settles | outer.settles | {inner.cycle}
    return Time(lambda day: inner.place(outer.place(day).start), inner.grain, outer.cycle, settles)


def derived(source: Time, grain: Unit | None, change: Callable[[DateRange], DateRange]) -> Time:
    return Time(lambda day: change(source.place(day)), grain, source.cycle, source.settles)


def nth(outer: Time, unit: Unit, number: int) -> Time:
    """-1 is the last. As in ISO 8601, a week belongs to the month or year that holds its Thursday."""
    if unit < Unit.DAY:
        return _the_same_days(outer)
    if unit is Unit.HALF_YEAR and outer.grain is Unit.MONTH and number in (1, 2):
        return part(outer, 2 + number)
    if unit is Unit.WEEK:
        return derived(nth_weekday(outer, weekday(3), number), unit, lambda day: period_of(day.start, unit))
    return derived(outer, unit, lambda span: period_of(_counted(span, span.start, span.end, unit, number), unit))


def edge(outer: Time, unit: Unit, count: int) -> Time:
    """Its first so many days, weeks or months, or its last if `count` is negative."""

    def narrow(span: DateRange) -> DateRange:
        if count > 0:
            return DateRange(span.start, min(span.end, moved(span.start, unit, count) - ONE_DAY))
        return DateRange(max(span.start, moved(span.end + ONE_DAY, unit, count)), span.end)

    return _the_same_days(outer) if unit < Unit.DAY else derived(outer, None, narrow)


def _the_same_days(outer: Time) -> Time:
    """Records are dated by the day, so "its last hour" narrows nothing."""
    return derived(outer, outer.grain, lambda span: span)


def nth_weekday(outer: Time, day: Time, number: int) -> Time:
    def pick(span: DateRange) -> DateRange:
        return one_day(_counted(span, day.earliest(span.start).start, day.latest(span.end).end, Unit.WEEK, number))

    return derived(outer, Unit.DAY, pick)


def _counted(span: DateRange, first: date, last: date, unit: Unit, number: int) -> date:
    day = last if number == -1 else moved(first, unit, number - 1)
    if day not in span:
        raise ValueError("there are not so many")
    return day


# For the start, the middle, the end, and a month's halves: the first and last day or month, from 0. -1 is the last.
_PARTS = {
    Unit.WEEK: (Unit.DAY, ((0, 2), (1, 3), (3, -1))),
    Unit.MONTH: (Unit.DAY, ((0, 9), (10, 19), (20, -1), (0, 14), (15, -1))),
    Unit.QUARTER: (Unit.MONTH, ((0, 0), (1, 1), (2, -1))),
    Unit.HALF_YEAR: (Unit.MONTH, ((0, 1), (2, 3), (4, -1))),
    Unit.YEAR: (Unit.MONTH, ((0, 3), (4, 7), (8, -1))),
}


def part(whole: Time, which: int) -> Time:
    """Records are dated by the day, so a part of a day is that day."""
    if whole.grain not in _PARTS:
        return whole
    unit, (first, last) = _PARTS[whole.grain][0], _PARTS[whole.grain][1][which]

    def narrow(span: DateRange) -> DateRange:
        end = span.end if last == -1 else moved(span.start, unit, last + 1) - ONE_DAY
        return DateRange(moved(span.start, unit, first), end)

    return derived(whole, None, narrow)
