"""Looks back from the asked days for the nearest day that has a record."""

from datetime import date

from attrs import frozen

from qingtian_core.answers import Day, Fallback
from qingtian_core.days import ONE_DAY, DateRange
from qingtian_core.outcomes import Coverage, Gap, Status, judge
from qingtian_core.recall.hits import Finder, Hit
from qingtian_core.recall.passages import Quotes


@frozen
class LookBack:
    days: tuple[Day, ...]
    """From the first day looked at to the hit, or to the end of the window."""
    hits: list[Hit]
    coverage: Coverage
    behind_a_gap: bool

    def fallback(self, quotes: Quotes) -> Fallback:
        status = judge(len(self.hits), self.coverage).status
        if self.hits and self.behind_a_gap:
            status = Status.PARTIAL
        return Fallback(status, self.days, quotes.sources, quotes.items, quotes.project_state)


def look_back(finder: Finder, start: date, window: int, asked_gaps: tuple[Gap, ...]) -> LookBack:
    earliest = start - (window - 1) * ONE_DAY
    nearest = finder.latest_day(start)
    found = nearest if nearest and nearest >= earliest else None
    passed = DateRange(found or earliest, start)
    blindness = finder.survey.blindness(passed)
    dates = list(passed)[::-1]
    days = tuple(Day(day, day_status(day == found, blindness.on(day))) for day in dates)
    coverage = Coverage(finder.survey.stores_read, blindness.over(dates))
    return LookBack(days, finder.on(found) if found else [], coverage, bool(asked_gaps))


def day_status(has_record: bool, has_gap: bool) -> Status:
    if has_gap:
        return Status.PARTIAL if has_record else Status.FAILED
    return Status.FOUND if has_record else Status.NO_MATCH
