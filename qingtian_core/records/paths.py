"""Dates a file by its name and its folders."""

import re
from datetime import date, time

from attrs import evolve

from qingtian_core.days import DateOrder, DateRange, PartialDate, Unit, period_of
from qingtian_core.patterns import regex
from qingtian_core.records.dating import (
    RECORD_WORD,
    UNDATED,
    DateBasis,
    Dating,
    dating_of,
    period_from,
    period_named,
    year_in,
)
from qingtian_core.records.filing import CONFLICT_SUFFIX
from qingtian_core.written import CLOCK, YEAR, Written, clock_time, fold, written_dates

_EXTENSION = regex(r"\.[a-z][a-z0-9]*\Z")
# 0001 is a serial number, and not one minute past midnight.
_NAME_CLOCK = regex(
    r"[-_ t]{0,3}(?!000[0-9](?![0-9]))([01][0-9]|2[0-3])[-_.:]?([0-5][0-9])(?:[-_.:]?[0-5][0-9])?(?![0-9a-z])"
)
_SHORT_MONTH = regex(r"([0-9]{1,2})(?:[-_ ][a-z]+)?")
_BARE_DAY = regex(r"([0-9]{1,2})(?![0-9a-z]|[-_.][0-9]|月).*")
_PACKED = regex(r"(?:^|(?<=[^0-9a-z.]))([0-9]{2})?(0[1-9]|1[0-2])([0-3][0-9])(?![0-9a-z])")
_A_WEEK = regex(r"(?<![a-z])week(?![a-z])|第.{1,2}[周週]|minggu")
_YEAR_AND_MONTH = regex(f"({YEAR})(?:0[1-9]|1[0-2])")


def stem_of(path: str) -> str:
    """A conflict copy's suffix is the day of the conflict, not of the record."""
    return CONFLICT_SUFFIX.sub("", _EXTENSION.sub("", fold(path.rpartition("/")[2])))


def year_hint(path: str, title: str) -> int | None:
    """The year in the name, the title or the nearest folder that has one."""
    return year_in(stem_of(path)) or year_in(fold(title)) or _year_of(_folders(path))


def date_path(path: str, order: DateOrder | None) -> Dating:
    """All that can be said of a file without reading it."""
    named = by_name(path, year_hint(path, ""), order)
    return named if named != UNDATED else by_folder(path, order)


def full_date_in_name(path: str, order: DateOrder | None) -> date | None:
    return by_text(stem_of(path), DateBasis.FILE_NAME, None, order, loose=False).day


def by_name(path: str, year: int | None, order: DateOrder | None) -> Dating:
    stem = stem_of(path)
    dating = by_text(stem, DateBasis.FILE_NAME, year, order, loose=True)
    return dating if dating != UNDATED else _by_packed_digits(stem, year, order)


def by_text(text: str, basis: DateBasis, year: int | None, order: DateOrder | None, *, loose: bool) -> Dating:
    found = list(written_dates(text, order))
    usable = [w for w in found if w.readings and (w.firm or (loose and _stands_out(text, w)))]
    if not usable:
        # "9.14 kiln" may be a day or a chapter. Under a year's folder it must not pass for no record.
        leading = found[0].readings if loose and year and found and found[0].start == 0 else ()
        return Dating(perhaps=tuple(evolve(reading, year=year) for reading in leading))
    written = next((w for w in usable if w.has_year), usable[0])
    dating = dating_of(written.readings, basis, year)
    if dating.day is None:
        return dating
    if period := period_from(text, written, found[found.index(written) + 1 :], dating.day):
        return Dating(basis=basis, period=period)
    return evolve(dating, clock=_clock_after(text, written.end))


def by_folder(path: str, order: DateOrder | None) -> Dating:
    folders = _folders(path)
    parts, year = [*folders, stem_of(path)], _year_of(folders)
    for depth in reversed(range(len(parts))):
        if (
            depth < len(folders)
            and (dating := by_text(parts[depth], DateBasis.FOLDER, year, order, loose=True)) != UNDATED
        ):
            return dating
        day = _BARE_DAY.fullmatch(parts[depth])
        # In Sep/14.md the number can only be a day. In Sep/01-intro.md it needs a year's folder to be one.
        month = _month_of(parts[:depth], year or (2000 if day and day[1] == day[0] else None)) if day else None
        if day and month and (reading := PartialDate(None, month.start.month, int(day[1]))).exists():
            return dating_of((reading,), DateBasis.FOLDER, year)
    return UNDATED


def period_in_name(path: str, year: int | None) -> DateRange | None:
    stem, folders = stem_of(path), _folders(path)
    in_a_years_folder = bool(folders) and re.fullmatch(f"{YEAR}年?", folders[-1]) and stem.isdigit()
    return _month_of([stem], year) if in_a_years_folder else period_named(stem, year)


def month_of_folder(path: str) -> DateRange | None:
    folders = _folders(path)
    return _month_of(folders, _year_of(folders))


def _folders(path: str) -> list[str]:
    return fold(path).split("/")[:-1]


def _year_of(folders: list[str]) -> int | None:
    years = (int(packed[1]) if (packed := _YEAR_AND_MONTH.fullmatch(each)) else year_in(each) for each in folders[::-1])
    return next(filter(None, years), None)


def _month_of(folders: list[str], year: int | None) -> DateRange | None:
    folders = folders[:-1] if folders and _A_WEEK.search(folders[-1]) else folders
    if not folders:
        return None
    short = _SHORT_MONTH.fullmatch(folders[-1])
    if short and year and 1 <= int(short[1]) <= 12:
        return period_of(date(year, int(short[1]), 1), Unit.MONTH)
    period = period_named(folders[-1], year)
    return period if period and 28 <= len(period) <= 31 else None


def _by_packed_digits(stem: str, year: int | None, order: DateOrder | None) -> Dating:
    packed = _PACKED.search(stem)
    if packed is None or (packed.start() and stem[packed.start() - 1].isascii() and packed.end() < len(stem)):
        return UNDATED
    reading = PartialDate(2000 + int(packed[1]) if packed[1] else None, int(packed[2]), int(packed[3]))
    if not reading.exists() or re.match(YEAR, packed[0]):
        return UNDATED
    # Four or six digits are often a serial number, unless a year agrees or nothing else is in the name.
    rest = stem.replace(packed[0], "")
    plain = reading.year and order is None and (not rest or RECORD_WORD.search(rest))
    agreed = year is not None and reading.year in (None, year)
    return dating_of((reading,), DateBasis.FILE_NAME, year) if agreed or plain else Dating(perhaps=(reading,))


def _stands_out(text: str, written: Written) -> bool:
    """9.14日报, "notes 9-14" and 09-14-kiln are days. "python 3.11" and "1.2 Design" are not."""
    said, before, after = text[written.start : written.end], text[: written.start], text[written.end :]
    if len(said) == 5 and "." not in said:
        return not before[-2:-1].isdigit()
    if before and after:
        return False
    rest = (before + after).strip(" -_")
    return (
        not rest or RECORD_WORD.fullmatch(rest) is not None or (not before and said[0] == "0") or _is_chinese_note(rest)
    )


def _is_chinese_note(words: str) -> bool:
    return not words.isascii() and RECORD_WORD.search(words) is not None


def _clock_after(text: str, position: int) -> time | None:
    if match := CLOCK.search(text, position):
        return clock_time(match)
    packed = _NAME_CLOCK.match(text, position)
    return time(int(packed[1]), int(packed[2])) if packed else None
