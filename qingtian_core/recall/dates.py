"""The answer to a question that names days, or asks for the latest. The days decide; a topic only ranks."""

from collections.abc import Callable, Sequence
from datetime import date

from attrs import evolve

from qingtian_core import limits
from qingtian_core.answers import Day
from qingtian_core.arguments import Query
from qingtian_core.days import ONE_DAY, DateRange, one_day, ranges_of
from qingtian_core.outcomes import Coverage, Gap, judge
from qingtian_core.questions.reading import Reading, ReadingKind
from qingtian_core.recall.beside import beside_days
from qingtian_core.recall.budget import Passages, quote
from qingtian_core.recall.fallback import day_status, look_back
from qingtian_core.recall.findings import Findings
from qingtian_core.recall.hits import Finder, Hit
from qingtian_core.recall.passages import Budget, Quotes
from qingtian_core.recall.topic import quote_weak, ranking_of, recall_topic
from qingtian_core.search.quoting import id_of, quote_matches
from qingtian_core.search.ranking import Match, Ranking
from qingtian_core.search.topics import Topic
from qingtian_core.stores.survey import Blindness, Survey

_EARLIEST = date(1900, 1, 1)
_NEAR, _NEAR_GAIN = 7 * ONE_DAY, 2
_AS_GOOD = 0.85
"""A match counts as a mention of the whole topic if it covers this much of what the best one does."""


def recall_days(reading: Reading, topic: Topic | None, query: Query, today: date, survey: Survey) -> Findings:
    # Until the search index is whole, a topic is left aside: the days' records do not depend on it.
    records = survey.apart()[0]
    unindexed = records.searchable() if topic else ()
    if topic and reading.kind is ReadingKind.LATEST:
        return _newest_mention(topic, unindexed, query, today, survey)
    asked = asked_days(reading, today, Finder(records, query.scope))
    return _of_days(*asked, reading, None if unindexed else topic, query, today, survey)


def asked_days(reading: Reading, today: date, finder: Finder) -> tuple[Sequence[date], Blindness, tuple[Gap, ...]]:
    """The asked days, and the gaps that could change the answer."""
    if reading.date_range:
        asked = reading.asked_days()
        blindness = finder.survey.blindness(reading.date_range, reading.night)
        return asked, blindness, blindness.over(asked)
    latest = finder.latest_day(today)
    return [latest] if latest else [], *_since(latest, today, finder.survey)


def _since(day: date | None, today: date, survey: Survey) -> tuple[Blindness, tuple[Gap, ...]]:
    blindness = survey.blindness(DateRange(day or _EARLIEST, today))
    return blindness, blindness.over(blindness.by_day)


def _newest_mention(topic: Topic, unindexed: tuple[Gap, ...], query: Query, today: date, survey: Survey) -> Findings:
    """上次回滚. If no dated record mentions it, this is a question about the topic."""
    records = survey.apart()[0]
    strong = ranking_of(topic, query, records, (DateRange(_EARLIEST, today),)).strong
    enough = _AS_GOOD * min(1, max((match.coverage for match in strong), default=0))
    day = max((match.chunk.day for match in strong if match.chunk.day and match.coverage >= enough), default=None)
    if day is None or unindexed:
        return recall_topic(topic, query, survey)
    blindness, gaps = _since(day, today, records)
    gaps = tuple(dict.fromkeys(gaps + records.unread()))
    reading = Reading(ReadingKind.LATEST, date_range=one_day(day))
    return evolve(_of_days([day], blindness, gaps, reading, topic, query, today, survey), newest_mention=True)


def _of_days(
    asked: Sequence[date],
    blindness: Blindness,
    gaps: tuple[Gap, ...],
    reading: Reading,
    topic: Topic | None,
    query: Query,
    today: date,
    everything: Survey,
) -> Findings:
    survey, agents = everything.apart()
    finder, passages = Finder(survey, query.scope), Passages(everything)
    by_day = finder.by_day(asked, reading.night)
    days_found = [day for day in asked if by_day[day]]
    quoted_days = [max(days_found)] if days_found and reading.newest_only else days_found
    hits = [hit for day in quoted_days for hit in by_day[day]]
    outcome = judge(len(hits), Coverage(survey.stores_read, gaps))

    inside = outside = Ranking()
    if topic:
        small_hours = {hit.dated for hit in hits if hit.dated}
        inside = ranking_of(topic, query, survey, ranges_of({*(quoted_days or asked), *small_hours}))
        outside = ranking_of(topic, query, survey)
    told = set(quoted_days or asked)
    beside = beside_days(asked, reading, topic, query, today, everything)
    elsewhere, faintly = (_away_from(told, matches) for matches in (outside.strong, outside.weak))
    budget = Budget(query.max_items, query.max_chars)
    ranked = (*inside.strong, *inside.weak)
    for_elsewhere = Budget(budget.items // 3, budget.characters // 3) if elsewhere else Budget(0, 0)
    quotes = _keeping(budget, for_elsewhere, lambda: quote(hits, passages, budget, ranked, inside))

    back = None
    if not hits and reading.date_range and query.fallback_days and survey.shelves:
        back = look_back(finder, min(reading.date_range.start - ONE_DAY, today), query.fallback_days, gaps)
        gaps = tuple(dict.fromkeys(gaps + back.coverage.gaps))
    around = [*asked, *blindness.by_day] if reading.date_range is None else asked
    unscoped = finder.of_undecided_scope(asked or _latest_of_any_scope(survey, today))
    loose: list[Hit] = finder.loosely_dated(around) if around else []
    quoted = {item.id for item in quotes.items}

    def quote_related() -> Quotes:
        agents_own = beside.quote(passages, everything, budget)
        on_topic = quote_matches([match for match in elsewhere if id_of(match) not in quoted], outside, survey, budget)
        undated = quote(loose + unscoped, passages, budget)
        weak = [match for match in faintly if id_of(match) not in quoted]
        return agents_own + on_topic + undated + quote_weak(weak, outside, query, survey, budget)

    for_fallback = Budget(budget.items - budget.items // (2 if elsewhere else 3), budget.characters // 2 + 1)
    related = _keeping(budget, for_fallback if back and back.hits else Budget(0, 0), quote_related)
    on_other_days = any(item.date not in told for item in related.items) and bool(topic)
    earlier = quote(back.hits, passages, budget) if back else Quotes()
    return Findings(
        outcome,
        gaps,
        quotes,
        related,
        "unscoped" if unscoped else "related" if loose or beside.loose else "elsewhere" if on_other_days else "",
        inside.missing if not blindness.over(asked) else (),
        reading.date_range or (one_day(asked[0]) if asked else None),
        _days(asked, set(days_found), blindness, quotes),
        days_found,
        len({(hit.shelf, hit.path) for hit in hits}),
        back.fallback(earlier) if back else None,
        earlier,
        decided_by=survey.stores_read,
        agents_holding=beside.holders,
        agents_gaps=beside.gaps(agents),
    )


def _away_from(days: set[date], matches: Sequence[Match]) -> list[Match]:
    """Those of other days. Something is often written down a few days after it happened, so near ones gain."""
    if not (days and matches):
        return list(matches)
    first, last = min(days) - _NEAR, max(days) + _NEAR
    others = (match for match in matches if match.chunk.day not in days)
    near = (
        m._replace(score=m.score * _NEAR_GAIN) if m.chunk.day and first <= m.chunk.day <= last else m for m in others
    )
    return sorted(near, key=lambda match: -match.score)


def _latest_of_any_scope(survey: Survey, today: date) -> list[date]:
    latest = Finder(survey, None).latest_day(today)
    return [latest] if latest else []


def _keeping(budget: Budget, kept: Budget, spend: Callable[[], Quotes]) -> Quotes:
    """Holds `kept` back meanwhile, for what is quoted after."""
    items, characters = kept.items, kept.characters
    budget.items, budget.characters = budget.items - items, budget.characters - characters
    quotes = spend()
    budget.items, budget.characters = budget.items + items, budget.characters + characters
    return quotes


def _days(asked: Sequence[date], found: set[date], blindness: Blindness, quotes: Quotes) -> tuple[Day, ...]:
    if len(asked) > limits.DAYS_LISTED:
        failed = [day for day in asked if blindness.on(day)][-limits.FAILED_DAYS_LISTED :]
        listed = {*failed, *(item.date for item in quotes.items)}
        asked = [day for day in asked if day in listed]
    return tuple(Day(day, day_status(day in found, blindness.on(day))) for day in asked)
