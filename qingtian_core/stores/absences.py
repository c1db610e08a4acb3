"""While a file is saved it can be missing or empty. It is believed gone only after several listings in a row."""

from collections.abc import Container, Iterable

from qingtian_core.problems import Code
from qingtian_core.stores.catalogue import Catalogue

_LISTINGS = 5
PAUSES = (0.007, 0.013, 0.023, 0.037) * 2
"""Seconds between listings."""


class Absences:
    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self._believed_blank: dict[str, float] = {}

    def __bool__(self) -> bool:
        return bool(self._counts)

    def doubt(self, paths: Iterable[str]) -> None:
        self._counts |= {path: 0 for path in paths if path not in self._counts}

    def is_believed_blank(self, path: str, modified: float) -> bool:
        return self._believed_blank.get(path) == modified

    def count(self, catalogue: Catalogue, unread: Container[str]) -> None:
        """Call after each listing."""
        absent = {path: count + 1 for path, count in self._counts.items() if _is_absent(path, catalogue, unread)}
        self._counts = {path: count for path, count in absent.items() if count < _LISTINGS}
        believed = (path for path in absent.keys() - self._counts.keys() if path in catalogue.paths)
        self._believed_blank |= {path: catalogue.held(path).modified for path in believed}

    def give_up(self) -> list[str]:
        """Those that are still in doubt."""
        doubted, self._counts = list(self._counts), {}
        return doubted


def _is_absent(path: str, catalogue: Catalogue, unread: Container[str]) -> bool:
    if held := catalogue.get(path):
        return held.profile.is_blank
    if hole := catalogue.holes.get(path):
        return hole.gap.code is Code.FILE_VANISHED
    return path not in unread and path not in catalogue
