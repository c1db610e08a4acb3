"""The grammar: a table of token patterns, each with the time that it names.

Rules apply from the top down, so a later rule can build on an earlier one's result. A rule
that returns None does not apply. `OF` tokens between a pattern's parts are passed over.
"""

from collections.abc import Callable, Iterator
from datetime import date

from attrs import evolve

from qingtian_core.days import ONE_DAY, DateRange, PartialDate, month_of, week_of, year_of
from qingtian_core.language.words import Kind, Unit
from qingtian_core.questions.tokens import Token

Meaning = tuple[Kind, DateRange] | None
Rule = Callable[..., Meaning]


def _date(day: date) -> Meaning:
    return Kind.DATE, DateRange(day, day)


def _shifted(today: date, unit: int, steps: int) -> Meaning:
    if unit == Unit.DAY:
        return _date(today + steps * ONE_DAY)
    if unit == Unit.WEEK:
        return Kind.WEEK, week_of(today + 7 * steps * ONE_DAY)
    if unit == Unit.MONTH:
        return Kind.MONTH, month_of(today.year, today.month + steps)
    return Kind.YEAR, year_of(today.year + steps)


def _start(token: Token) -> date:
    assert token.span is not None
    return token.span.start


def _is_year(number: Token) -> bool:
    return 1900 <= number.value <= 2099


def _numbered_year(today: date, number: Token, unit: Token) -> Meaning:
    return (Kind.YEAR, year_of(number.value)) if unit.value == Unit.YEAR and _is_year(number) else None


def _ago(today: date, count: Token, unit: Token, _: Token) -> Meaning:
    return _shifted(today, unit.value, -count.value)


def _recent(today: date, _: Token, count: Token, unit: Token) -> Meaning:
    """Ends today and includes it."""
    if unit.value in (Unit.DAY, Unit.WEEK):
        before = today - count.value * (7 if unit.value == Unit.WEEK else 1) * ONE_DAY
    else:
        month = month_of(today.year, today.month - count.value * (12 if unit.value == Unit.YEAR else 1))
        before = month.start.replace(day=min(today.day, month.end.day))
    return (Kind.SPAN, DateRange(before + ONE_DAY, today)) if count.value else None


def _calendar_period(today: date, shift: Token, unit: Token) -> Meaning:
    steps = -1 if shift.kind is Kind.LAST else shift.value
    return None if unit.value == Unit.DAY else _shifted(today, unit.value, steps)


def _month_in(year: int, month: Token) -> Meaning:
    return Kind.MONTH, month_of(date(year, month.value, 1).year, month.value)  # date() rejects month 13.


def _latest_month(today: date, month: Token) -> Meaning:
    return _month_in(today.year - (month.value > today.month), month)


def _dated_in(year: Token, token: Token) -> Meaning:
    written = token.written
    if written is None or not written.firm or written.has_year or len(written.readings) != 1:
        return None
    return _date(date(_start(year).year, written.readings[0].month, written.readings[0].day))


def _weekday_in(week: date, weekday: Token) -> Meaning:
    return _date(week_of(week).start + weekday.value * ONE_DAY)


def latest_weekday(limit: date, weekday: int) -> date:
    return limit - (limit.weekday() - weekday) % 7 * ONE_DAY


RULES: dict[str, Rule] = {
    "DAY": lambda today, day: _shifted(today, Unit.DAY, day.value),
    "YEAR_NAME": lambda today, year: _shifted(today, Unit.YEAR, year.value),
    "NUMBER UNIT": _numbered_year,
    "NUMBER UNIT AGO": _ago,
    "NUMBER UNIT PAST": _ago,  # 三天前
    "LAST NUMBER UNIT": _recent,
    "PAST NUMBER UNIT": _recent,
    "RESUME NUMBER UNIT": _recent,  # 最近三天
    "SHIFT NUMBER UNIT": lambda today, shift, *rest: None if shift.value else _recent(today, shift, *rest),
    "SHIFT UNIT": _calendar_period,
    "SHIFT MONTH_MARK": _calendar_period,
    "LAST UNIT": _calendar_period,
    "PAST UNIT": lambda today, past, unit: _recent(today, past, evolve(past, value=1), unit),
    "YEAR WRITTEN": lambda today, year, written: _dated_in(year, written),
    "WRITTEN YEAR": lambda today, written, year: _dated_in(year, written),
    "YEAR NUMBER MONTH_MARK": lambda today, year, month, _: _month_in(_start(year).year, month),
    "NUMBER MONTH_MARK": lambda today, month, _: _latest_month(today, month),
    "MONTH_NAME YEAR": lambda today, month, year: _month_in(_start(year).year, month),
    "MONTH_NAME NUMBER": lambda today, month, year: _month_in(year.value, month) if _is_year(year) else None,
    "OF MONTH_NAME": lambda today, _, month: _latest_month(today, month),
    "MONTH NUMBER DAY_MARK": lambda today, month, day, _: _date(_start(month).replace(day=day.value)),
    "NUMBER DAY_MARK MONTH": lambda today, day, _, month: _date(_start(month).replace(day=day.value)),
    "SHIFT WEEKDAY": lambda today, shift, day: _weekday_in(today + 7 * shift.value * ONE_DAY, day),
    "WEEK WEEKDAY": lambda today, week, day: _weekday_in(_start(week), day),
    "WEEKDAY WEEK": lambda today, day, week: _weekday_in(_start(week), day),
    "LAST WEEKDAY": lambda today, _, day: _date(latest_weekday(today - ONE_DAY, day.value)),
}
_PATTERNS = [(tuple(Kind[name] for name in pattern.split()), rule) for pattern, rule in RULES.items()]


def rewrite(tokens: list[Token], today: date) -> list[Token]:
    present = {token.kind for token in tokens}
    for pattern, rule in _PATTERNS:
        if present.issuperset(pattern):
            tokens = list(_apply(pattern, rule, tokens, today))
            present = {token.kind for token in tokens}
    return tokens


def _apply(pattern: tuple[Kind, ...], rule: Rule, tokens: list[Token], today: date) -> Iterator[Token]:
    index = 0
    while index < len(tokens):
        matched = _match(pattern, tokens, index)
        parts = [tokens[at] for at in matched]
        try:
            meaning = rule(today, *parts) if parts else None
        except (ValueError, OverflowError):  # No such day: 上个月31号, or a million days ago.
            meaning = Kind.UNREAD, DateRange(today, today)
        if meaning is None:
            yield tokens[index]
            index += 1
        else:
            # The value remembers a weekday, so that the next one in a list can share its week.
            by_weekday = any(part.kind is Kind.WEEKDAY for part in parts)
            yield Token(meaning[0], parts[0].start, parts[-1].end, by_weekday, span=meaning[1])
            index = matched[-1] + 1


def _match(pattern: tuple[Kind, ...], tokens: list[Token], index: int) -> list[int]:
    matched: list[int] = []
    for kind in pattern:
        while matched and index < len(tokens) and tokens[index].kind is Kind.OF:
            index += 1
        if index == len(tokens) or tokens[index].kind is not kind:
            return []
        matched.append(index)
        index += 1
    return matched


def borrowed(token: Token, lender: Token, day: int, year: int | None = None) -> Token:
    """A bare day that takes its month from the written date next to it, as in 9月12日到14日."""
    assert lender.written is not None
    month = lender.written.readings[0]
    reading = PartialDate(year or month.year, month.month, day)
    written = evolve(lender.written, readings=(reading,) if reading.exists() else ())
    return evolve(token, kind=Kind.WRITTEN, written=written)
