"""The use cases behind the transport port, for one credential, in this process."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import evolve, frozen

from qingtian_core import arguments as parameters
from qingtian_core import browse, indexing, inventory
from qingtian_core.admission import Call, Gate
from qingtian_core.answers import Answer, Browsed, Indexed, Inventory, Shown
from qingtian_core.arguments import Parameter, Query, quoted
from qingtian_core.checks.results import Comparison, Verification
from qingtian_core.credentials import Caller, Operation
from qingtian_core.days import Conventions
from qingtian_core.ids import split_id
from qingtian_core.language.wording import Wording
from qingtian_core.outcomes import Failed, Refused
from qingtian_core.ports import Pace
from qingtian_core.problems import Code, Refusal
from qingtian_core.questions.reading import Reading, ReadingKind, interpret, is_chinese
from qingtian_core.recall.query import read_query, recall, topic_in
from qingtian_core.recall.summary import unanswered
from qingtian_core.search.tokens import Tokeniser
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.survey import Survey

if TYPE_CHECKING:
    from qingtian_core.checks.compare import Wanted

Arguments = Mapping[str, object]
A = TypeVar("A", Answer, Verification, Comparison)
B = TypeVar("B", bound=Shown | Inventory | Indexed | Browsed)


def unanswered_call(reply: type[A], subject: str, timezone: str, outcome: Failed | Refused) -> A:
    summary = unanswered(outcome.status, outcome.problem.code, Wording(is_chinese(subject)))
    return reply(status=outcome.status, summary=summary, timezone=timezone, error=outcome.problem)


@frozen
class Service:
    gate: Gate
    caller: Caller
    conventions: Conventions
    tokeniser: Tokeniser
    start_call: Callable[[bool], Pace]
    """Is told whether someone is waiting for the answer, which indexing ahead of time lacks."""

    def query(self, arguments: Arguments) -> Answer:
        return self._answer(Operation.QUERY, parameters.QUERY, arguments, self._query, Answer)

    def search(self, arguments: Arguments) -> Answer:
        """A query's items alone, so that its audit row names nothing that the caller does not get."""

        def items_alone(pace: Pace, query: str) -> Callable[[Survey], Answer]:
            answer = self._query(pace, query=query, fallback_days=0)
            return lambda survey: evolve(answer(survey), related=None)

        return self._answer(Operation.QUERY, parameters.SEARCH, arguments, items_alone, Answer)

    def verify(self, arguments: Arguments) -> Verification:
        return self._answer(Operation.VERIFY, parameters.VERIFY, arguments, self._verify, Verification)

    def compare(self, arguments: Arguments) -> Comparison:
        return self._answer(Operation.COMPARE, parameters.COMPARE, arguments, self._compare, Comparison)

    def show(self, arguments: Arguments) -> Shown:
        return self.browse(Operation.SHOW, parameters.SHOW, arguments, browse.show, Shown)

    def fetch(self, arguments: Arguments) -> Shown:
        return self.browse(Operation.SHOW, parameters.FETCH, arguments, browse.fetch, Shown)

    def sources(self, arguments: Arguments) -> Inventory:
        return self.browse(Operation.SOURCES, parameters.SOURCES, arguments, inventory.sources, Inventory)

    def index(self, arguments: Arguments) -> Indexed:
        return self.browse(Operation.INDEX, parameters.INDEX, arguments, indexing.index, Indexed)

    # Each of these three refuses what it can before any store is touched, and returns the rest of the work.

    def _query(self, pace: Pace, **checked: Any) -> Callable[[Survey], Answer]:
        query = Query(**checked)
        reading = read_query(query, pace.now, self.conventions)
        topic = topic_in(query, reading, self.tokeniser)
        return partial(recall, query, reading, topic, self.today(pace), self.conventions)

    def _verify(self, pace: Pace, claims: Sequence[str], when: str | None = None) -> Callable[[Survey], Verification]:
        from qingtian_core.checks.verify import phrases_of, verify

        phrases, days = phrases_of(claims, self.tokeniser), self._days(when, pace) if when else None
        return partial(verify, claims, phrases, days, self.today(pace), self.conventions.zone_name)

    def _compare(self, pace: Pace, baseline: str, candidate: str) -> Callable[[Survey], Comparison]:
        from qingtian_core.checks.compare import compare

        before, after = self._side(baseline, pace), self._side(candidate, pace)
        wording = Wording(is_chinese(baseline + candidate))
        return partial(compare, before, after, self.today(pace), self.conventions.zone_name, wording, self.tokeniser)

    def today(self, pace: Pace) -> date:
        return pace.now.astimezone(self.conventions.zone).date()

    def _days(self, text: str, pace: Pace) -> Reading:
        reading = interpret(text, pace.now, self.conventions)
        if reading.error:
            raise Refusal.of(reading.error)
        if reading.date_range is None and reading.kind is not ReadingKind.LATEST:
            raise Refusal(
                Code.DATE_REQUIRED, f"“{quoted(text)}” names no day. Give one such as 昨晚, 上次 or 2026-09-14."
            )
        return reading

    def _side(self, text: str, pace: Pace) -> "Wanted":
        side = split_id(text) or self._days(text, pace)
        if isinstance(side, Reading) and len(side.date_range or ()) > 1:
            raise Refusal(
                Code.INVALID_ARGUMENT, f"“{quoted(text)}” is several days. Compare one day, or one source's id."
            )
        return side

    def _answer(
        self,
        operation: Operation,
        accepted: tuple[Parameter, ...],
        arguments: Arguments,
        prepare: Callable[..., Callable[[Survey], A]],
        reply: type[A],
    ) -> A:
        pace = self.start_call(True)

        give_up = partial(
            unanswered_call, reply, parameters.subject_in(accepted, arguments), self.conventions.zone_name
        )

        def read(**checked: Any) -> Callable[[Sequence[Shelf]], A]:
            answer = prepare(pace, **checked)
            return lambda shelves: Survey.run(shelves, pace, answer)

        return self.gate.admit(self.caller, Call(operation, accepted, arguments, read, give_up))

    def browse(
        self,
        operation: Operation,
        accepted: tuple[Parameter, ...],
        arguments: Arguments,
        use_case: Callable[..., B],
        reply: type[B],
    ) -> B:
        pace = self.start_call(operation is not Operation.INDEX)
        call = Call(
            operation,
            accepted,
            arguments,
            lambda **checked: lambda shelves: use_case(shelves, pace, **checked),
            lambda outcome: reply(status=outcome.status, error=outcome.problem),
        )
        return self.gate.admit(self.caller, call)
