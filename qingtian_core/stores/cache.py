"""The index as the core uses it: any failure of it is a miss, and so is a row made under other settings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from qingtian_core.agents.layouts import Anchors
from qingtian_core.ports import Card, Index
from qingtian_core.problems import Fault, Problem
from qingtian_core.records.entries import Record
from qingtian_core.records.notebooks import Notebooks
from qingtian_core.records.profile import Profile
from qingtian_core.scopes import Binding
from qingtian_core.stores.store import Store

T = TypeVar("T")
BATCH = 100


class Cache:
    def __init__(self, index: Index, store: Store) -> None:
        self._index = index
        self._zones = (None, store.conventions.zone_name)
        self._agent = store.agent
        self.anchors: Anchors = {}
        self.notebooks = Notebooks()
        self._unsaved: list[tuple[str, Card, Record]] = []
        self.problem: Problem | None = None

    def cards(self, paths: Sequence[str]) -> Mapping[str, Card]:
        cards = self._attempt(lambda: self._index.cards(paths)) or {}
        return {path: card for path, card in cards.items() if self._holds(path, card.profile)}

    def record(self, path: str) -> Record | None:
        record = self._attempt(lambda: self._index.record(path))
        return record if record and self._holds(path, record) else None

    def _holds(self, path: str, dated: Profile | Record) -> bool:
        same_day = dated.zone in self._zones and dated.named_day == self.notebooks.day_named(path)
        return same_day and dated.binding == self.binding_of(path)

    def binding_of(self, path: str) -> Binding | None:
        return self._agent.binding_of(path, self.anchors) if self._agent else None

    def add(self, path: str, card: Card, record: Record) -> None:
        self._unsaved.append((path, card, record))
        if len(self._unsaved) >= BATCH:
            self.flush()

    def flush(self) -> None:
        rows, self._unsaved = self._unsaved, []
        if rows:
            self._attempt(lambda: self._index.save(rows))

    def paths(self) -> Iterable[str]:
        return self._attempt(self._index.paths) or ()

    def forget(self, paths: Sequence[str]) -> None:
        if paths:
            self._attempt(lambda: self._index.forget(paths))

    def close(self) -> None:
        self._index.close()

    def _attempt(self, use: Callable[[], T]) -> T | None:
        try:
            return use()
        except Fault as fault:
            self.problem = fault.problem
            return None
