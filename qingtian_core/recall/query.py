"""The query use case: from a reading of the question, and a survey of the stores, to the answer."""

from datetime import date, datetime

from attrs import evolve

from qingtian_core import limits
from qingtian_core.answers import Answer, Related
from qingtian_core.arguments import Query
from qingtian_core.days import Conventions, DateRange
from qingtian_core.language.wording import Wording
from qingtian_core.outcomes import Gap, Status, problem_of
from qingtian_core.problems import Code, Refusal
from qingtian_core.questions.reading import Reading, ReadingKind, interpret, is_chinese, reading_of
from qingtian_core.questions.subject import names_a_topic
from qingtian_core.recall.dates import recall_days
from qingtian_core.recall.summary import summarise
from qingtian_core.recall.topic import recall_topic
from qingtian_core.search.tokens import Tokeniser
from qingtian_core.search.topics import Topic, topic_of
from qingtian_core.stores.survey import Survey


def read_query(query: Query, now: datetime, conventions: Conventions) -> Reading:
    """Raises `Refusal` for a time that cannot be read."""
    reading = interpret(query.query, now, conventions)
    if query.date_from or query.date_to:
        today = now.astimezone(conventions.zone).date()
        start, end = query.date_from, query.date_to
        if start is None or (end and end < start):
            raise Refusal(Code.INVALID_ARGUMENT, "date_to needs a date_from that is not later. For one day, give both.")
        span = DateRange(start, end or max(start, today))
        night = reading.night if span == reading.date_range else None
        return reading_of([span], today, reading.subject, night=night, newest=reading.newest_only)
    if reading.error:
        raise Refusal.of(reading.error)
    return reading


def topic_in(query: Query, reading: Reading, tokeniser: Tokeniser) -> Topic | None:
    """Raises `Refusal` if the question names neither a time nor a topic."""
    needed = reading.kind is ReadingKind.NONE
    topic = (
        topic_of(reading.subject, query.also, tokeniser)
        if needed or query.also or names_a_topic(reading.subject)
        else None
    )
    if needed and not (topic and topic.needs):
        message = "The question names no time and no topic. Ask about 昨晚, 上次, last week, or words from a record."
        raise Refusal(Code.NOTHING_ASKED, message)
    return topic if topic and topic.needs else None


def recall(
    query: Query, reading: Reading, topic: Topic | None, today: date, conventions: Conventions, survey: Survey
) -> Answer:
    by_topic = topic and reading.kind is ReadingKind.NONE
    found = (
        recall_topic(topic, query, survey) if topic and by_topic else recall_days(reading, topic, query, today, survey)
    )
    quotes, related = found.quotes, found.related
    parts = quotes, found.earlier, related
    quoted = {item.id for part in parts for item in part.items if not item.cut}
    omitted = dict.fromkeys(name for part in parts for name in part.omitted if name not in quoted)
    skipped, skipped_total = _skipped(survey, found.gaps + found.agents_gaps)
    answer = Answer(
        status=found.outcome.status,
        summary="",
        interpreted_as=reading.interpreted_as,
        timezone=conventions.zone_name,
        date_range=found.span,
        stores_read=survey.stores_read,
        dates_read=tuple(day.date for day in found.days if day.status in (Status.FOUND, Status.NO_MATCH)),
        days=found.days,
        sources=quotes.sources,
        items=quotes.items,
        items_returned=len(quotes.items),
        project_state=quotes.project_state,
        truncated=bool(omitted) or any(item.cut for part in parts for item in part.items),
        omitted=tuple(omitted)[: limits.OMITTED_LISTED],
        fallback=found.fallback,
        related=Related(related.sources, related.items) if related.items else None,
        missing_terms=found.missing,
        gaps=found.gaps[: limits.GAPS_LISTED],
        gaps_total=len(found.gaps),
        skipped=(*found.agents_gaps, *skipped)[: limits.GAPS_LISTED],
        skipped_total=skipped_total + len(found.agents_gaps),
        error=problem_of(found.outcome),
    )
    return evolve(answer, summary=summarise(answer, found, reading, query.scope, Wording(is_chinese(query.query))))


def _skipped(survey: Survey, gaps: tuple[Gap, ...]) -> tuple[tuple[Gap, ...], int]:
    """A skipped file that became a gap is reported once, as the gap."""
    became_gaps = {(gap.store, gap.path) for gap in gaps}
    first = [gap for shelf in survey.shelves for gap in shelf.catalogue.first_skipped]
    total = sum(shelf.catalogue.skipped_apart_from(set(gaps)) for shelf in survey.shelves)
    return tuple(gap for gap in first if (gap.store, gap.path) not in became_gaps)[: limits.GAPS_LISTED], total
