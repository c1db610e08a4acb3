"""Joins times into lists and ranges, in which a short date takes what it lacks from its neighbour."""

import re
from collections.abc import Iterator
from datetime import date

from attrs import evolve

from qingtian_core.days import ONE_DAY, DateRange, PartialDate, week_of
from qingtian_core.language.words import Kind, Unit
from qingtian_core.problems import Code, Refusal
from qingtian_core.questions.rules import borrowed, latest_weekday
from qingtian_core.questions.tokens import Token

_PERIODS = {Kind.WEEK, Kind.MONTH, Kind.YEAR}
_TIMES = {Kind.NIGHT, Kind.WRITTEN, Kind.DATE, Kind.WEEKDAY, Kind.SPAN, *_PERIODS}
_JOINERS = {Kind.AND, Kind.TO}
_PLAINLY_A_DATE = re.compile(r"[0-9]{2}-[0-9]{2}|[0-9]+/[0-9]+|0[0-9]\.[0-9]{2}")
_EXAMPLES = "Ask with a date such as 2026-09-14, 9月14日, 昨晚, last week or 2026-09-12 to 2026-09-14."


class Series:
    """The times in one question. Raises `Refusal` for one that is noticed and cannot be read."""

    def __init__(self, folded: str, tokens: list[Token], today: date) -> None:
        self._text = folded
        self._today = today
        self.tokens = self._settle_loose_dates(self._borrow_months(tokens))

    def spans(self) -> list[DateRange]:
        for token in self.tokens:
            if token.kind is Kind.UNREAD:
                raise self._unreadable(token, token)
        return [span for run in _runs(self.tokens) for span in self._spans_of(run)]

    def _at(self, index: int) -> Token:
        return _at(self.tokens, index)

    def _said(self, token: Token) -> str:
        return self._text[token.start : token.end]

    def _unreadable(self, first: Token, last: Token) -> Refusal:
        said = self._text[first.start : last.end]
        return Refusal(Code.DATE_INVALID, f"The time in “{said}” cannot be read. {_EXAMPLES}")

    def _borrow_months(self, tokens: list[Token]) -> list[Token]:
        tokens = list(tokens)
        for index, token in enumerate(tokens):
            if token.kind is not Kind.NUMBER or token.value > 31:
                continue
            marked = _at(tokens, index + 1).kind is Kind.DAY_MARK
            after, beyond = _at(tokens, index + 1 + marked), _at(tokens, index + 2 + marked)
            lender = _at(tokens, index - 2 - (_at(tokens, index - 2).kind is Kind.DAY_MARK))
            ends_here = marked or after.kind in (Kind.AND, Kind.OF, Kind.FILLER)
            in_digits = self._said(token).isdigit() or marked
            if _at(tokens, index - 1).kind in _JOINERS and _can_lend(lender) and ends_here and in_digits:
                year = beyond.value if after.kind is Kind.AND and beyond.value >= 1900 else None
                tokens[index] = borrowed(token, lender, token.value, year)
                if year:  # Sep 12-14, 2025
                    tokens[index + 2 + marked] = evolve(beyond, kind=Kind.FILLER)
            elif after.kind in _JOINERS and _can_lend(beyond) and re.match("[0-9]+ ?[a-z]", self._said(beyond)):
                tokens[index] = borrowed(token, beyond, token.value)  # 12-14 Sep
        lent = {i + 1 for i, token in enumerate(tokens) if token.kind is Kind.WRITTEN}
        return [t for i, t in enumerate(tokens) if not (i in lent and t.kind is Kind.DAY_MARK)]

    def _settle_loose_dates(self, tokens: list[Token]) -> list[Token]:
        """09-13 is a date beside another date, or when it is the only time. 3.11 is a version."""
        tokens = list(tokens)
        has_firm_time = any(token.kind in _TIMES and not _is_loose(token) for token in tokens)
        for run in list(_runs(tokens)):
            firm = [tokens[i] for i in run if not _is_loose(tokens[i])]
            spelt = "".join(self._said(token) for token in firm if token.written)
            for index in run:
                token = tokens[index]
                if token.written is None or token.written.firm:
                    continue
                said = self._said(token)
                plain = _PLAINLY_A_DATE.fullmatch(said) and token.written.readings
                if said.strip("0123456789") not in spelt and not (plain and (firm or not has_firm_time)):
                    tokens[index] = evolve(token, kind=Kind.OTHER)
        return tokens

    def _spans_of(self, run: list[int]) -> Iterator[DateRange]:
        self._check_surroundings(run)
        lead, trail = self._at(run[0] - 1), self._at(run[-1] + 1)
        spans: list[DateRange] = []
        for position, index in enumerate(run):
            joiner = self._at(index - 1).kind if position else None
            ends_range = joiner is Kind.TO or (lead.kind is Kind.BETWEEN and position == 1)
            previous = self._at(run[position - 1]) if position else None
            span = self._resolve(index, run, previous, spans[-1].end if spans else None, ends_range)
            if span is None:
                continue
            if ends_range and spans:
                first = spans.pop()
                span = DateRange(min(first.start, span.start), max(first.end, span.end))
            spans.append(span)
        since = lead.kind is Kind.SINCE or (lead.kind, trail.kind) == (Kind.FROM, Kind.BEGINNING)
        if len(run) == 1 and (since or trail.kind is Kind.ONWARDS):
            spans = [DateRange(spans[0].start, max(self._today, spans[0].start))]
        yield from spans

    def _check_surroundings(self, run: list[int]) -> None:
        """Reading "last week" out of "the end of last week" would answer another question."""
        first, last = self._at(run[0]), self._at(run[-1])
        before = self._at(run[0] - 1 - (self._at(run[0] - 1).kind is Kind.OF))
        after, beyond = self._at(run[-1] + 1), self._at(run[-1] + 2)
        if before.kind is Kind.LEADS or (before.kind is Kind.UNIT and before.value != Unit.DAY):
            raise self._unreadable(before, last)
        if after.kind is Kind.TO and beyond.kind is Kind.MONTH_NAME:
            raise self._unreadable(first, beyond)
        # One character before more text starts a word: 昨天前端, 上周初步.
        starts_a_word = after.end - after.start == 1 and beyond.kind is Kind.OTHER
        if after.kind in (Kind.TRAILS, Kind.AGO, Kind.PAST) and not starts_a_word:
            raise self._unreadable(first, after)
        for index in run:
            period = self._at(index)
            inner = self._at(index + 1 + (self._at(index + 1).kind is Kind.OF))
            nested = period.kind in _PERIODS or inner.kind in _PERIODS
            if inner.kind in _TIMES and nested:  # 去年今天
                raise self._unreadable(period, inner)

    def _resolve(
        self, index: int, run: list[int], previous: Token | None, after: date | None, ends_range: bool
    ) -> DateRange | None:
        token = self._at(index)
        if token.span:
            ongoing = token.kind in _PERIODS and self._today in token.span
            return DateRange(token.span.start, self._today) if ongoing else token.span
        if token.kind is Kind.NIGHT:
            day = self._today - ONE_DAY
        elif token.written:
            day = self._written_day(token, run, after, ends_range)
        elif after and ends_range:
            day = latest_weekday(after + 6 * ONE_DAY, token.value)
        elif after and previous and previous.kind is Kind.DATE and previous.value:
            day = week_of(after).start + token.value * ONE_DAY  # 上周一和周三
        elif self._labels_a_date(token, run):
            return None
        else:
            day = latest_weekday(self._today, token.value)
        return DateRange(day, day)

    def _labels_a_date(self, weekday: Token, run: list[int]) -> bool:
        """As in "Monday, 14 September"."""
        others = [self._at(index) for index in run if self._at(index).written]
        return any(self._written_day(other, run, None, False).weekday() == weekday.value for other in others)

    def _written_day(self, token: Token, run: list[int], after: date | None, ends_range: bool) -> date:
        assert token.written is not None
        readings, said = token.written.readings, self._said(token)
        if len(readings) == 2 and after and not token.written.has_year:
            readings = readings[1:] if re.search("[0-9]{4}/", self._text) else readings
        if len(readings) == 2:
            raise Refusal(
                Code.DATE_AMBIGUOUS,
                f"“{said}” could be day-first or month-first. Write it as YYYY-MM-DD, "
                'or set date_order = "dmy" or "mdy" in config.toml.',
            )
        day = self._with_year(readings[0], run, after, ends_range) if readings else None
        if day is None:
            raise Refusal(Code.DATE_INVALID, f"There is no such date as “{said}”. Check the month and the day.")
        return day

    def _with_year(self, day: PartialDate, run: list[int], after: date | None, ends_range: bool) -> date | None:
        if after and ends_range:
            same_year = day.in_year(after.year)
            # A little earlier is a range said backwards; much earlier crosses the new year.
            crosses = same_year is not None and (after - same_year).days > 62
            return day.in_year(after.year + crosses)
        stated = [t.written.readings[0] for i in run if (t := self._at(i)).written and t.written.has_year]
        anchor = stated[0].in_year(0) if stated else None
        if anchor is None:
            return day.latest_until(self._today)
        starts_range = after is None and self._at(run[0] + 1).kind is Kind.TO
        return day.latest_until(anchor) if starts_range else day.nearest_to(after or anchor)


def _at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else Token(Kind.FILLER, 0, 0)


def _is_loose(token: Token) -> bool:
    return token.written is not None and not token.written.firm


def _can_lend(token: Token) -> bool:
    return token.written is not None and token.written.firm and len(token.written.readings) == 1


def _runs(tokens: list[Token]) -> Iterator[list[int]]:
    """The positions of times that stand together, with nothing but joiners between them."""
    run: list[int] = []
    for index, token in enumerate(tokens):
        if token.kind in _TIMES:
            run.append(index)
        elif token.kind not in _JOINERS and run:
            yield run
            run = []
    if run:
        yield run
