"""Joins times into lists and ranges, in which a short date takes what it lacks from its neighbour."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial

from attrs import evolve, frozen

from qingtian_core import limits
from qingtian_core.days import ONE_DAY, DateRange, Unit
from qingtian_core.language.words import Kind
from qingtian_core.problems import Code, Refusal
from qingtian_core.questions.dated import JOINERS, ambiguous, at, impossible
from qingtian_core.questions.times import Doubt, Time, fixed
from qingtian_core.questions.tokens import Token

_EXAMPLES = "Ask with a date such as 2026-09-14, 9月14日, 昨晚, last week or 2026-09-12 to 2026-09-14."
_NEVER_READ = {Kind.UNREAD, Kind.OCCASION, Kind.OFFSET, Kind.NTH}
_INSIDE_A_RUN = {*JOINERS, Kind.OF, Kind.IN}
_LEADS_A_TIME = {Kind.IN, Kind.SINCE, Kind.BETWEEN}
_UNREAD_BEFORE = {Kind.LEADS, Kind.PART, Kind.NTH, Kind.EDGE, Kind.LENGTH}
_UNREAD_AFTER = {Kind.TRAILS, Kind.PART_AFTER, Kind.NTH, Kind.AROUND}
_BACKWARDS_DAYS = 62
_MONTHS_SEARCHED = 15


@frozen
class _Member:
    token: Token
    time: Time
    ends_range: bool
    listed: bool


class Series:
    """The times in one question. Raises `Refusal` for one that is noticed and cannot be read."""

    def __init__(self, folded: str, tokens: list[Token], today: date) -> None:
        self._text = folded
        self._today = today
        self.tokens = tokens
        self.open_at_the_start = False
        if any(token.time and token.time.doubt for token in tokens):
            self.tokens = self._without_unlikely_times()

    def spans(self) -> list[DateRange]:
        for index, token in enumerate(self.tokens):
            if (token.kind in _NEVER_READ or (token.value and token.kind is Kind.AGO)) and not self._is_a_topic(index):
                raise self._unreadable(token, token)
        runs = list(self._runs())
        spans = [span for run in runs for span in self._spans_of(run)]
        if self.open_at_the_start and len(runs) > 1:  # "The weekend before 10 April"
            raise self._unreadable(self.tokens[runs[0][0]], self.tokens[runs[-1][-1]])
        return spans

    def _is_a_topic(self, index: int) -> bool:
        """春节活动 and "the first day" are."""
        token = self.tokens[index]
        return (
            self._describes_something(index)
            if token.kind is Kind.OCCASION
            else token.kind is Kind.NTH and not token.time
        )

    def _runs(self) -> Iterator[list[int]]:
        """The positions of times that stand together, with nothing but joiners between them."""
        run: list[int] = []
        for index, token in enumerate(self.tokens):
            if token.time and token.kind is Kind.TIME:
                run.append(index)
            elif run and token.kind not in _INSIDE_A_RUN:
                yield run
                run = []
        if run:
            yield run

    def _beside(self, index: int, step: int) -> Token:
        while at(self.tokens, index + step).kind is Kind.OF:
            index += step
        return at(self.tokens, index + step)

    def _said(self, token: Token) -> str:
        return self._text[token.start : token.end]

    def _describes_something(self, index: int) -> bool:
        following = at(self.tokens, index + 1)
        return following.kind is Kind.OTHER and self._said(following).isalnum()

    def _unreadable(self, first: Token, last: Token) -> Refusal:
        said = self._text[first.start : last.end]
        return Refusal(Code.DATE_INVALID, f"The time in “{said}” cannot be read. {_EXAMPLES}")

    def _without_unlikely_times(self) -> list[Token]:
        unlikely = {index for run in self._runs() for index in run if not self._is_likely(index, run)}
        return [_as_a_word(token) if index in unlikely else token for index, token in enumerate(self.tokens)]

    def _is_likely(self, index: int, run: list[int]) -> bool:
        token, before = self.tokens[index], self._beside(index, -1).kind
        assert token.time is not None
        doubt, lead = token.time.doubt, self._beside(run[0], -1).kind
        sure = [other for other, each in enumerate(self.tokens) if each.time and not each.time.doubt]
        no_topic = not any(each.kind is Kind.OTHER and self._said(each)[:1].isalpha() for each in self.tokens)
        if doubt is None:
            return True
        if doubt is Doubt.LED and token.written:  # 3.11 is a version, even in "on 3.11" and "3.11 and yesterday".
            spelt = "".join(self._said(self.tokens[other]) for other in sure if other in run)
            ranged = Kind.TO in (before, self._beside(index, 1).kind) and bool(spelt)
            alone = no_topic and not sure and len(self.tokens) > len(run) and (len(run) == 1 or lead is not Kind.TO)
            return ranged or self._said(token).strip("0123456789") in spelt or alone
        if doubt is Doubt.JOINED:  # "现在上周的记录呢" is about last week.
            joiners = {before, self._beside(index, 1).kind}
            return len(run) > 1 and bool(joiners & {Kind.TO, Kind.UNTIL} or lead is Kind.BETWEEN)
        if self._keeps_company(index, [other for other in sure if other in run]) or (
            len(run) > 1 and (no_topic or lead is Kind.FROM)
        ):
            return True
        clear = not self._describes_something(index)
        if doubt is Doubt.LED:
            return not sure and (
                (lead in _LEADS_A_TIME and clear)
                or (no_topic and (before not in (Kind.FILLER, Kind.RECORD_WORD) or index == 0))
            )
        return not sure and (doubt is Doubt.ALONE or clear or at(self.tokens, index - 1).kind in _LEADS_A_TIME)

    def _keeps_company(self, index: int, sure: list[int]) -> bool:
        """A joiner or a weekday ties it to a sure time. 昨天 2024 预算 has neither."""
        beside = self._beside(index, -1), self._beside(index, 1)
        return bool(sure) and any(
            each.kind in JOINERS or (each.time and each.time.cycle is Unit.WEEK) for each in beside
        )

    def _spans_of(self, run: list[int]) -> list[DateRange]:
        lead, trail = self._beside(run[0], -1), at(self.tokens, run[-1] + 1)
        self._check_surroundings(run, lead, trail)
        members, limit = self._members(run, lead), self._today
        if len(members) > 1 and _is_a_trailing_year(members[-2], members[-1]):  # Sep 12-14, 2025
            limit = members.pop().time.place(limit).end
        spans: list[DateRange] = []
        for member, span in zip(members, self._placed(members, limit), strict=True):
            ongoing = member.time.grain is not Unit.DAY and self._today in span
            span = DateRange(span.start, self._today) if ongoing else span
            if member.ends_range:
                first = spans.pop()
                span = DateRange(min(first.start, span.start), max(first.end, span.end))
                if member.time.cycle and self._today in span:  # 周一到周五, asked on Tuesday.
                    span = DateRange(span.start, self._today)
            spans.append(span)
        trails_off = trail.kind in (Kind.AGO, Kind.PAST) and self._trails(run)
        if trails_off or lead.kind in (Kind.BEFORE, Kind.UNTIL):
            self.open_at_the_start = True
            whole_day = lead.kind is Kind.UNTIL or (trail.kind is Kind.OF and not trails_off)
            end = min(spans[-1].end if whole_day else spans[0].start - ONE_DAY, self._today)
            return [DateRange(end - (limits.RANGE_DAYS - 1) * ONE_DAY, end)]
        if len(members) > 1:
            return spans
        # "After yesterday's deploy" takes in the rest of that day.
        of_something = trail.kind is Kind.OF or self._describes_something(run[0])
        after = (lead.kind is Kind.AFTER and not of_something) or trail.kind is Kind.HENCE
        since = lead.kind in (Kind.SINCE, Kind.AFTER) or trail.kind is Kind.ONWARDS
        if after or since or (trail.kind is Kind.BEGINNING and (lead.kind is Kind.FROM or self._said(trail) == "起")):
            start = spans[0].end + ONE_DAY if after else spans[0].start
            return [DateRange(start, max(self._today, start))]
        return spans

    def _check_surroundings(self, run: list[int], lead: Token, trail: Token) -> None:
        """Reading "last week" out of "except last week" would answer another question."""
        first, last = self.tokens[run[0]], self.tokens[run[-1]]
        if lead.kind in _UNREAD_BEFORE and not (lead.kind is Kind.LENGTH and lead.end == first.start - 1):
            raise self._unreadable(lead, last)
        if trail.kind in _UNREAD_AFTER and self._trails(run):
            raise self._unreadable(first, trail)
        count = self._beside(run[-1], 1)
        if count.kind in (Kind.LENGTH, Kind.NTH) and (count.unit or 0) >= Unit.DAY and not self._said(count).isascii():
            raise self._unreadable(first, count)

    def _trails(self, run: list[int]) -> bool:
        """Whether the next word is about the time. One character before more text starts a word: 昨天前端."""
        said = self._said(at(self.tokens, run[-1] + 1))
        return not (said.isascii() or (len(said) == 1 and at(self.tokens, run[-1] + 2).kind is Kind.OTHER))

    def _members(self, run: list[int], lead: Token) -> list[_Member]:
        members: list[_Member] = []
        for previous, index in zip([run[0], *run], run, strict=False):
            token, between = self.tokens[index], {each.kind for each in self.tokens[previous + 1 : index]}
            assert token.time is not None
            if token.written and len(token.written.readings) > 1:
                raise ambiguous(self._said(token))
            ranged = bool(between & {Kind.TO, Kind.UNTIL}) or (lead.kind is Kind.BETWEEN and len(members) == 1)
            member = _Member(token, token.time, ranged, Kind.AND in between)
            hyphened = any(each.kind is Kind.TO and each.value for each in self.tokens[previous + 1 : index])
            if members and hyphened and (named := self._labelled(members[-1], member)):
                member = evolve(named, ends_range=members.pop().ends_range)
            elif members and not between & (JOINERS - {Kind.COMMA}):
                member = self._merged(members, member, Kind.COMMA in between)
            members.append(member)
        return members

    def _merged(self, members: list[_Member], member: _Member, comma: bool) -> _Member:
        """For a time with no joiner before it. The member before is popped if the two are one."""
        if named := self._labelled(members[-1], member, search=not comma):
            return evolve(named, ends_range=members.pop().ends_range)
        first, second = members[-1].time, member.time
        nested = any(time.grain is not Unit.DAY or time.cycle is Unit.WEEK for time in (first, second))
        alike = (first.grain, first.cycle) == (second.grain, second.cycle)
        if nested and not (comma or alike or _is_a_trailing_year(members[-1], member)):
            raise self._unreadable(members[-1].token, member.token)
        return evolve(member, ends_range=False)

    def _labelled(self, first: _Member, second: _Member, *, search: bool = False) -> _Member | None:
        """A weekday that agrees with the date beside it only labels it. In "Friday the 13th" it picks the month."""
        weekday, named = sorted(
            (first, second), key=lambda each: Unit.WEEK not in (each.time.cycle, *each.time.settles)
        )
        weekly = [Unit.WEEK in (each.time.cycle, *each.time.settles) for each in (weekday, named)]
        if weekly != [True, False] or not weekday.time.grain is named.time.grain is Unit.DAY:
            return None
        day = self._guarded(named, named.time.latest, self._today)
        for tries in range(_MONTHS_SEARCHED if search and named.time.cycle is Unit.MONTH else 1):
            if weekday.time.place(day.start).start.weekday() == day.start.weekday():
                return evolve(named, time=fixed(day, Unit.DAY)) if tries else named
            day = self._guarded(named, named.time.latest, day.start - ONE_DAY)
        return None

    def _placed(self, members: list[_Member], limit: date) -> Iterator[DateRange]:
        previous, settled = None, frozenset[Unit]()
        for index, member in enumerate(members):
            time = member.time
            lender = next((m for m in members[index + 1 :] if time.cycle in m.time.settles), None)
            if time.cycle and previous and member.ends_range:
                previous = self._guarded(member, partial(_range_end, time), previous.start)
            elif time.cycle in settled and previous:
                previous = self._guarded(member, partial(_same_cycle, time), previous.start)
            elif lender:
                anchor = self._guarded(lender, lender.time.latest, limit)
                starts_range = members[index + 1].ends_range
                place = time.latest if starts_range else partial(_same_cycle, time)
                previous = self._guarded(member, place, anchor.end)
            else:
                previous = self._guarded(member, time.latest, limit)
            settled = time.settles | (settled if time.cycle else frozenset())
            yield previous

    def _guarded(self, member: _Member, place: Callable[[date], DateRange], day: date) -> DateRange:
        try:
            return place(day)
        except (ValueError, OverflowError):
            raise impossible(self._said(member.token)) from None


def _as_a_word(token: Token) -> Token:
    return Token(Kind.FILLER if token.time and token.time.doubt is Doubt.JOINED else Kind.OTHER, token.start, token.end)


def _is_a_trailing_year(before: _Member, year: _Member) -> bool:
    return before.time.cycle is Unit.MONTH and year.time.grain is Unit.YEAR and not (year.ends_range or year.listed)


def _range_end(time: Time, start: date) -> DateRange:
    """A day a little earlier in the same year is a range said backwards. A much earlier one crosses the new year."""
    if (
        time.cycle is Unit.YEAR
        and time.grain is Unit.DAY
        and (start - time.latest(start).start).days <= _BACKWARDS_DAYS
    ):
        return time.latest(start)
    return time.earliest(start)


def _same_cycle(time: Time, neighbour: date) -> DateRange:
    """2026-01-02、12-31 are three days apart, and not a year."""
    if time.cycle is Unit.YEAR and time.grain is Unit.DAY:
        near = [
            span
            for span in (time.latest(neighbour), time.earliest(neighbour))
            if abs((span.start - neighbour).days) <= _BACKWARDS_DAYS
        ]
        return near[0] if near else time.place(neighbour)
    return time.place(neighbour)
