"""The library's front door."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Self

from attrs import frozen

from qingtian_core import Answer, Comparison, Indexed, Inventory, Reading, Scope, Shown, Verification
from qingtian_core.service import Service


@frozen
class Memory:
    """Made by `open_memory`. Threads may share it. A failure comes back as a value, never as less."""

    transport: Service
    browsing: Service
    """For the owner's explorer alone: it also sees the agents' stores that were not added."""
    _read_date: Callable[[str], Reading]
    _close: Callable[[], None]

    def query(
        self,
        question: str,
        *,
        also: Sequence[str] | None = None,
        date_from: date | str | None = None,
        date_to: date | str | None = None,
        fallback_days: int | None = None,
        max_items: int | None = None,
        max_chars: int | None = None,
        store: Sequence[str] | None = None,
        scope: Scope | str | None = None,
    ) -> Answer:
        """Quotes the records of the days that `question` names, or those about its topic."""
        return self.transport.query(
            {
                "query": question,
                "also": also,
                "date_from": date_from,
                "date_to": date_to,
                "fallback_days": fallback_days,
                "max_items": max_items,
                "max_chars": max_chars,
                "store": store,
                "scope": scope,
            }
        )

    def verify(
        self, claims: Sequence[str], *, when: str | None = None, store: Sequence[str] | None = None
    ) -> Verification:
        """Which of these phrases the records mention, on the days that `when` names if it is given."""
        return self.transport.verify({"claims": claims, "when": when, "store": store})

    def compare(self, baseline: str, candidate: str, *, store: Sequence[str] | None = None) -> Comparison:
        """The tasks completed, added, dropped and still open between two days, or two sources by their ids."""
        return self.transport.compare({"baseline": baseline, "candidate": candidate, "store": store})

    def show(self, id: str, *, lines: str | None = None) -> Shown:
        """A source or an entry, by an id from an answer. `lines` is a range such as "10-25"."""
        return self.transport.show({"id": id, "lines": lines})

    def sources(self, *, store: Sequence[str] | None = None) -> Inventory:
        """Every source, with its date and its entries."""
        return self.transport.sources({"store": store})

    def index(self, *, store: Sequence[str] | None = None, rebuild: bool = False) -> Indexed:
        """Reads the stores ahead of time. Questions do this by themselves when they need to."""
        return self.transport.index({"store": store, "rebuild": rebuild})

    def when(self, question: str) -> Reading:
        """How the date in `question` is read. No store is touched."""
        return self._read_date(question)

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
