"""The answer to a question that names a topic and no date."""

from collections.abc import Sequence

from qingtian_core import limits
from qingtian_core.arguments import Query
from qingtian_core.days import DateRange
from qingtian_core.outcomes import Coverage, judge
from qingtian_core.recall.findings import Findings
from qingtian_core.recall.passages import Budget, Quotes
from qingtian_core.scopes import UNDECIDED
from qingtian_core.search.chunks import Within
from qingtian_core.search.quoting import quote_matches
from qingtian_core.search.ranking import Match, Ranking, rank
from qingtian_core.search.topics import Topic
from qingtian_core.stores.survey import Survey

_WEAK_SHARE = 3
"""Weak matches take at most this fraction of the items."""


def ranking_of(
    topic: Topic, query: Query, survey: Survey, days: tuple[DateRange, ...] | None = None, *, hearsay: bool = False
) -> Ranking:
    """Call `survey.searchable` first."""
    shelves = [shelf for shelf in survey.shelves if shelf.store.agent or not hearsay]
    within = Within(days, frozenset([query.scope]) if query.scope else None, hearsay)
    return rank(topic, shelves, within, _breadth(query)) if shelves else Ranking()


def recall_topic(topic: Topic, query: Query, survey: Survey) -> Findings:
    gaps = survey.searchable() + survey.unread()
    ranking, budget = ranking_of(topic, query, survey), Budget(query.max_items, query.max_chars)
    quotes = quote_matches(ranking.strong, ranking, survey, budget)

    unscoped = Quotes()
    if query.scope:
        elsewhere = rank(topic, survey.shelves, Within(scopes=UNDECIDED - {query.scope}), _breadth(query))
        unscoped = quote_matches(elsewhere.strong, elsewhere, survey, budget)
    said = ranking_of(topic, query, survey, hearsay=True)
    hearsay = quote_matches(said.strong, said, survey, budget) if said.strong else Quotes()
    weak = quote_weak(ranking.weak, ranking, query, survey, budget)
    return Findings(
        judge(len(ranking.strong), Coverage(survey.stores_read, gaps)),
        gaps,
        quotes,
        related=unscoped + hearsay + weak,
        related_because="unscoped" if unscoped.items else "weak" if weak.items else "",
        missing=() if gaps else ranking.missing,
        by_topic=True,
    )


def quote_weak(matches: Sequence[Match], ranking: Ranking, query: Query, survey: Survey, budget: Budget) -> Quotes:
    """The best of each chunk that has no strong match. One that is left out is no loss, so none is `omitted`."""
    best, taken = dict[int, Match](), {match.chunk.order for match in ranking.strong}
    for match in matches:
        if match.chunk.order not in taken:
            best.setdefault(match.chunk.order, match)
    if not best or budget.items <= 0:
        return Quotes()
    quotes = quote_matches(list(best.values())[: -(-query.max_items // _WEAK_SHARE)], ranking, survey, budget)
    return Quotes(quotes.items, quotes.sources)


def _breadth(query: Query) -> int:
    return query.max_items + limits.SPARE_CANDIDATES
