"""The index of a store that was not added: nothing of it is kept."""

from collections.abc import Iterable, Mapping, Sequence

from qingtian_core.ports import Card
from qingtian_core.records.entries import Record


class NoIndex:
    def cards(self, paths: Sequence[str]) -> Mapping[str, Card]:
        return {}

    def record(self, path: str) -> Record | None:
        return None

    def save(self, rows: Sequence[tuple[str, Card, Record]]) -> None:
        pass

    def paths(self) -> Iterable[str]:
        return ()

    def forget(self, paths: Sequence[str]) -> None:
        pass

    def close(self) -> None:
        pass
