"""Finds dates as they are written out, for questions and for records alike."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import time

from attrs import frozen

from qingtian_core.days import DateOrder, PartialDate
from qingtian_core.language import LANGUAGES
from qingtian_core.language.words import Kind

CHINESE_DIGITS = {**dict(zip("〇一二三四五六七八九", range(10), strict=True)), "零": 0, "两": 2, "兩": 2}
MONTH_NAMES = {
    name: row.value
    for language in LANGUAGES
    for row in language.words
    if row.kind is Kind.MONTH_NAME
    for name in row.spellings.split("|")
}

YEAR = r"(?:19|20)[0-9]{2}"
_N = r"[0-9]{1,2}"
_CHINESE_N = rf"(?:{_N}|[一二三]?十[一二三四五六七八九]?|[一二三四五六七八九])"
_NAME = "|".join(sorted(MONTH_NAMES, key=len, reverse=True))
_ORDINAL = r"(?:st|nd|rd|th)?"
_NOT_A_CLOCK = r"(?![0-9]|:[0-9])"

# In each form y, m and d are the year, month and day; a and b are a day and a month in either order.
_FIRM_FORMS = (
    rf"(?P<y>{YEAR})[-/_−–‑](?P<m>{_N})[-/_−–‑](?P<d>{_N})(?![0-9])",
    rf"(?<!v)(?P<y>{YEAR})\. ?(?P<m>{_N})\. ?(?P<d>{_N})(?![0-9]|\.[0-9]{{1,3}}(?![0-9]))",
    rf"(?P<y>{YEAR})[- ]?(?P<m>0[1-9]|1[0-2]) ?(?P<d>[0-3][0-9])(?=(?:[0-2][0-9](?:[0-5][0-9]){{1,2}})?(?![0-9]))",
    rf"(?:(?P<y>{YEAR}|[0-9]{{2}}|[二一][〇零九][〇零一二三四五六七八九]{{2}}) ?年 ?)?"
    rf"(?P<m>{_CHINESE_N}) ?月 ?(?P<d>{_CHINESE_N})(?![0-9个個次条條])(?: ?[日号號]|(?<=[0-9])|(?<=十.))",
    rf"(?<![a-z:])(?P<d>{_N}){_ORDINAL}(?: of |[ _-]?)(?P<m>{_NAME})(?![a-z])(?:\.?,?[ _-]?(?P<y>{YEAR})(?![0-9]))?",
    rf"(?<![a-z])(?P<m>{_NAME})\.?[ _-]?(?:the )?(?P<d>{_N}){_NOT_A_CLOCK}{_ORDINAL}(?![a-z])"
    rf"(?:,?[ _-]?(?P<y>{YEAR})(?![0-9]))?",
    rf"(?<![v.])(?P<a>{_N})[-/._](?P<b>{_N})[-/._](?P<y>{YEAR})(?![0-9])",
    rf"(?<![.])(?P<m>{_N})[-/.](?P<d>{_N})(?=[日号號])",
)
# These also spell versions, ranges and fractions, so only their surroundings can make them dates.
_LOOSE_FORMS = (
    rf"(?<![a-z./:])(?P<m>{_N})[-._](?P<d>{_N})(?![0-9a-z%]|[./:][0-9]| (?:{_NAME})\b)",
    rf"(?<![a-z./:])(?P<a>{_N})/(?P<b>{_N})(?![0-9a-z%]|[./:][0-9])",
)
_FORMS = _FIRM_FORMS + _LOOSE_FORMS
_WRITTEN = re.compile(
    "(?<![0-9])(?:"
    + "|".join(f"(?P<_{n}>" + re.sub(r"\?P<(\w)>", rf"?P<\g<1>{n}>", form) + ")" for n, form in enumerate(_FORMS))
    + ")"
)
_COULD_HOLD_A_DATE = re.compile(rf"月|[0-9][^0-9]{{0,2}}[0-9]|{_NAME}")

_AFTERNOON = "|".join(language.afternoon for language in LANGUAGES)
_MORNING = "|".join(language.morning for language in LANGUAGES)
CLOCK = re.compile(
    rf"(?:(?P<pm>{_AFTERNOON})|(?P<am>{_MORNING}))? ?(?P<hour>[01]?[0-9]|2[0-3]):(?P<minute>[0-5][0-9])"
    rf"(?::[0-5][0-9](?:\.[0-9]+)?)?(?![0-9])(?: ?(?:(?P<pm_after>{_AFTERNOON})|(?P<am_after>{_MORNING})))?"
)


@frozen
class Written:
    start: int
    end: int
    readings: tuple[PartialDate, ...]
    """None if there is no such day; two if the day and the month could be either way round."""
    firm: bool

    @property
    def has_year(self) -> bool:
        return bool(self.readings) and self.readings[0].year is not None


def fold(text: str) -> str:
    """The one spelling that tables and patterns are written in: lower case and half width."""
    return unicodedata.normalize("NFKC", text).lower()


def written_dates(folded: str, order: DateOrder | None) -> Iterator[Written]:
    if not _COULD_HOLD_A_DATE.search(folded):
        return
    for match in _WRITTEN.finditer(folded):
        form = int((match.lastgroup or "")[1:])
        parts = {name: match[f"{name}{form}"] for name in "ymdab" if f"{name}{form}" in _WRITTEN.groupindex}
        numbers = {name: MONTH_NAMES.get(text) or number(text) for name, text in parts.items() if text}
        yield Written(match.start(), match.end(), _readings(numbers, order), form < len(_FIRM_FORMS))


def _readings(numbers: dict[str, int], order: DateOrder | None) -> tuple[PartialDate, ...]:
    year = numbers.get("y")
    if year is not None and year < 100:
        year += 2000
    if "m" in numbers:
        candidates = [PartialDate(year, numbers["m"], numbers["d"])]
    else:
        a, b = numbers["a"], numbers["b"]
        candidates = [PartialDate(year, b, a), PartialDate(year, a, b)]
    possible = tuple(day for day in dict.fromkeys(candidates) if day.exists())
    if len(possible) == 2 and order:
        return (possible[order is DateOrder.MONTH_FIRST],)
    return possible


def number(text: str) -> int:
    """Digits, Chinese numerals below a hundred, or a year spelt digit by digit."""
    if text.isascii():
        return int(text)
    tens, ten, units = text.rpartition("十")
    if ten:
        return 10 * CHINESE_DIGITS.get(tens, 1) + CHINESE_DIGITS.get(units, 0)
    return int("".join(str(CHINESE_DIGITS[digit]) for digit in text))


def clock_time(match: re.Match[str]) -> time:
    """The time that `CLOCK` matched."""
    hour = int(match["hour"])
    if match["pm"] or match["pm_after"]:
        hour = hour % 12 + 12
    elif (match["am"] or match["am_after"]) and hour == 12:
        hour = 0
    return time(hour, int(match["minute"]))
