"""Dates a whole file: by front matter, then name, then title, then folder. Never by the clock."""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime, time
from enum import StrEnum

from attrs import evolve, frozen

from qingtian_core.days import NIGHT_ENDS, Conventions, DateOrder, DateRange, PartialDate
from qingtian_core.written import CLOCK, MONTH_NAMES, YEAR, Written, clock_time, fold, written_dates


class DateBasis(StrEnum):
    DAY_MARKER = "day_marker"
    FRONT_MATTER = "front_matter"
    FILE_NAME = "file_name"
    TITLE = "title"
    FOLDER = "folder"


@frozen
class Dating:
    """When something was written: on a day, or perhaps on one, or at some time in a period."""

    day: date | None = None
    basis: DateBasis | None = None
    clock: time | None = None
    perhaps: tuple[PartialDate, ...] = ()
    period: DateRange | None = None

    @property
    def small_hours(self) -> bool:
        return self.clock is not None and self.clock < NIGHT_ENDS


UNDATED = Dating()

# A conflict copy's suffix is the day of the conflict, not of the record.
_CONFLICT = re.compile(r"\.sync-conflict-[0-9]{8}-[0-9]{6}.*|[(（][^()]{0,80}(?:conflict|冲突|衝突)[^()]{0,80}[)）]")
_EXTENSION = re.compile(r"\.[a-z][a-z0-9]*\Z")
_NAME_CLOCK = re.compile(r"[-_ t]{0,3}([01][0-9]|2[0-3])[-_.:]?([0-5][0-9])(?:[-_.:]?[0-5][0-9])?(?![0-9a-z])")
_LONE_YEAR = re.compile(rf"(?<![0-9a-z])({YEAR})(?![0-9a-z])")
_FOLDER_MONTH = re.compile(rf"(?:{YEAR}[-_./年 ]?)?([0-9]{{1,2}})(?:月份?|[-_ ][a-z]+)?|([a-z]+)(?:[-_ ]{YEAR})?")
_BARE_DAY = re.compile(r"([0-9]{1,2})(?:[日号號].*|(?:[-_ ](?:mon|tue|wed|thu|fri|sat|sun|周|星期).*)?)")
_PACKED = re.compile(r"(?:^|(?<=[^0-9a-z.]))([0-9]{2})?(0[1-9]|1[0-2])([0-3][0-9])(?![0-9a-z])")
_RANGE_JOINER = re.compile(r" ?(?:-+|_|~|–|—|至|到|to) ?")
_OFFSET = re.compile(r" ?(z|utc|gmt|[+-][0-9]{2}(?::?[0-9]{2})?)(?![0-9a-z:])")
_DATE_FIELDS = ("date", "日期")
_CREATED_FIELDS = ("created", "created_at", "date created", "创建时间", "创建日期")


def date_file(path: str, fields: Mapping[str, str], title: str, conventions: Conventions) -> Dating:
    order = conventions.date_order
    year = year_hint(path, title)
    clues: tuple[Callable[[], Dating], ...] = (
        lambda: _by_fields(fields, _DATE_FIELDS, conventions),
        lambda: _by_name(path, year, order),
        lambda: _by_text(fold(title), DateBasis.TITLE, year, order, loose=False),
        lambda: _by_folder(path, order),
        # Editors stamp this on any note, a late-written one included, so it comes last.
        lambda: _by_fields(fields, _CREATED_FIELDS, conventions),
    )
    doubt = UNDATED
    for clue in clues:
        dating = clue()
        if dating.day or dating.period:
            return dating
        doubt = doubt if doubt.perhaps else dating
    return doubt


def date_path(path: str, order: DateOrder | None) -> Dating:
    """All that can be said of a file without reading it."""
    by_name = _by_name(path, year_hint(path, ""), order)
    return by_name if by_name != UNDATED else _by_folder(path, order)


def full_date_in_name(path: str, order: DateOrder | None) -> date | None:
    return _by_text(_stem(path), DateBasis.FILE_NAME, None, order, loose=False).day


def depends_on_zone(fields: Mapping[str, str]) -> bool:
    return any(":" in fields.get(name, "") for name in _DATE_FIELDS + _CREATED_FIELDS)


def year_hint(path: str, title: str) -> int | None:
    """The year in the name, the title or the nearest folder that has one."""
    for text in (_stem(path), fold(title), *reversed(_folders(path))):
        if match := _LONE_YEAR.search(text):
            return int(match[1])
    return None


def dating_of(readings: tuple[PartialDate, ...], basis: DateBasis, year: int | None) -> Dating:
    readings = tuple(evolve(reading, year=reading.year or year) for reading in readings)
    if len(readings) == 1 and readings[0].year:
        day = readings[0].in_year(readings[0].year)
        return Dating(day, basis) if day else UNDATED
    return Dating(perhaps=readings)


def period_from(text: str, first: Written, following: list[Written], start: date) -> DateRange | None:
    """The range, if another date is joined to `first`: 2026.09.07-09.13."""
    if not following or not _RANGE_JOINER.fullmatch(text, first.end, following[0].start):
        return None
    readings = following[0].readings
    end = readings[0].nearest_to(start) if len(readings) == 1 else None
    # A loose date far away is more likely a time of day: 2026-09-14-10-30.
    near = end is not None and start < end and (following[0].firm or (end - start).days < 14)
    return DateRange(start, end) if end and near else None


def _stem(path: str) -> str:
    return _CONFLICT.sub("", _EXTENSION.sub("", fold(path.rpartition("/")[2])))


def _folders(path: str) -> list[str]:
    return fold(path).split("/")[:-1]


def _by_fields(fields: Mapping[str, str], names: tuple[str, ...], conventions: Conventions) -> Dating:
    text = fold(next((fields[name] for name in names if fields.get(name)), ""))
    dating = _by_text(text, DateBasis.FRONT_MATTER, None, conventions.date_order, loose=True)
    clock = CLOCK.search(text)
    offset = _OFFSET.match(text, clock.end()) if clock else None
    if not (dating.day and dating.clock is not None and offset):
        return dating
    try:
        moment = datetime.fromisoformat(f"{dating.day}T{dating.clock}{'Z' if offset[1].isalpha() else offset[1]}")
    except ValueError:  # No zone is 99 hours ahead; the day as written still stands.
        return dating
    local = moment.astimezone(conventions.zone)
    return Dating(local.date(), DateBasis.FRONT_MATTER, local.time())


def _by_name(path: str, year: int | None, order: DateOrder | None) -> Dating:
    stem = _stem(path)
    dating = _by_text(stem, DateBasis.FILE_NAME, year, order, loose=True)
    packed = _PACKED.search(stem) if dating == UNDATED else None
    if packed is None or (packed.start() and stem[packed.start() - 1].isascii() and packed.end() < len(stem)):
        return dating
    reading = PartialDate(2000 + int(packed[1]) if packed[1] else None, int(packed[2]), int(packed[3]))
    if not reading.exists() or _LONE_YEAR.match(stem, packed.start()) or stem.startswith("20", packed.start(), 6):
        return UNDATED
    # Four or six digits are often a serial number. They date a file only if a year elsewhere agrees.
    agreed = year is not None and reading.year in (None, year)
    return dating_of((reading,), DateBasis.FILE_NAME, year) if agreed else Dating(perhaps=(reading,))


def _by_text(text: str, basis: DateBasis, year: int | None, order: DateOrder | None, *, loose: bool) -> Dating:
    found = list(written_dates(text, order))
    usable = [w for w in found if w.readings and (w.firm or (loose and _stands_out(text, w)))]
    if not usable:
        return UNDATED
    written = next((w for w in usable if w.has_year), usable[0])
    dating = dating_of(written.readings, basis, year)
    if dating.day is None:
        return dating
    if period := period_from(text, written, found[found.index(written) + 1 :], dating.day):
        return Dating(basis=basis, period=period)
    return evolve(dating, clock=_clock_after(text, written.end))


def _stands_out(text: str, written: Written) -> bool:
    """9.14日报, 日报9.14 and 09-14 notes are days. "python 3.11" and "1.2 Design" are not."""
    said, before, after = text[written.start : written.end], text[: written.start], text[written.end :]
    if len(said) == 5 and "." not in said:
        return not before[-2:-1].isdigit()
    return not (before or after) or (not after and not before[-1].isascii()) or (not before and said[0] == "0")


def _clock_after(text: str, position: int) -> time | None:
    if match := CLOCK.search(text, position):
        return clock_time(match)
    packed = _NAME_CLOCK.match(text, position)
    return time(int(packed[1]), int(packed[2])) if packed else None


def _by_folder(path: str, order: DateOrder | None) -> Dating:
    folders, year = _folders(path), year_hint(path.rpartition("/")[0] + "/", "")
    parts = [*folders, _stem(path)]
    for depth in reversed(range(len(parts))):
        if depth < len(folders):
            dating = _by_text(parts[depth], DateBasis.FOLDER, year, order, loose=True)
            if dating != UNDATED:
                return dating
        day = _BARE_DAY.fullmatch(parts[depth])
        month = _month_of_folder(parts[depth - 1]) if day and depth else None
        if day and month and (reading := PartialDate(None, month, int(day[1]))).exists():
            packed_year = re.match(f"({YEAR})[0-9]{{2}}\\Z", parts[depth - 1])
            return dating_of((reading,), DateBasis.FOLDER, int(packed_year[1]) if packed_year else year)
    return UNDATED


def _month_of_folder(folder: str) -> int | None:
    match = _FOLDER_MONTH.fullmatch(folder)
    if match is None or re.fullmatch(YEAR, folder):
        return None
    return int(match[1]) if match[1] else MONTH_NAMES.get(match[2])
