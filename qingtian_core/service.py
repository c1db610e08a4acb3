"""The use cases behind the transport port, for one credential, in this process."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from attrs import frozen

from qingtian_core import arguments as parameters
from qingtian_core import browse
from qingtian_core.admission import Call, Gate
from qingtian_core.answers import Answer, Indexed, Inventory, Shown
from qingtian_core.arguments import Parameter, Query
from qingtian_core.credentials import Operation
from qingtian_core.days import Conventions
from qingtian_core.outcomes import Failed, Refused
from qingtian_core.ports import Pace
from qingtian_core.questions.reading import is_chinese
from qingtian_core.recall.query import read_query, recall
from qingtian_core.recall.summary import Wording, unanswered
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.survey import Survey

R = TypeVar("R", Shown, Inventory, Indexed)


def unanswered_query(outcome: Failed | Refused, question: object, timezone: str) -> Answer:
    wording = Wording(isinstance(question, str) and is_chinese(question))
    summary = unanswered(outcome.status, outcome.problem.code, wording)
    return Answer(status=outcome.status, summary=summary, timezone=timezone, error=outcome.problem)


@frozen
class Service:
    gate: Gate
    credential: str
    conventions: Conventions
    start_call: Callable[[bool], Pace]
    """Is told whether someone is waiting for the answer, which indexing ahead of time lacks."""

    def query(self, arguments: Mapping[str, object]) -> Answer:
        pace, conventions = self.start_call(True), self.conventions

        def read(shelves: Sequence[Shelf], checked: dict[str, Any]) -> Answer:
            query = Query(**checked)
            reading = read_query(query, pace.now, conventions)
            today = pace.now.astimezone(conventions.zone).date()
            return Survey.run(shelves, pace, lambda survey: recall(query, reading, today, conventions, survey))

        def give_up(outcome: Failed | Refused) -> Answer:
            return unanswered_query(outcome, arguments.get("query"), conventions.zone_name)

        return self.gate.admit(self.credential, Call(Operation.QUERY, parameters.QUERY, arguments, read, give_up))

    def show(self, arguments: Mapping[str, object]) -> Shown:
        return self._browse(Operation.SHOW, parameters.SHOW, arguments, browse.show, Shown)

    def sources(self, arguments: Mapping[str, object]) -> Inventory:
        return self._browse(Operation.SOURCES, parameters.SOURCES, arguments, browse.sources, Inventory)

    def index(self, arguments: Mapping[str, object]) -> Indexed:
        return self._browse(Operation.INDEX, parameters.INDEX, arguments, browse.index, Indexed)

    def _browse(
        self,
        operation: Operation,
        accepted: tuple[Parameter, ...],
        arguments: Mapping[str, object],
        use_case: Callable[..., R],
        reply: type[R],
    ) -> R:
        pace = self.start_call(operation is not Operation.INDEX)
        call = Call(
            operation,
            accepted,
            arguments,
            lambda shelves, checked: use_case(shelves, pace, **checked),
            lambda outcome: reply(status=outcome.status, error=outcome.problem),
        )
        return self.gate.admit(self.credential, call)
