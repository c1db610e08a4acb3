"""One store's index: what is known of each of its files."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2s
from pathlib import Path

from qingtian_adapters.index.tables import SealedTables
from qingtian_adapters.wire import from_json, to_json
from qingtian_core.ports import Card
from qingtian_core.records.entries import RULES_VERSION, Record
from qingtian_core.records.profile import Profile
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
        cards = {}
        for path, value in self._tables.values("cards", paths).items():
            stamp, fingerprint, profile = value.split(b" ", 2)
            cards[path] = Card(None if stamp == b"None" else int(stamp), _profile(profile), int(fingerprint))
        return cards

    def record(self, path: str) -> Record | None:
        value = self._tables.values("records", [path]).get(path)
        return from_json(value, Record) if value else None

    def save(self, rows: Sequence[tuple[str, Card, Record]]) -> None:
        self._tables.save(
            cards={path: f"{card.stamp} {card.fingerprint} {to_json(card.profile)}".encode() for path, card, _ in rows},
            records={path: to_json(record).encode() for path, _, record in rows},
        )

    def paths(self) -> Iterable[str]:
        return self._tables.keys("cards")

    def forget(self, paths: Sequence[str]) -> None:
        self._tables.delete(paths, "cards", "records")

    def close(self) -> None:
        self._tables.close()


def _digest(*parts: object) -> str:
    return blake2s(ascii(parts).encode(), digest_size=8).hexdigest()


@lru_cache(maxsize=256)
def _profile(text: bytes) -> Profile:
    """Files of one day mostly share a profile, and then share its memory."""
    return from_json(text, Profile)
