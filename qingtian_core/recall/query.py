"""The query use case: from a reading of the question, and a survey of the stores, to the answer."""

from collections.abc import Sequence
from datetime import date, datetime

from attrs import evolve

from qingtian_core import limits
from qingtian_core.answers import Answer, Day, Related
from qingtian_core.arguments import Query
from qingtian_core.days import ONE_DAY, Conventions, DateRange
from qingtian_core.outcomes import Coverage, Gap, Status, judge, problem_of
from qingtian_core.problems import Code, Refusal
from qingtian_core.questions.reading import Reading, ReadingKind, interpret, is_chinese, reading_of
from qingtian_core.recall.budget import Budget, Passages, Quotes, quote
from qingtian_core.recall.fallback import day_status, look_back
from qingtian_core.recall.hits import Finder, Hit
from qingtian_core.recall.summary import Findings, Wording, summarise
from qingtian_core.recall.topic import mentions
from qingtian_core.stores.survey import Blindness, Survey

_EARLIEST = date(1900, 1, 1)
_ASK_BY_DATE = "Ask about a day or a range: 昨晚, 上次, 2026-09-14, last night, last week."


def read_query(query: Query, now: datetime, conventions: Conventions) -> Reading:
    """Raises `Refusal` unless the query names days, or asks for the latest."""
    reading = interpret(query.query, now, conventions)
    if query.date_from or query.date_to:
        today = now.astimezone(conventions.zone).date()
        start, end = query.date_from, query.date_to
        if start is None or (end and end < start):
            raise Refusal(Code.INVALID_ARGUMENT, "date_to needs a date_from that is not later. For one day, give both.")
        span = DateRange(start, end or max(start, today))
        night = reading.night if span == reading.date_range else None
        return reading_of([span], today, reading.terms, night=night, newest=reading.newest_only)
    if reading.error:
        raise Refusal.of(reading.error)
    if reading.kind is ReadingKind.NONE:
        raise Refusal(Code.DATE_REQUIRED, f"The question names no date, and topics cannot be searched. {_ASK_BY_DATE}")
    return reading


def recall(query: Query, reading: Reading, today: date, conventions: Conventions, survey: Survey) -> Answer:
    finder, passages = Finder(survey, query.scope), Passages(survey)
    asked, span, blindness, gaps = _asked(reading, today, finder)
    asked_set = set(asked)
    by_day = {
        day: finder.on(day, with_small_hours=day == reading.night and day + ONE_DAY not in asked_set) for day in asked
    }
    days_found = [day for day in asked if by_day[day]]
    hits = [
        hit for day in ([max(days_found)] if days_found and reading.newest_only else days_found) for hit in by_day[day]
    ]
    outcome = judge(len(hits), Coverage(survey.stores_read, gaps))

    topic = mentions(hits, passages, reading.terms, query.also)
    if reading.kind is ReadingKind.LATEST and topic.missing and not gaps:
        raise Refusal(
            Code.DATE_REQUIRED,
            f"The latest record does not mention {', '.join(topic.missing[:5])}, and older ones cannot be "
            f"searched by topic. {_ASK_BY_DATE}",
        )
    budget = Budget(query.max_items, query.max_chars)
    quotes = quote(hits, passages, budget, topic.ranked)

    back = None
    if not hits and reading.date_range and query.fallback_days and survey.shelves:
        back = look_back(finder, min(reading.date_range.start - ONE_DAY, today), query.fallback_days, gaps)
        gaps = tuple(dict.fromkeys(gaps + back.coverage.gaps))
    around = [*asked, *blindness.by_day] if reading.date_range is None else asked
    unscoped = finder.of_undecided_scope(asked or _latest_of_any_scope(survey, today))
    loose = finder.loosely_dated(around) if around else []
    related = _quote_related(loose + unscoped, passages, budget, shared=bool(back and back.hits))
    earlier = quote(back.hits, passages, budget) if back else Quotes()

    days = _days(asked, set(days_found), blindness, quotes)
    skipped, skipped_total = _skipped(survey, gaps)
    parts = quotes, earlier, related
    answer = Answer(
        status=outcome.status,
        summary="",
        interpreted_as=reading.interpreted_as,
        timezone=conventions.zone_name,
        date_range=span,
        stores_read=survey.stores_read,
        dates_read=tuple(day.date for day in days if day.status in (Status.FOUND, Status.NO_MATCH)),
        days=days,
        sources=quotes.sources,
        items=quotes.items,
        items_returned=len(quotes.items),
        project_state=quotes.project_state,
        truncated=any(part.truncated for part in parts),
        omitted=tuple(dict.fromkeys(name for part in parts for name in part.omitted))[: limits.OMITTED_LISTED],
        fallback=back.fallback(earlier) if back else None,
        related=Related(related.sources, related.items) if related.items else None,
        missing_terms=topic.missing if outcome.status in (Status.FOUND, Status.NO_MATCH) else (),
        gaps=gaps[: limits.GAPS_LISTED],
        gaps_total=len(gaps),
        skipped=skipped,
        skipped_total=skipped_total,
        error=problem_of(outcome),
    )
    records = len({(hit.shelf, hit.path) for hit in hits})
    findings = Findings(reading, records, days_found, query.scope, bool(unscoped))
    return evolve(answer, summary=summarise(answer, findings, Wording(is_chinese(query.query))))


def _asked(
    reading: Reading, today: date, finder: Finder
) -> tuple[Sequence[date], DateRange | None, Blindness, tuple[Gap, ...]]:
    """The asked days, their range, and the gaps that could change the answer."""
    if reading.date_range:
        asked = reading.asked_days()
        blindness = finder.survey.blindness(reading.date_range, reading.night)
        return asked, reading.date_range, blindness, blindness.over(asked)
    latest = finder.latest_day(today)
    blindness = finder.survey.blindness(DateRange(latest or _EARLIEST, today))
    gaps = blindness.over(blindness.by_day)
    return ([latest], DateRange(latest, latest), blindness, gaps) if latest else ([], None, blindness, gaps)


def _latest_of_any_scope(survey: Survey, today: date) -> list[date]:
    latest = Finder(survey, None).latest_day(today)
    return [latest] if latest else []


def _quote_related(hits: list[Hit], passages: Passages, budget: Budget, *, shared: bool) -> Quotes:
    """Related notes take what is left, or a third of it if a fallback is to be quoted too."""
    held_back = Budget(budget.items - budget.items // 3, budget.characters * 2 // 3 + 1) if shared else Budget(0, 0)
    budget.items -= held_back.items
    budget.characters -= held_back.characters
    quotes = quote(hits, passages, budget)
    budget.items += held_back.items
    budget.characters += held_back.characters
    return quotes


def _days(asked: Sequence[date], found: set[date], blindness: Blindness, quotes: Quotes) -> tuple[Day, ...]:
    if len(asked) > limits.DAYS_LISTED:
        failed = [day for day in asked if blindness.on(day)][-limits.FAILED_DAYS_LISTED :]
        listed = {*failed, *(item.date for item in quotes.items)}
        asked = [day for day in asked if day in listed]
    return tuple(Day(day, day_status(day in found, blindness.on(day))) for day in asked)


def _skipped(survey: Survey, gaps: tuple[Gap, ...]) -> tuple[tuple[Gap, ...], int]:
    """A skipped file that became a gap is reported once, as the gap."""
    became_gaps = {(gap.store, gap.path) for gap in gaps}
    first = [gap for shelf in survey.shelves for gap in shelf.catalogue.first_skipped]
    total = sum(shelf.catalogue.skipped_apart_from(set(gaps)) for shelf in survey.shelves)
    return tuple(gap for gap in first if (gap.store, gap.path) not in became_gaps)[: limits.GAPS_LISTED], total
