"""Finds dates as they are written out, for questions and for records alike."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import time

from attrs import frozen

from qingtian_core.days import DateOrder, PartialDate
from qingtian_core.language import LANGUAGES, any_language, spellings
from qingtian_core.language.words import Kind, Language
from qingtian_core.patterns import regex

CHINESE_DIGITS = {**dict(zip("〇一二三四五六七八九", range(10), strict=True)), "零": 0, "两": 2, "兩": 2}
MONTH_NAMES = {name: row.value for name, row in spellings(Kind.MONTH_NAME)}


def _month_names(languages: tuple[Language, ...]) -> str:
    names = spellings(Kind.MONTH_NAME, languages)
    return "|".join(f"{name}(?!{row.unless_before})" if row.unless_before else name for name, row in names)


_USUAL_WIDE = tuple(zip("，：；（）！？", ",:;()!?", strict=True))

THOUSANDS = regex(r",(?<=[0-9],)(?=[0-9]{3}(?![0-9]))")
YEAR = r"(?:19|20)[0-9]{2}"
_N = r"[0-9]{1,2}"
_CHINESE_N = rf"(?:{_N}|(?:[一二三]?十|[廿卅])[一二三四五六七八九]?|[一二三四五六七八九])"
_NAME = _month_names(LANGUAGES)
_LEADING_NAME = _month_names(tuple(language for language in LANGUAGES if language.month_first))
_ORDINAL = "(?:" + "|".join(mark for mark, _ in spellings(Kind.DAY_MARK) if mark.isascii()) + ")?"
_NOT_A_CLOCK = r"(?![0-9]|:[0-9])"

# In each form y, m and d are the year, month and day; a and b are a day and a month in either order.
# With c, a short year may be first or last.
_FIRM_FORMS = (
    rf"(?P<y>{YEAR})[-/_−–‑](?P<m>{_N})[-/_−–‑](?P<d>{_N})(?![0-9])",
    rf"(?<!v)(?P<y>{YEAR})\. ?(?P<m>{_N})\. ?(?P<d>{_N})(?![0-9]|\.[0-9]{{1,3}}(?![0-9]))",
    rf"(?P<y>{YEAR})[- ]?(?P<m>0[1-9]|1[0-2]) ?(?P<d>[0-3][0-9])(?=(?:[0-2][0-9](?:[0-5][0-9]){{1,2}})?(?![0-9]))",
    rf"(?:(?P<y>{YEAR}|[0-9]{{2}}|[二一][〇零九][〇零一二三四五六七八九]{{2}}) ?年 ?)?"
    rf"(?P<m>{_CHINESE_N}) ?月 ?(?P<d>{_CHINESE_N})(?![0-9个個次条條])(?: ?[日号號]|(?<=[0-9])|(?<=[十廿卅].))",
    rf"(?<![a-z])(?<![0-9]:)(?P<d>{_N}){_ORDINAL}(?: of |[ _/.-]?)(?P<m>{_NAME})(?![a-z])"
    rf"(?:\.?(?: ?,)?[ _/-]?(?P<y>{YEAR})(?![0-9]))?",
    rf"(?<![a-z])(?P<m>{_LEADING_NAME})\.?[ _/-]?(?:the )?(?P<d>{_N}){_NOT_A_CLOCK}{_ORDINAL}(?![a-z])"
    rf"(?:(?: ?,)?[ _/-]?(?P<y>{YEAR})(?![0-9]))?",
    rf"(?<![v.])(?P<a>{_N})[-/._](?P<b>{_N})[-/._](?P<y>{YEAR})(?![0-9])",
    rf"(?<![-/.a-z])(?P<a>{_N})(?:/|-(?=[0-9]{{2}}-))(?P<b>{_N})[-/](?P<c>[0-9]{{2}})(?![-/.:]?[0-9])",
    rf"(?P<y>{YEAR})[-/._ ](?P<m>{_NAME})[-/._ ](?P<d>{_N}){_NOT_A_CLOCK}",
    rf"(?<![.])(?P<m>{_N})[-/.](?P<d>{_N})(?=[日号號])",
)
# These also spell versions, ranges and fractions, so only their surroundings can make them dates.
_LOOSE_FORMS = (
    rf"(?<![a-z./:])(?P<m>{_N})[-._](?P<d>{_N})(?![0-9a-z%]|[./:][0-9]| (?:{_NAME})\b)",
    rf"(?<![a-z./:])(?P<a>{_N})/(?P<b>{_N})(?![0-9a-z%]|[./:][0-9])",
)
_FORMS = _FIRM_FORMS + _LOOSE_FORMS
_WRITTEN = regex(
    "(?<![0-9])(?:"
    + "|".join(f"(?P<_{n}>" + re.sub(r"\?P<(\w)>", rf"?P<\g<1>{n}>", form) + ")" for n, form in enumerate(_FORMS))
    + ")"
)
_PARTS = [{name: f"{name}{n}" for name in re.findall(r"\?P<(\w)>", form)} for n, form in enumerate(_FORMS)]
_COULD_HOLD_A_DATE = regex(rf"月|[0-9][^0-9]{{0,2}}[0-9]|{_NAME}")

_AFTERNOON = any_language(lambda language: language.afternoon)
_MORNING = any_language(lambda language: language.morning)
CLOCK = regex(
    rf"(?:(?P<pm>{_AFTERNOON})|(?P<am>{_MORNING}))? ?"
    r"(?<![0-9:])(?P<hour>[01]?[0-9]|2[0-3]|十[一二]?|[一二两三四五六七八九])"
    r"(?::(?P<minute>[0-5][0-9])(?P<seconds>:[0-5][0-9](?:\.[0-9]+)?)?(?![0-9])"
    # Without a colon it is a time only beside a word for the part of the day.
    rf"|(?(pm)[点點时時]|(?(am)[点點时時]|(?= ?(?:{_AFTERNOON}|{_MORNING})))))"
    rf"(?: ?(?:(?P<pm_after>{_AFTERNOON})|(?P<am_after>{_MORNING})))?"
)


@frozen
class Written:
    start: int
    end: int
    readings: tuple[PartialDate, ...]
    """None if there is no such day; several if its parts could be in more than one order."""
    firm: bool

    @property
    def has_year(self) -> bool:
        return bool(self.readings) and self.readings[0].year is not None


def fold(text: str) -> str:
    """The one spelling that tables and patterns are written in: lower case and half width."""
    if not text.isascii():
        for wide, narrow in _USUAL_WIDE:  # Text without these is mostly normal already, which is quick to check.
            text = text.replace(wide, narrow)
    return unicodedata.normalize("NFKC", text).lower()


def written_dates(folded: str, order: DateOrder | None) -> Iterator[Written]:
    if not _COULD_HOLD_A_DATE.search(folded):
        return
    for match in _WRITTEN.finditer(folded):
        form = int((match.lastgroup or "")[1:])
        parts = {name: match[group] for name, group in _PARTS[form].items()}
        numbers = {name: MONTH_NAMES.get(text) or number(text) for name, text in parts.items() if text}
        yield Written(match.start(), match.end(), _readings(numbers, order), form < len(_FIRM_FORMS))


def _readings(numbers: dict[str, int], order: DateOrder | None) -> tuple[PartialDate, ...]:
    year = _full_year(numbers.get("y", numbers.get("c")))
    if "m" in numbers:
        return tuple(filter(PartialDate.exists, [PartialDate(year, numbers["m"], numbers["d"])]))
    a, b = numbers["a"], numbers["b"]
    by_order = {DateOrder.DAY_FIRST: PartialDate(year, b, a), DateOrder.MONTH_FIRST: PartialDate(year, a, b)}
    if order and by_order[order].exists():
        return (by_order[order],)
    year_first = [PartialDate(_full_year(a), b, numbers["c"])] if "c" in numbers and a > 12 else []
    return tuple(filter(PartialDate.exists, dict.fromkeys([*by_order.values(), *year_first])))


def _full_year(year: int | None) -> int | None:
    return year if year is None or year >= 100 else year + (2000 if year < 70 else 1900)


def number(text: str) -> int:
    """Digits, a Chinese numeral below a thousand, or a year spelt digit by digit."""
    if text.isascii():
        return int(text)
    text = text.replace("廿", "二十").replace("卅", "三十")
    for power, value in (("百", 100), ("十", 10)):
        times, found, rest = text.partition(power)
        if found:
            return value * CHINESE_DIGITS.get(times[-1:], 1) + number(rest or "0")
    return int("".join(str(CHINESE_DIGITS[digit]) for digit in text))


def clock_time(match: re.Match[str]) -> time:
    """The time that `CLOCK` matched. A bare 3:30 in a work record is the afternoon, and 03:30 is not."""
    hour, am = number(match["hour"]), match["am"] or match["am_after"]
    bare = len(match["hour"]) == 1 and 0 < hour < 5 and not (am or match["seconds"])
    if match["pm"] or match["pm_after"] or bare:
        hour = hour % 12 + 12
    elif am and hour == 12:
        hour = 0
    return time(hour, int(match["minute"] or 0))
