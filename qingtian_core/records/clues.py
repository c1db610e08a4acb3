"""Dates a whole file: by front matter, then name, then title, then folder."""

from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta, timezone

from qingtian_core.days import Conventions
from qingtian_core.patterns import regex
from qingtian_core.records.dating import RECORD_WORD, UNDATED, DateBasis, Dating, period_named
from qingtian_core.records.paths import by_folder, by_name, by_text, period_in_name, year_hint
from qingtian_core.written import CLOCK, fold

_OFFSET = regex(
    r" ?(?:z|(?:utc|gmt)?(?P<sign> ?[+-])(?P<hours>[01]?[0-9])(?::?(?P<minutes>[0-5][0-9]))?|utc|gmt)(?![0-9a-z:])"
)
_DATE_FIELDS = ("date", "日期", "tarikh")
_CREATED_FIELDS = ("created", "created_at", "date created", "创建时间", "创建日期")


def date_file(
    path: str, fields: Mapping[str, str], title: str, named_day: date | None, conventions: Conventions
) -> Dating:
    """`named_day` is what the name says by its notebook's own settings."""
    order, year, folded = conventions.date_order, year_hint(path, title), fold(title)
    clues: tuple[Callable[[], Dating], ...] = (
        lambda: _by_fields(fields, _DATE_FIELDS, conventions),
        lambda: Dating(named_day, DateBasis.FILE_NAME) if named_day else by_name(path, year, order),
        lambda: by_text(folded, DateBasis.TITLE, year, order, loose=False),
        lambda: by_folder(path, order),
        lambda: Dating(basis=DateBasis.FILE_NAME, period=period_in_name(path, year)),
        lambda: Dating(
            basis=DateBasis.TITLE, period=period_named(folded, year) if RECORD_WORD.search(folded) else None
        ),
        # Editors stamp this on any note, a late-written one included, so it comes last.
        lambda: _by_fields(fields, _CREATED_FIELDS, conventions),
    )
    doubt = UNDATED
    for clue in clues:
        dating = clue()
        if dating.day or (dating.period and not doubt.perhaps):
            return dating
        doubt = dating if dating.perhaps and not doubt.perhaps else doubt
    return doubt


def depends_on_zone(fields: Mapping[str, str]) -> bool:
    return any(":" in fields.get(name, "") for name in _DATE_FIELDS + _CREATED_FIELDS)


def _by_fields(fields: Mapping[str, str], names: tuple[str, ...], conventions: Conventions) -> Dating:
    text = fold(next((fields[name] for name in names if fields.get(name)), "")[:200])
    dating = by_text(text, DateBasis.FRONT_MATTER, None, conventions.date_order, loose=True)
    clock = CLOCK.search(text)
    offset = _OFFSET.match(text, clock.end()) if clock else None
    if not (dating.day and dating.clock is not None and offset):
        return dating
    ahead = timedelta(hours=int(offset["hours"] or 0), minutes=int(offset["minutes"] or 0))
    zone = timezone(-ahead if "-" in (offset["sign"] or "") else ahead)
    local = datetime.combine(dating.day, dating.clock, zone).astimezone(conventions.zone)
    return Dating(local.date(), DateBasis.FRONT_MATTER, local.time())
