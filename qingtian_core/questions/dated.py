"""Turns written dates into times, and bare numbers that lean on one, as the 14 of "Sep 12-14" does."""

import re

from attrs import evolve

from qingtian_core.days import Unit
from qingtian_core.language.words import Kind
from qingtian_core.patterns import regex
from qingtian_core.problems import Code, Refusal
from qingtian_core.questions import times
from qingtian_core.questions.times import Doubt
from qingtian_core.questions.tokens import Token

JOINERS = {Kind.AND, Kind.COMMA, Kind.TO, Kind.UNTIL}
_NUMBERS = {Kind.NUMBER, Kind.ORDINAL}
NOTHING = Token(Kind.FILLER, 0, 0)
# Another date in the question can show its order.
_MONTH_FIRST = regex(r"[0-9]{4}/[0-9]|(?<![0-9/])(?:0?[1-9]|1[0-2])/(?:1[3-9]|2[0-9]|3[01])(?![0-9])")
_DAY_FIRST = regex(r"(?<![0-9/])(?:1[3-9]|2[0-9]|3[01])/(?:0?[1-9]|1[0-2])(?![0-9])")
_PLAINLY_A_DATE = regex(r"[0-9]{2}-[0-9]{2}|(?!24/7)[0-9]+/[0-9]+|0[0-9]\.[0-9]{2}")


def at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def with_written_dates(text: str, tokens: list[Token]) -> list[Token]:
    """Raises `Refusal` for a date that does not exist or reads in two ways."""
    tokens = [_as_time(text, token) if token.written else token for token in tokens]
    numbers = [index for index, token in enumerate(tokens) if 0 < token.value <= 31 and token.kind in _NUMBERS]
    for index in (*numbers, *reversed(numbers)):
        if tokens[index].kind in _NUMBERS:
            tokens[index] = _leaning(text, tokens, index) or tokens[index]
    return tokens


def ambiguous(said: str) -> Refusal:
    return Refusal(
        Code.DATE_AMBIGUOUS,
        f"“{said}” could be day-first or month-first. Write it as YYYY-MM-DD, "
        'or set date_order = "dmy" or "mdy" in config.toml.',
    )


def impossible(said: str) -> Refusal:
    return Refusal(Code.DATE_INVALID, f"There is no such date as “{said}”. Check the month and the day.")


def _as_time(text: str, token: Token) -> Token:
    assert token.written is not None
    readings, firm, said = token.written.readings, token.written.firm, text[token.start : token.end]
    if len(readings) == 2 and not firm and _MONTH_FIRST.search(text):
        readings = readings[1:]
    elif len(readings) == 2 and not firm and _DAY_FIRST.search(text):
        readings = readings[:1]
    if firm and len(readings) != 1:
        raise ambiguous(said) if readings else impossible(said)
    if not readings:
        return evolve(token, kind=Kind.OTHER)
    doubt = None if firm else Doubt.ALONE if _PLAINLY_A_DATE.fullmatch(said) else Doubt.LED
    token = evolve(token, written=evolve(token.written, readings=readings))
    time = evolve(times.written_day(readings[0]), doubt=doubt)
    could_be_an_id = not firm or said.replace(".", "").isdigit()
    return evolve(token, kind=Kind.TIME, time=time, doubtful=could_be_an_id)


def _leaning(text: str, tokens: list[Token], index: int) -> Token | None:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    earlier, later = at(tokens, index - 2), at(tokens, index + 2)
    stands_alone = after is NOTHING or after.kind in JOINERS or after.kind in (Kind.FROM, Kind.BETWEEN)
    names_a_day = token.kind is Kind.ORDINAL or text[earlier.start : earlier.end] == "on"  # "The ninth", "on the 17".
    if before.kind is Kind.OF and stands_alone and names_a_day and text[before.start].isascii():
        doubt = None if earlier.kind in (Kind.IN, Kind.MONTH_NAME, Kind.SINCE) else Doubt.JOINED
        return evolve(token, kind=Kind.TIME, time=evolve(times.day_of_month(token.value), doubt=doubt))
    if token.kind is Kind.ORDINAL or (text[token.start].isalpha() and text[token.start].isascii()):
        return None
    ends_here = after.kind in (Kind.AND, Kind.COMMA, Kind.OF, Kind.IN, Kind.FILLER, Kind.RECORD_WORD)
    if before.kind in JOINERS and ends_here and earlier.kind is Kind.WEEKDAY and not text[token.start].isascii():
        return evolve(token, kind=Kind.WEEKDAY, value=token.value - 1) if token.value < 7 else None  # 周一到五
    if (
        before.kind is Kind.WEEKDAY
        and ends_here
        and token.value == before.value + 2
        and not text[token.start].isascii()
    ):
        return evolve(token, kind=Kind.UNREAD)  # 上周四五
    follows = before.kind in JOINERS and ends_here and text[token.start].isdigit() and _names_a_day(earlier)
    marked = at(tokens, index + 3).kind if later.kind is Kind.NUMBER else None
    if after.kind in JOINERS and (marked is Kind.MONTH_MARK or (later.time and later.value == Unit.MONTH)):  # 7到9月
        return evolve(token, kind=Kind.TIME, time=times.of_the_year(Unit.MONTH, token.value), value=Unit.MONTH)
    day_first = _names_a_day(later) and re.match("[0-9]+ ?(?:[a-z]|$|[^0-9月年/.-])", text[later.start :])
    if follows or (after.kind in JOINERS and (marked is Kind.DAY_MARK or day_first)):  # 12到14号, "12-14 Sep"
        return evolve(token, kind=Kind.TIME, time=times.day_of_month(token.value), value=Unit.DAY)
    return None


def _names_a_day(token: Token) -> bool:
    return token.time is not None and (token.written.firm if token.written else token.value == Unit.DAY)
