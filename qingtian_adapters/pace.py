"""The clock, as one call sees it."""

from collections.abc import Callable, Sequence
from datetime import datetime, tzinfo
from functools import partial
from operator import call
from threading import Event
from time import monotonic

from attrs import field, frozen

from qingtian_adapters.readers.deadline import Errand
from qingtian_core.arguments import quoted
from qingtian_core.problems import Code, Problem, Refusal

_FOR_EVER = 1e9  # Each work keeps to its own deadline.
Progress = Callable[[str, int, int], None]
"""Called with a store's name, how many files have been read, and how many there are to read."""


@frozen
class CallPace:
    now: datetime
    deadline: float
    urgent: bool
    """If so, the whole call keeps to the deadline. Otherwise only each silence of a store does."""
    report: Progress | None
    closing: Event
    _started: float = field(factory=monotonic)

    def patience(self) -> float | None:
        if self.closing.is_set():
            return 0
        return max(0, self._started + self.deadline / 2 - monotonic()) if self.urgent else None

    def timeout(self) -> float:
        """Most of what is left, so that one frozen store leaves time for the others and for the answer."""
        spent = monotonic() - self._started if self.urgent else 0
        return max(0, self.deadline * 0.95 - spent) * 0.85

    def side_by_side(self, works: Sequence[Callable[[], Problem | None]]) -> list[Problem | None]:
        errands = [Errand(partial(map, call, [work])) for work in works]
        return [next(errand.results(lambda: _FOR_EVER)) for errand in errands]

    def pause(self, seconds: float) -> None:
        self.closing.wait(seconds)

    def progress(self, store: str, done: int, total: int) -> None:
        if self.report:
            self.report(store, done, total)


def moment(given: datetime | str, zone: tzinfo) -> datetime:
    """A time without an offset is in the zone, never in the machine's."""
    try:
        parsed = datetime.fromisoformat(given) if isinstance(given, str) else given
    except ValueError:
        parsed = datetime.min  # noqa: DTZ901 - refused below
    if not 1900 <= parsed.year <= 2199:
        message = f"“{quoted(given)}” is not a time from 1900 to 2199. Write it as 2026-09-15T21:00."
        raise Refusal(Code.DATE_INVALID, message)
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=zone)
