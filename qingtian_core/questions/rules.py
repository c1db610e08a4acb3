"""The grammar: a table of token patterns, each with what it means. One table serves every language.

Rules apply from the top down, so a later rule can build on an earlier one's result.
"""

from datetime import date, datetime, timedelta

from attrs import evolve

from qingtian_core.days import ONE_DAY, DateRange, PartialDate, Unit, moved, period_of
from qingtian_core.language.words import Kind
from qingtian_core.questions import times
from qingtian_core.questions.rewriting import Meaning, Rule, compiled, word
from qingtian_core.questions.times import Doubt, Time
from qingtian_core.questions.tokens import Token

_CLOCK_UNITS = {Unit.MINUTE: timedelta(minutes=1), Unit.HOUR: timedelta(hours=1)}


def _time(token: Token) -> Time:
    assert token.time is not None
    return token.time


def _unit(token: Token) -> Unit:
    assert token.unit is not None
    return token.unit


def _if_doubtful(token: Token, time: Time, doubt: Doubt) -> Time:
    return evolve(time, doubt=doubt) if token.doubtful else time


def _year(number: int) -> Time:
    return times.period(date(number, 1, 1), Unit.YEAR)


def _numbered_year(now: datetime, number: Token, unit: Token) -> Meaning:
    return _year(number.value) if unit.unit is Unit.YEAR and 1900 <= number.value <= 2199 else None


def _short_year(now: datetime, year: Token, unit: Token, month: Token, _: Token) -> Meaning:
    if unit.unit is not Unit.YEAR or not 10 <= year.value <= 99:
        return None
    return times.inside(_year(2000 + year.value), times.of_the_year(Unit.MONTH, month.value))


def _bare_year(now: datetime, number: Token) -> Meaning:
    return evolve(_year(number.value), doubt=Doubt.LED) if 1970 <= number.value <= now.year + 1 else None


def _nth(now: datetime, ordinal: Token, unit: Token) -> Meaning:
    return word(Kind.NTH, ordinal.value, unit.unit) if _unit(unit) >= Unit.DAY else None


def _named_by_number(now: datetime, unit: Token, number: Token) -> Meaning:
    """ "week 37", "bulan 9", "tahun 2025"."""
    most = {Unit.WEEK: 53, Unit.MONTH: 12, Unit.QUARTER: 4}.get(_unit(unit), 0)
    if 0 < number.value <= most and number.end - number.start <= 2 and number.start > unit.end:
        return evolve(times.of_the_year(_unit(unit), number.value), doubt=Doubt.CLEAR)
    return _numbered_year(now, number, unit) if number.start > unit.end else None


def _section(now: datetime, nth: Token) -> Meaning:
    """ "The third quarter" and 第37周 are of a year, even if none is named."""
    of_a_year = nth.unit in (Unit.QUARTER, Unit.HALF_YEAR) or (nth.unit is Unit.WEEK and nth.value > 5)
    doubt = Doubt.CLEAR if nth.unit is Unit.HALF_YEAR else None
    return evolve(times.of_the_year(_unit(nth), nth.value), doubt=doubt) if of_a_year else None


def _ago(now: datetime, length: Token, _: Token) -> Meaning:
    if length.unit in _CLOCK_UNITS:
        return times.period((now - length.value * _CLOCK_UNITS[length.unit]).date(), Unit.DAY)
    return times.period(now.date(), _unit(length), -length.value)


def _recent(now: datetime, length: Token) -> Meaning:
    """Ends today and includes it."""
    if length.unit in _CLOCK_UNITS:
        start = (now - length.value * _CLOCK_UNITS[length.unit]).date()
    else:
        start = moved(now.date(), _unit(length), -length.value) + ONE_DAY
    span = DateRange(start, now.date())
    if length.unit is Unit.QUARTER:  # These are counted whole.
        current = period_of(now.date(), Unit.QUARTER).start
        span = DateRange(moved(current, Unit.QUARTER, -length.value), current - ONE_DAY)
    return evolve(length, kind=Kind.TIME, time=times.fixed(span)) if length.value else word(Kind.UNREAD)


def _hence(now: datetime, length: Token, _: Token) -> Meaning:
    return _ago(now, evolve(length, value=-length.value), _) if length.unit in _CLOCK_UNITS else word(Kind.AHEAD)


def _shifted_length(now: datetime, length: Token, shift: Token) -> Meaning:
    if shift.value > 0:
        return word(Kind.AHEAD)
    return _ago(now, length, shift) if shift.value else _recent(now, length)


def _shifted_unit(now: datetime, unit: Token, steps: int) -> Meaning:
    if steps > 0:
        return word(Kind.AHEAD)
    if _unit(unit) <= Unit.DAY:  # "The last hour"; 上天 and "last day" are no times.
        return _recent(now, evolve(unit, value=1)) if unit.unit is Unit.HOUR else None
    return times.period(now.date(), _unit(unit), steps)


def _shifted_time(now: datetime, token: Token, steps: int) -> Meaning:
    """上周五 is the Friday of last week. Only what recurs weekly, or a month, is shifted so."""
    time = _time(token)
    if not (time.cycle is Unit.WEEK or (time.cycle is Unit.YEAR and time.grain is Unit.MONTH and not steps)):
        return None
    return word(Kind.AHEAD) if steps > 0 else times.inside(times.period(now.date(), time.cycle, steps), time)


def _last(now: datetime, token: Token) -> Meaning:
    """ "Last Friday" is the latest that is over."""
    time = _time(token)
    return times.fixed(time.last_over(now.date()), time.grain, time.cycle) if time.cycle else None


def _postposed(now: datetime, token: Token, shift: Token) -> Meaning:
    if shift.value == -2 and (cycle := _time(token).cycle):
        return times.fixed(_time(token).last_over(moved(now.date(), cycle, -1)), _time(token).grain)
    return _last(now, token) if shift.value == -1 else _shifted_time(now, token, shift.value)


def _named_kind(now: datetime, unit: Token, token: Token) -> Meaning:
    """ "The month of May" and "hari Isnin" add nothing. "The week of 7 September" is that day's week."""
    if unit.unit is _time(token).grain:
        return evolve(_time(token), doubt=None)
    return _around(now, token, unit) if unit.unit is Unit.WEEK and unit.end < token.start else None


def _around(now: datetime, token: Token, unit: Token) -> Meaning:
    if _time(token).grain is not Unit.DAY:
        return None
    return times.derived(_time(token), unit.unit, lambda day: period_of(day.start, _unit(unit)))


def _edge(now: datetime, length: Token, token: Token, direction: int = 1) -> Meaning:
    fits = length.unit is not None and Unit.DAY <= length.unit < (_time(token).grain or Unit.DAY)
    return times.edge(_time(token), _unit(length), direction * length.value) if fits else None


def _together(now: datetime, first: Token, second: Token) -> Meaning:
    # "The last 3 days of August" and 八月的前三天 were read as ending today, until this neighbour showed.
    if time := _edge(now, first, second, -1) or _edge(now, second, first):
        return time
    for outer, inner in ((_time(first), _time(second)), (_time(second), _time(first))):
        if outer.grain and outer.grain > Unit.DAY and not (inner.cycle or outer.cycle):
            inner = _same_day(now.date(), outer.grain) if inner.place(now.date()) == _today(now) else inner
        if nested := times.inside(outer, inner):
            return nested
    return None


def _today(now: datetime) -> DateRange:
    return DateRange(now.date(), now.date())


def _same_day(today: date, cycle: Unit) -> Time:
    """去年今天, and "this day last week"."""
    by_cycle = {Unit.WEEK: times.weekday(today.weekday()), Unit.MONTH: times.day_of_month(today.day)}
    return by_cycle.get(cycle) or times.written_day(PartialDate(None, today.month, today.day))


def _nth_of(now: datetime, nth: Token, token: Token) -> Meaning:
    outer = _time(token)
    if nth.time:
        return times.nth_weekday(outer, nth.time, nth.value) if (outer.grain or Unit.DAY) > Unit.WEEK else None
    halved = nth.unit is Unit.HALF_YEAR and outer.grain is Unit.MONTH
    return times.nth(outer, _unit(nth), nth.value) if halved or (outer.grain or Unit.DAY) > _unit(nth) else None


def _nth_weekday(now: datetime, ordinal: Token, token: Token) -> Meaning:
    weekly = _time(token).cycle is Unit.WEEK and _time(token).grain is Unit.DAY
    return evolve(token, kind=Kind.NTH, value=ordinal.value) if weekly else None


def _last_weekday_of(now: datetime, last: Token, day: Token, month: Token) -> Meaning:
    nth = _nth_weekday(now, evolve(last, value=-1), day)
    return _nth_of(now, nth, month) if isinstance(nth, Token) and _time(month).grain is Unit.MONTH else None


def _day_of(now: datetime, ordinal: Token, month: Token) -> Meaning:
    spelt = ordinal.kind is Kind.ORDINAL or ordinal.end - ordinal.start > 2
    fits = _time(month).grain is Unit.MONTH and spelt and 0 < ordinal.value < 32
    return times.inside(_time(month), times.day_of_month(ordinal.value)) if fits else None


def _part_of_any(now: datetime, which: Token, unit: Token) -> Meaning:
    return times.part(times.any_period(_unit(unit)), which.value) if _unit(unit) > Unit.DAY else None


def _offset(now: datetime, token: Token, length: Token, direction: int = 1) -> Meaning:
    time, unit = _time(token), _unit(length)
    if time.grain is None or unit < time.grain:
        return None
    start = moved(time.latest(now.date()).start, unit, direction * length.value)
    return times.period(start, unit if length.kind is Kind.OFFSET else time.grain)


def _onward(now: datetime, token: Token, length: Token, *, after: bool) -> Meaning:
    """9月1日起三天 and 9月10日后三天. After a longer period, 上周后两天, it is that period's end."""
    if after and (_time(token).grain or Unit.DAY) > Unit.DAY:
        return _edge(now, length, token, -1)
    start = _time(token).latest(now.date()).start + after * ONE_DAY
    return (
        times.fixed(DateRange(start, moved(start, _unit(length), length.value) - ONE_DAY))
        if _unit(length) >= Unit.DAY
        else None
    )


def _next_day(now: datetime, token: Token, nth: Token) -> Meaning:
    """9月10号的第二天."""
    fits = nth.unit is _time(token).grain is Unit.DAY and nth.value > 0
    return _offset(now, token, evolve(nth, value=nth.value - 1)) if fits else _nth_of(now, nth, token)


NAMING: dict[str, Rule] = {
    "ORDINAL_MARK NUMBER COUNTER WEEKDAY": lambda now, _, n, __, day: evolve(
        word(Kind.NTH, n.value), time=times.weekday(day.value)
    ),
    "LABEL TIME": lambda now, _, time: word(Kind.OTHER) if time.written and time.doubtful else None,
    "NUMBER COUNTER": lambda now, *_: word(Kind.OTHER),
    "NUMBER ORDINAL_MARK": lambda now, number, mark: (
        word(Kind.ORDINAL, number.value) if mark.end - mark.start == 2 else None
    ),
    "ORDINAL_MARK NUMBER": lambda now, _, number: word(Kind.ORDINAL, number.value),
    "ORDINAL UNIT": _nth,
    "UNIT ORDINAL": lambda now, unit, ordinal: _nth(now, ordinal, unit) if unit.unit != Unit.YEAR else None,
    "NUMBER UNIT NUMBER MONTH_MARK": _short_year,
    "NUMBER UNIT": _numbered_year,
    "NUMBER MONTH_MARK": lambda now, month, _: times.of_the_year(Unit.MONTH, month.value),
    "NIGHT": lambda now, _: times.period(now.date(), Unit.DAY, -1),
    "DAY": lambda now, day: times.period(now.date(), Unit.DAY, day.value),
    "NOW": lambda now, _: evolve(times.period(now.date(), Unit.DAY), doubt=Doubt.JOINED),
    "YEAR_NAME": lambda now, year: times.period(now.date(), Unit.YEAR, year.value),
    "WEEKDAY": lambda now, day: _if_doubtful(day, times.weekday(day.value), Doubt.LED),
    "WEEKEND": lambda now, _: times.weekend(),
    "MONTH_NAME": lambda now, month: _if_doubtful(month, times.of_the_year(Unit.MONTH, month.value), Doubt.LED),
    "SECTION": lambda now, nth: _if_doubtful(nth, times.of_the_year(_unit(nth), nth.value), Doubt.CLEAR),
}
LENGTHS: dict[str, Rule] = {
    "NUMBER UNIT": lambda now, count, unit: word(Kind.LENGTH, count.value, unit.unit),
    # 三日前 is three days ago, and 3号前 is not.
    "NUMBER DAY_MARK PAST": lambda now, count, mark, ago: mark.unit and _ago(now, evolve(mark, value=count.value), ago),
    "NUMBER DAY_MARK AGO": lambda now, count, mark, ago: mark.unit and _ago(now, evolve(mark, value=count.value), ago),
    "NUMBER DAY_MARK WITHIN": lambda now, count, mark, _: mark.unit and _recent(now, evolve(mark, value=count.value)),
    **dict.fromkeys(
        ("PAST NUMBER DAY_MARK", "RESUME NUMBER DAY_MARK", "SHIFT NUMBER DAY_MARK"),
        lambda now, _, count, mark: mark.unit and _recent(now, evolve(mark, value=count.value)),
    ),
    "NUMBER DAY_MARK": lambda now, day, _: (
        evolve(times.day_of_month(day.value), doubt=Doubt.ALONE) if day.value < 32 else None
    ),
    "IN LENGTH SHIFTED": lambda now, _, length, shift: _recent(now, length) if shift.value < 1 else None,
    "SINCE LENGTH SHIFTED": lambda now, _, length, shift: _recent(now, length) if shift.value < 1 else None,
    **dict.fromkeys(("PAST LENGTH SHIFTED", "PAST LENGTH WITHIN"), lambda now, _, length, __: _recent(now, length)),
    "TIME LAST LENGTH": lambda now, time, _, length: _edge(now, length, time, -1),
    **dict.fromkeys(
        ("LAST LENGTH", "PAST LENGTH", "RESUME LENGTH", "SHIFT LENGTH"), lambda now, _, length: _recent(now, length)
    ),
    "NEXT LENGTH": lambda now, *_: word(Kind.AHEAD),
    "LENGTH AGO": _ago,
    "LENGTH PAST": _ago,  # 三天前
    "LENGTH SHIFTED": _shifted_length,
    **dict.fromkeys(("LENGTH WITHIN", "LENGTH ONWARDS"), lambda now, length, _: _recent(now, length)),
    "LENGTH HENCE": _hence,
    "ORDINAL LENGTH": lambda now, nth, length: evolve(length, kind=Kind.EDGE) if nth.value == 1 else None,
}
SHIFTS: dict[str, Rule] = {
    **dict.fromkeys(("SHIFT UNIT", "SHIFT MONTH_MARK"), lambda now, shift, unit: _shifted_unit(now, unit, shift.value)),
    **dict.fromkeys(("NEXT UNIT", "NEXT MONTH_MARK"), lambda now, _, unit: _shifted_unit(now, unit, 1)),
    "UNIT SHIFTED": lambda now, unit, shift: _shifted_unit(now, unit, shift.value),
    "LAST UNIT": lambda now, _, unit: _shifted_unit(now, unit, -1),
    "PAST UNIT": lambda now, _, unit: _recent(now, evolve(unit, value=1)),
    "UNIT ONWARDS": lambda now, unit, _: _shifted_unit(now, unit, 0),  # Year to date.
    "UNIT NUMBER": _named_by_number,
    "NUMBER": _bare_year,
    "UNIT TIME": _named_kind,
    "LAST TIME TIME": _last_weekday_of,
    "ORDINAL TIME": _nth_weekday,
    "SHIFT TIME": lambda now, shift, time: _shifted_time(now, time, shift.value),
    "NEXT TIME": lambda now, _, time: word(Kind.AHEAD) if _time(time).cycle else None,
    **dict.fromkeys(("LAST TIME", "PAST TIME"), lambda now, _, time: _last(now, time)),
    "TIME SHIFTED": _postposed,
}
NESTING: dict[str, Rule] = {
    **dict.fromkeys(
        ("NTH UNIT", "NTH MONTH_MARK"),
        lambda now, nth, unit: _nth_of(now, nth, evolve(unit, time=times.any_period(_unit(unit)))),
    ),
    "PART UNIT": _part_of_any,
    **dict.fromkeys(
        ("UNIT PART_AFTER", "MONTH_MARK PART_AFTER"), lambda now, unit, part: _part_of_any(now, part, unit)
    ),
    "TIME TIME": _together,
    "TIME TO TIME": lambda now, first, to, second: _together(now, first, second) if to.value else None,
    "EDGE TIME": _edge,
    "TIME IN TIME": lambda now, first, _, second: times.inside(_time(second), _time(first)),
    **dict.fromkeys(("TIME ORDINAL", "TIME NUMBER"), lambda now, month, day: _day_of(now, day, month)),
    "ORDINAL TIME": _day_of,
    "TIME NTH": _next_day,
    "TIME HENCE LENGTH": lambda now, time, _, length: _onward(now, time, length, after=True),
    "TIME BEGINNING LENGTH": lambda now, time, _, length: _onward(now, time, length, after=False),
    "LENGTH FROM TIME": lambda now, length, _, time: _onward(now, time, length, after=False),
    "NTH TIME": _nth_of,
    "NTH IN TIME": lambda now, nth, _, time: _nth_of(now, nth, time),
    "NTH": _section,
    "PART TIME": lambda now, part, time: evolve(times.part(_time(time), part.value), doubt=None),
    "TIME PART_AFTER": lambda now, time, part: times.part(_time(time), part.value),
    "TIME AROUND": _around,
    "OFFSET TIME": lambda now, offset, time: _offset(now, time, offset),
    "TIME OFFSET": _offset,
    "LENGTH BEFORE TIME": lambda now, length, _, time: _offset(now, time, length, -1),
    "LENGTH AFTER TIME": lambda now, length, _, time: _offset(now, time, length),
}
LAST_OF_ALL: dict[str, Rule] = {
    "EVERY TIME": lambda now, _, time: word(Kind.OTHER) if _time(time).cycle else None,
    # Nothing is recorded about tomorrow yet, so a range that ends then runs to today.
    **dict.fromkeys(("TO AHEAD", "UNTIL AHEAD"), lambda now, *_: word(Kind.ONWARDS)),
    "BETWEEN TIME AND AHEAD": lambda now, _, time, *__: times.fixed(
        DateRange(min(_time(time).latest(now.date()).start, now.date()), now.date())
    ),
}
# Nesting runs twice, for 去年 9月 的 第二周 的 周五.
GRAMMAR = compiled(NAMING, LENGTHS, SHIFTS, NESTING, NESTING, LAST_OF_ALL)
