"""What a question about days finds that cannot decide it: agents' stores beside the records, and assistants' words."""

from collections.abc import Sequence
from datetime import date

from attrs import frozen

from qingtian_core.arguments import Query
from qingtian_core.days import ranges_of
from qingtian_core.outcomes import Gap
from qingtian_core.questions.reading import Reading
from qingtian_core.recall.budget import Passages, quote
from qingtian_core.recall.hits import Finder, Hit
from qingtian_core.recall.passages import Budget, Quotes
from qingtian_core.recall.topic import ranking_of
from qingtian_core.search.quoting import quote_matches
from qingtian_core.search.ranking import Ranking
from qingtian_core.search.topics import Topic
from qingtian_core.stores.survey import Survey

_UNRANKED = Ranking()


@frozen
class Beside:
    days: Sequence[date] = ()
    night: date | None = None
    held: Sequence[Hit] = ()
    said: Sequence[Hit] = ()
    loose: Sequence[Hit] = ()
    """Undated, but changed on one of the days; or of a scope that may be the one asked."""
    on_topic: Ranking = _UNRANKED
    said_on_topic: Ranking = _UNRANKED
    elsewhere: Ranking = _UNRANKED

    @property
    def holders(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(hit.shelf.store.name for hit in self.held))

    def gaps(self, agents: Survey) -> tuple[Gap, ...]:
        return agents.gaps_on(self.days, self.night)

    def quote(self, passages: Passages, survey: Survey, budget: Budget) -> Quotes:
        if not (self.held or self.said or self.loose or self.elsewhere.strong):
            return Quotes()
        matches = (*self.on_topic.strong, *self.said_on_topic.strong)
        hits = sorted((*self.held, *self.said), key=lambda hit: (hit.hearsay, not hit.is_curated))
        quotes = quote(hits, passages, budget, matches, self.on_topic if self.on_topic.strong else self.said_on_topic)
        other_days = [match for match in self.elsewhere.strong if match.chunk.day not in self.days]
        return quotes + quote_matches(other_days, self.elsewhere, survey, budget) + quote(self.loose, passages, budget)


def beside_days(
    asked: Sequence[date], reading: Reading, topic: Topic | None, query: Query, today: date, survey: Survey
) -> Beside:
    if not survey.reads_agents:
        return Beside()
    agents = survey.apart()[1]
    finder, days = Finder(agents, query.scope), list(asked)
    if reading.date_range is None:  # Work may have gone on after the latest record.
        latest = finder.latest_day(today) or Finder(survey, query.scope, hearsay=True).latest_day(today)
        days = [max(filter(None, (*asked, latest)), default=today)]
    held, said = (
        [hit for hits in each.by_day(days, reading.night).values() for hit in hits]
        for each in (finder, Finder(survey, query.scope, hearsay=True))
    )
    loose = finder.loosely_dated(days) + finder.of_undecided_scope(days)
    if topic is None or agents.searchable():
        return Beside(days, reading.night, held, said, loose)
    within = ranges_of({*days, *(hit.dated for hit in (*held, *said) if hit.dated)})
    rankings = ranking_of(topic, query, agents, within), ranking_of(topic, query, survey, within, hearsay=True)
    return Beside(days, reading.night, held, said, loose, *rankings, ranking_of(topic, query, agents))
