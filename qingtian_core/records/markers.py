"""Day markers: the headings and lines that might divide a log of many days, and the days that they name."""

import re
from collections import Counter
from datetime import timedelta
from enum import Enum, auto
from itertools import pairwise

from attrs import evolve, frozen

from qingtian_core.days import DateOrder, DateRange, PartialDate
from qingtian_core.language import any_language, spellings
from qingtian_core.language.words import Kind
from qingtian_core.patterns import regex
from qingtian_core.records.dating import DateBasis, Dating, dating_of, period_from
from qingtian_core.written import CLOCK, Written, clock_time, fold, written_dates

_WEEKDAYS = {name: row.value for name, row in spellings(Kind.WEEKDAY)}
_WEEKDAY = rf"(?:hari )?(?P<weekday>{'|'.join(_WEEKDAYS)})(?![a-z])"
_LABELS = "date|time|日期|(?:会议|會議)?(?:时间|時間)|tarikh"
_NOTHING_BEFORE = regex(rf"(?:[\W_]|{_WEEKDAY}|day ?[0-9]+|第[0-9一二三四五六七八九十]+天|{_LABELS})*+")
_NOTHING_AFTER = regex(rf"(?:[\W_]|{_WEEKDAY})*+")
_RUNS_ON = regex(" ?" + any_language(lambda language: language.running_text))
_LIST_ITEM = regex(r"[-+*•>|] |[0-9]{1,3}[.)] (?![0-9]{1,2}\. ?[0-9])")
_EMPHASISED = regex(r"\*\*[^*]+\*\*:?|__[^_]+__:?|【[^】]+】:?")
_DAY_ALONE = regex(rf"[\W_]*+(?:(?P<day>[0-9]{{1,2}})(?:[日号號]|st|nd|rd|th|hb)|{_WEEKDAY})(?![0-9a-z])")
_SENTENCE = regex(r"[。，！？；]|[.!?]\Z|, ")
_LONGEST_TOPIC = 30
_OUT_OF_ORDER_DAYS = 62


class Form(Enum):
    PLAIN = auto()  # A heading or an emphasised line that starts with the date, or the date alone.
    TIMED = auto()  # A date and a time, then text: a note, or a line pasted from a program's log.
    SHORT = auto()  # 9.14 alone, or "14日" in a month's file.
    TITLED = auto()  # A line with a date and a few words.
    OPENING = auto()  # A line with a date and a sentence.
    LISTED = auto()  # A list item with a date and words.
    MENTION = auto()  # A heading with a date further on.
    NUMBERED = auto()  # "## 9.14 Kiln", which may be a section's number.


@frozen
class Marker:
    text: str
    written: Written
    rest: list[Written]
    form: Form

    @property
    def topic(self) -> str:
        return self.text[: self.written.start] + " " + self.text[self.written.end :]

    def dating(self, year: int | None) -> Dating:
        readings = self.written.readings
        dating = dating_of(readings, DateBasis.DAY_MARKER, year)
        if dating.day and (period := period_from(self.text, self.written, self.rest, dating.day)):
            return Dating(basis=DateBasis.DAY_MARKER, period=period)
        clock = CLOCK.search(self.text, self.written.end, self.written.end + _LONGEST_TOPIC)
        return evolve(dating, clock=clock_time(clock)) if clock and self.form is not Form.OPENING else dating


def marker_in(line: str, order: DateOrder | None, period: DateRange | None, *, heading: bool) -> Marker | None:
    """`period` is the week or month that the file is for."""
    text = fold(line.strip())
    found = [written for written in written_dates(text, order) if written.readings]
    if not found:
        return _day_within(text, period, heading) if period else None
    form = _form_of(text, found, heading)
    if not heading and (item := _LIST_ITEM.match(text)):
        has_words = (
            found[0].firm and text[found[0].end :].strip(" *_:") and not text[item.end() : found[0].start].strip("*_[<")
        )
        form = Form.LISTED if form and has_words and text[0] not in ">|" else None
    return Marker(text, found[0], found[1:], form) if form else None


def _form_of(text: str, found: list[Written], heading: bool) -> Form | None:
    written = found[0]
    end = found[1].end if len(found) > 1 and found[1].start - written.end <= 4 else written.end
    leads = _NOTHING_BEFORE.fullmatch(text, 0, written.start) is not None
    padding = _NOTHING_AFTER.match(text, end)
    assert padding is not None
    ends, timed = padding.end() == len(text), CLOCK.match(text, padding.end()) is not None
    if not leads:
        return Form.MENTION if heading and written.firm else None
    if not written.firm:
        if ends or timed or padding["weekday"] or (heading and text[written.start] == "0"):
            return Form.SHORT
        return Form.NUMBERED if heading else None
    if heading or ends or _EMPHASISED.fullmatch(text):
        return Form.PLAIN
    if timed:
        return Form.TIMED
    if padding.end() == end or _RUNS_ON.match(text, end) or text[end] in ",.。'’":
        return None
    topic = text[padding.end() :]
    if len(topic) > _LONGEST_TOPIC or _SENTENCE.search(topic):
        return Form.OPENING
    return Form.PLAIN if padding["weekday"] else Form.TITLED  # 9月14日 星期一 晴


def _day_within(text: str, period: DateRange, heading: bool) -> Marker | None:
    named = _DAY_ALONE.match(text)
    if named is None or (not heading and _LIST_ITEM.match(text)):
        return None
    # 1号炉 and "Sun server" are no days.
    has_a_topic = (
        heading and not text[named.end() : named.end() + 1].isalnum() and named["weekday"] not in ("sat", "sun")
    )
    if not (has_a_topic or _NOTHING_AFTER.fullmatch(text, named.end())):
        return None
    days = [period.start + timedelta(days=step) for step in range(min(len(period), 62))]
    fitting = [
        d for d in days if (d.day == int(named["day"]) if named["day"] else d.weekday() == _WEEKDAYS[named["weekday"]])
    ]
    if len(fitting) != 1:
        return None
    return Marker(text, Written(0, named.end(), (PartialDate.of(fitting[0]),), firm=True), [], Form.SHORT)


def date_markers(markers: list[Marker], year: int | None) -> list[Dating]:
    """A marker without a year follows on from its neighbour, in the direction that the log runs."""
    markers = _in_one_order(markers)
    days = [marker.written.readings[0] for marker in markers]
    steps = [(after.month - before.month) * 31 + after.day - before.day for before, after in pairwise(days)]
    direction = 1 if sum((0 < step % 372 < 186) - (step % 372 > 186) for step in steps) >= 0 else -1
    anchor = next((at for at, marker in enumerate(markers) if marker.written.has_year), None)
    if not markers or (anchor is None and year is None):
        return [marker.dating(None) for marker in markers]
    start = anchor or 0
    years = {start: days[start].year or year or 0}
    for at in range(start + 1, len(days)):
        years[at] = days[at].year or years[at - 1] + _years_passed(steps[at - 1], direction)
    for at in reversed(range(start)):
        years[at] = years[at + 1] - _years_passed(steps[at], direction)
    # The year in a name or a folder is that of most of the log, whichever end spills over.
    spill = (year or 0) - Counter(years.values()).most_common(1)[0][0] if anchor is None else 0
    return [marker.dating(years[at] + spill) for at, marker in enumerate(markers)]


def _years_passed(step: int, direction: int) -> int:
    """A small step against the direction is a day out of order, and so is a step of nearly a year with it."""
    if step * direction < -_OUT_OF_ORDER_DAYS:
        return direction
    return -direction if step * direction > 372 - _OUT_OF_ORDER_DAYS else 0


def _in_one_order(markers: list[Marker]) -> list[Marker]:
    """In a log that has 13/9, the marker 12/9 is in September too."""
    if all(len(marker.written.readings) == 1 for marker in markers):
        return markers
    shown = set()
    for marker in markers:
        pair = re.match("([0-9]{1,2})[-/.]([0-9]{1,2})(?![0-9])", marker.text[marker.written.start :])
        if pair and len(marker.written.readings) == 1 and pair[1] != pair[2]:
            shown.add(marker.written.readings[0].month == int(pair[1]))
    if len(shown) != 1:
        return markers
    month_first = shown.pop()
    return [
        evolve(m, written=evolve(m.written, readings=(m.written.readings[month_first],)))
        if len(m.written.readings) == 2
        else m
        for m in markers
    ]
