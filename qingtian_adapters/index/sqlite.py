"""One store's index: what is known of each of its files."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2s
from pathlib import Path

from qingtian_adapters.index.rows import card_as_row, card_from, record_as_row, record_from
from qingtian_adapters.index.tables import SealedTables
from qingtian_core.ports import Card
from qingtian_core.records.entries import RULES_VERSION, Record
from qingtian_core.version import __version__


def index_file(folder: Path, location: str, *settings: object) -> Path:
    """Whatever could change how a file is read is in the name, so a stale index is never opened."""
    return folder / f"{_digest(location)}-{_digest(__version__, RULES_VERSION, *settings)}.sqlite"


def delete_indexes(folder: Path, location: str) -> None:
    for path in folder.glob(f"{_digest(location)}-*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


class SqliteIndex:
    def __init__(self, path: Path) -> None:
        self._tables = SealedTables(path, "cards", "records")

    def cards(self, paths: Sequence[str]) -> Mapping[str, Card]:
        return {path: card_from(row) for path, row in self._tables.values("cards", paths).items()}

    def record(self, path: str) -> Record | None:
        value = self._tables.values("records", [path]).get(path)
        return record_from(value) if value else None

    def save(self, rows: Sequence[tuple[str, Card, Record]]) -> None:
        self._tables.save(
            cards={path: card_as_row(card) for path, card, _ in rows},
            records={path: record_as_row(record) for path, _, record in rows},
        )

    def paths(self) -> Iterable[str]:
        return self._tables.keys("cards")

    def forget(self, paths: Sequence[str]) -> None:
        self._tables.delete(paths, "cards", "records")

    def close(self) -> None:
        self._tables.close()


def _digest(*parts: object) -> str:
    return blake2s(ascii(parts).encode(), digest_size=8).hexdigest()
