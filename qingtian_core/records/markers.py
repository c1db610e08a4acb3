"""Day markers: the headings and lines that divide a log of many days."""

import re

from attrs import evolve, frozen

from qingtian_core.days import DateOrder
from qingtian_core.language import LANGUAGES
from qingtian_core.language.words import Kind
from qingtian_core.records.dating import DateBasis, Dating, dating_of, period_from
from qingtian_core.written import CLOCK, Written, clock_time, fold, written_dates

_WEEKDAY = "|".join(
    sorted(
        (s for language in LANGUAGES for r in language.words if r.kind is Kind.WEEKDAY for s in r.spellings.split("|")),
        key=len,
        reverse=True,
    )
)
_NOTHING_BEFORE = re.compile(rf"(?:[\W_]|{_WEEKDAY}|day ?[0-9]+|第[0-9一二三四五六七八九十]+天|date|日期)*+")
_NOTHING_AFTER = re.compile(rf"(?:[\W_]|{_WEEKDAY})*+")
_LIST_ITEM = re.compile(r"[-+*•>|] |[0-9]{1,3}[.)] ")
_EMPHASISED = re.compile(r"\*\*[^*]+\*\*:?|__[^_]+__:?|【[^】]+】:?")


@frozen
class Marker:
    text: str
    written: Written
    rest: list[Written]
    certain: bool
    """False if the text could be something else: a section number, or a heading that mentions a date."""

    def dating(self, year: int | None, neighbour: Dating | None) -> Dating:
        readings = self.written.readings
        near = neighbour and (neighbour.day or (neighbour.period and neighbour.period.start))
        if near and len(readings) == 1 and (day := readings[0].nearest_to(near)):
            year = day.year
        dating = dating_of(readings, DateBasis.DAY_MARKER, year)
        if dating.day and (period := period_from(self.text, self.written, self.rest, dating.day)):
            return Dating(basis=DateBasis.DAY_MARKER, period=period)
        clock = CLOCK.search(self.text, self.written.end)
        return evolve(dating, clock=clock_time(clock)) if clock else dating


def marker_in(line: str, order: DateOrder | None, *, heading: bool) -> Marker | None:
    text = fold(line.strip())
    found = [written for written in written_dates(text, order) if written.readings]
    if not found or (not heading and _LIST_ITEM.match(text) and not text[0].isdigit()):
        return None
    written = found[0]
    end = found[1].end if len(found) > 1 and found[1].start - written.end <= 4 else written.end
    leads = _NOTHING_BEFORE.fullmatch(text, 0, written.start) is not None
    padding = _NOTHING_AFTER.match(text, end)
    assert padding is not None
    ends = padding.end() == len(text)
    timed = CLOCK.match(text, padding.end()) is not None
    if not written.firm:
        alone = leads and (ends or timed)
        padded = heading and leads and text[written.start] == "0"
        return Marker(text, written, found[1:], certain=False) if alone or padded else None
    if leads and (heading or ends or _EMPHASISED.fullmatch(text)):
        return Marker(text, written, found[1:], certain=True)
    # A dated and timed line may open a day's notes, or be pasted from a program's log.
    if (leads and timed) or (heading and ends):
        return Marker(text, written, found[1:], certain=False)
    return None


def date_markers(markers: list[Marker], year: int | None) -> list[Dating]:
    """A marker without a year takes it from the marker before it, or else from the next that has one."""
    anchor = next((at for at, marker in enumerate(markers) if marker.written.has_year), None)
    if anchor is None:
        return [marker.dating(year, None) for marker in markers]
    datings = {anchor: markers[anchor].dating(None, None)}
    for indexes in (range(anchor + 1, len(markers)), range(anchor - 1, -1, -1)):
        neighbour = datings[anchor]
        for index in indexes:
            dating = datings[index] = markers[index].dating(year, neighbour)
            neighbour = dating if dating.day or dating.period else neighbour
    return [datings[index] for index in range(len(markers))]
