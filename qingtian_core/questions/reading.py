"""What a question asks for. It always looks into the past, and weeks start on Monday."""

import re
from datetime import date, datetime
from enum import StrEnum
from functools import lru_cache

from attrs import field, frozen

from qingtian_core import limits
from qingtian_core.days import ONE_DAY, Conventions, DateOrder, DateRange, one_day
from qingtian_core.language.words import Kind
from qingtian_core.masking import MASK, mask
from qingtian_core.patterns import regex
from qingtian_core.problems import Code, Problem, Refusal
from qingtian_core.questions.dated import with_written_dates
from qingtian_core.questions.numbers import NUMBERS
from qingtian_core.questions.rewriting import rewrite
from qingtian_core.questions.rules import GRAMMAR
from qingtian_core.questions.series import Series
from qingtian_core.questions.subject import IDEOGRAPHS, names_a_topic, subject_of
from qingtian_core.questions.tokens import scan
from qingtian_core.written import fold


class ReadingKind(StrEnum):
    DATES = "dates"
    LATEST = "latest"
    NONE = "none"
    FUTURE = "future"
    AMBIGUOUS = "ambiguous"
    INVALID = "invalid"


class Interpretation(StrEnum):
    LAST_NIGHT = "last_night"
    TODAY = "today"
    YESTERDAY = "yesterday"
    DATE = "date"
    DAYS = "days"
    RANGE = "range"
    LATEST = "latest"
    FUTURE = "future"
    TOPIC = "topic"


@frozen
class Reading:
    kind: ReadingKind
    interpreted_as: Interpretation | None = None
    date_range: DateRange | None = None
    days: tuple[date, ...] | None = None
    """Set for a list of days, in the order asked."""
    night: date | None = None
    """The asked day that also takes in the small hours of the next."""
    newest_only: bool = False
    subject: str = field(default="", repr=False)
    """The rest of the question, as `subject.py` marks it."""
    error: Problem | None = None

    def asked_days(self) -> tuple[date, ...]:
        return self.days or tuple(self.date_range or ())


_HAS_HAN = regex(f"[{IDEOGRAPHS}]")
_HIDDEN = regex("[\u200b\u200e\u200f\u2060\ufeff]")
_PASSED_OVER = {Kind.TIME_OF_DAY}
_BRACKETS = set("()[]【】「」“”\"'`?？。.!")


def is_chinese(question: str) -> bool:
    """The wake word alone does not make an English question Chinese."""
    words = question.replace("晴天", "") if re.search("[A-Za-z]", question) else question
    return not words.isascii() and _HAS_HAN.search(words) is not None


def interpret(question: str, now: datetime, conventions: Conventions) -> Reading:
    minute = now.astimezone(conventions.zone).replace(second=0, microsecond=0, tzinfo=None)
    return _interpret(question, minute, conventions.date_order)


@lru_cache(maxsize=64)
def _interpret(question: str, now: datetime, order: DateOrder | None) -> Reading:
    try:
        return _read(question, now, order)
    except Refusal as refusal:
        ambiguous = refusal.problem.code is Code.DATE_AMBIGUOUS
        return Reading(ReadingKind.AMBIGUOUS if ambiguous else ReadingKind.INVALID, error=refusal.problem)


def _read(question: str, now: datetime, order: DateOrder | None) -> Reading:
    if len(question) > limits.QUESTION_CHARACTERS:
        message = f"The question is past the cap of {limits.QUESTION_CHARACTERS:,} characters. Shorten it."
        raise Refusal(Code.LIMIT_EXCEEDED, message)
    # Answers and refusals repeat the question's words, so its secrets go first. Nothing can match one.
    masked, today = mask(_HIDDEN.sub("", question)), now.date()
    folded, secret = fold(masked.replace(MASK, " ")), f" {MASK}" * (MASK in masked)
    scanned = scan(folded, order)
    meaningful = [t for t in scanned if t.kind not in _PASSED_OVER and folded[t.start : t.end] not in _BRACKETS]
    dated = with_written_dates(folded, rewrite(NUMBERS, meaningful, now))
    series = Series(folded, rewrite(GRAMMAR, dated, now), today)
    spans = series.spans()
    said, kinds = {token.kind for token in scanned}, {token.kind for token in series.tokens}
    subject = subject_of(folded, [*series.tokens, *(t for t in scanned if t.kind in _PASSED_OVER)]) + secret
    if spans:
        newest = Kind.LATEST in kinds or (series.open_at_the_start and not names_a_topic(subject))
        night = today - ONE_DAY if Kind.NIGHT in said else None
        return reading_of(spans, today, subject, night=night, relative=Kind.DAY in said, newest=newest)
    if Kind.AHEAD in kinds:
        return Reading(ReadingKind.FUTURE, Interpretation.FUTURE, subject=subject)
    if kinds & {Kind.LATEST, Kind.RESUME}:
        return Reading(ReadingKind.LATEST, Interpretation.LATEST, subject=subject)
    plainly_now = any(token.kind is Kind.NOW and not token.doubtful for token in scanned)
    if plainly_now or (Kind.TIME_OF_DAY in said and not names_a_topic(subject)):  # 下午做了什么
        return reading_of([one_day(today)], today, subject, relative=True)
    if Kind.NOW in said and not names_a_topic(subject):  # 现在进度如何
        return Reading(ReadingKind.LATEST, Interpretation.LATEST)
    return Reading(ReadingKind.NONE, Interpretation.TOPIC, subject=subject)


def reading_of(
    spans: list[DateRange],
    today: date,
    subject: str,
    *,
    night: date | None = None,
    relative: bool = False,
    newest: bool = False,
) -> Reading:
    spans = list(dict.fromkeys(spans))
    if sum(map(len, spans)) > limits.RANGE_DAYS:
        raise Refusal(
            Code.LIMIT_EXCEEDED, f"The range is past the cap of {limits.RANGE_DAYS:,} days. Ask for a shorter one."
        )
    whole = DateRange(min(span.start for span in spans), max(span.end for span in spans))
    if whole.start.year < 1900 or whole.end.year > 2199:
        raise Refusal(Code.DATE_INVALID, "Dates run from the year 1900 to 2199. Check the year.")
    days = tuple(dict.fromkeys(day for span in spans for day in span)) if len(spans) > 1 else None
    if whole.start > today:
        return Reading(ReadingKind.FUTURE, Interpretation.FUTURE, whole, days, None, newest, subject)
    if days:
        label = Interpretation.DAYS
    elif len(whole) > 1:
        label = Interpretation.RANGE
    elif night:
        label = Interpretation.LAST_NIGHT
    else:
        named = {today: Interpretation.TODAY, today - ONE_DAY: Interpretation.YESTERDAY} if relative else {}
        label = named.get(whole.start, Interpretation.DATE)
    return Reading(ReadingKind.DATES, label, whole, days, night, newest, subject)
