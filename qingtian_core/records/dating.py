"""When something was written, and how a written date says so. Never by the clock."""

from datetime import UTC, date, datetime, time, tzinfo
from enum import StrEnum

from attrs import evolve, frozen

from qingtian_core.days import NIGHT_ENDS, DateRange, PartialDate, Unit, period_of
from qingtian_core.language import any_language
from qingtian_core.patterns import regex
from qingtian_core.written import MONTH_NAMES, YEAR, Written, number


class DateBasis(StrEnum):
    DAY_MARKER = "day_marker"
    FRONT_MATTER = "front_matter"
    FILE_NAME = "file_name"
    TITLE = "title"
    FOLDER = "folder"
    MESSAGE = "message"


@frozen
class Dating:
    """On a day, or perhaps on one, or at some time in a period."""

    day: date | None = None
    basis: DateBasis | None = None
    clock: time | None = None
    perhaps: tuple[PartialDate, ...] = ()
    period: DateRange | None = None
    exact: bool = False
    """A program stamped it, so no time that the text mentions moves it."""

    @property
    def small_hours(self) -> bool:
        return self.clock is not None and self.clock < NIGHT_ENDS


UNDATED = Dating()
RECORD_WORD = regex(any_language(lambda language: language.records))

_RANGE_JOINER = regex(r" ?(?:-+|_|~|–|—|至|到|to|hingga) ?")
_LAST_DAY = regex(r" ?(?:-|~|–|—|至|到) ?([0-9]{1,2})[日号號]")
_LONE_YEAR = regex(rf"(?<![0-9a-z])({YEAR})(?![0-9a-z张張个個条條份元])(年)?")
_MONTH_NAME = "|".join(sorted(MONTH_NAMES, key=len, reverse=True))
_DATE_PARTS = regex(rf"[\W_0-9年月日份]|(?<![a-z])(?:{_MONTH_NAME}|[qwh])(?![a-z])")
_Y = rf"(?<![0-9a-z])(?P<year>{YEAR})"
_PERIODS = tuple(
    (unit, regex(pattern))
    for unit, pattern in (
        (
            Unit.WEEK,
            rf"(?:{_Y}[-_ 年]?|(?<![0-9a-z]))(?:w(?=[0-9]{{2}})|week[-_ ]?|第(?=[0-9]+[周週]))"
            r"(?P<n>[0-9]{1,2})(?![0-9])",
        ),
        (Unit.QUARTER, rf"{_Y}[-_ 年]?(?:q|第(?=.季))(?P<n>[1-4一二三四])(?![0-9])"),
        (Unit.MONTH, rf"(?:{_Y} ?年 ?|(?<![0-9]))(?P<n>[0-9]{{1,2}}|十[一二]?|[一二三四五六七八九]) ?月(?! ?[0-9])"),
        (Unit.MONTH, rf"{_Y}(?:[-_./]?(?=[01][0-9])|[-_/])(?P<n>[0-9]{{1,2}})(?![0-9a-z]|[-_./][0-9])"),
        (Unit.MONTH, rf"{_Y}[-_ ](?P<n>{_MONTH_NAME})(?![a-z])"),
        (Unit.MONTH, rf"(?<![a-z])(?P<n>{_MONTH_NAME})(?:[-_ ,]+(?P<year>{YEAR})(?![0-9])|\Z(?<![-_ ]...))"),
    )
)


def moment_in(text: str) -> datetime | None:
    """A time that a program wrote: ISO 8601, and in UTC unless it says otherwise."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC) if 1900 < moment.year < 2200 else None


def dating_at(moment: datetime, zone: tzinfo, basis: DateBasis) -> Dating:
    local = moment.astimezone(zone)
    return Dating(local.date(), basis, time(local.hour, local.minute), exact=True)


def year_in(text: str) -> int | None:
    """A number is a year in "2026 工作日志" and in 2026/, and not in "Windows Server 2019"."""
    match = _LONE_YEAR.search(text)
    is_a_year = match and (match[2] or RECORD_WORD.search(text) or not _DATE_PARTS.sub("", text))
    return int(match[1]) if match and is_a_year else None


def dating_of(readings: tuple[PartialDate, ...], basis: DateBasis, year: int | None) -> Dating:
    agreeing = tuple(reading for reading in readings if reading.year == year)  # 26-09-14 in the folder 2026.
    readings = tuple(evolve(reading, year=reading.year or year) for reading in agreeing or readings)
    if len(readings) == 1 and readings[0].year:
        day = readings[0].in_year(readings[0].year)
        return Dating(day, basis) if day else UNDATED
    return Dating(perhaps=readings)


def period_from(text: str, first: Written, following: list[Written], start: date) -> DateRange | None:
    """The range, if an end is joined to `first`: 2026.09.07-09.13, or 9月13-14日."""
    if last_day := _LAST_DAY.match(text, first.end):
        end = PartialDate(start.year, start.month, int(last_day[1])).in_year(start.year)
        return DateRange(start, end) if end and start < end else None
    if not following or not _RANGE_JOINER.fullmatch(text, first.end, following[0].start):
        return None
    readings = following[0].readings
    end = readings[0].nearest_to(start) if len(readings) == 1 else None
    # A loose date far away is more likely a time of day: 2026-09-14-10-30.
    near = end is not None and start < end and (following[0].firm or (end - start).days < 14)
    return DateRange(start, end) if end and near else None


def period_named(text: str, year: int | None) -> DateRange | None:
    """A week, a month or a quarter: 2026-W37, 2026年9月, or "September" where the year is known."""
    for unit, pattern in _PERIODS:
        match = pattern.search(text)
        if match is None or not (named_year := int(match["year"] or year or 0)):
            continue
        count = MONTH_NAMES.get(match["n"]) or number(match["n"])
        try:
            if unit is Unit.WEEK:
                return period_of(date.fromisocalendar(named_year, count, 1), unit)
            return period_of(date(named_year, count * (3 if unit is Unit.QUARTER else 1), 1), unit)
        except ValueError:
            continue
    return None
