"""Which days have records, which are proved to have none, and which could not be read."""

from collections.abc import Sequence
from datetime import date

from qingtian_core import limits
from qingtian_core.answers import Day
from qingtian_core.days import DateRange
from qingtian_core.explore.results import Calendar
from qingtian_core.outcomes import Coverage, judge, problem_of
from qingtian_core.ports import Pace
from qingtian_core.problems import Code, Refusal
from qingtian_core.recall.fallback import day_status
from qingtian_core.recall.hits import Finder
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.survey import Survey


def calendar(shelves: Sequence[Shelf], pace: Pace, date_from: date, date_to: date) -> Calendar:
    """Each day has the status that a question about it would have."""
    span = DateRange(date_from, date_to)
    if not 0 <= (date_to - date_from).days < limits.FALLBACK_DAYS.cap:
        raise Refusal(Code.INVALID_ARGUMENT, f"Ask for 1 to {limits.FALLBACK_DAYS.cap} days.")

    def answer(everything: Survey) -> Calendar:
        survey = everything.apart()[0]
        finder, blindness = Finder(survey, None), survey.blindness(span)
        found, gaps = {day for day in span if finder.on(day)}, blindness.over(span)
        outcome = judge(len(found), Coverage(survey.stores_read, gaps))
        return Calendar(
            status=outcome.status,
            stores_read=survey.stores_read,
            days=tuple(Day(day, day_status(day in found, blindness.on(day))) for day in span),
            gaps=gaps[: limits.GAPS_LISTED],
            error=problem_of(outcome),
        )

    return Survey.run(shelves, pace, answer)
