"""The one converter between the core's values and JSON, for answers and for stored files alike."""

import json
from datetime import date, datetime, time
from functools import lru_cache
from typing import Any, TypeVar

from cattrs import BaseValidationError, Converter

from qingtian_core.language.words import Mark
from qingtian_core.records.dating import Dating
from qingtian_core.records.entries import Entry
from qingtian_core.scopes import Evidence, Scope, Speaker

T = TypeVar("T")

MALFORMED = (BaseValidationError, ValueError, TypeError, KeyError, AttributeError, RecursionError)
"""What `from_json` and `from_data` raise for input of another shape."""

_converter = Converter(detailed_validation=False, unstruct_collection_overrides={tuple: list, frozenset: sorted})
for _kind in (date, datetime, time):
    _converter.register_unstructure_hook(_kind, _kind.isoformat)
    _converter.register_structure_hook(_kind, lambda text, kind: kind.fromisoformat(text))


_TRAITS: Any = tuple[Scope, str | None, frozenset[Mark], bool, bool, Evidence, Speaker | None]
_as_text = lru_cache(maxsize=128)(lambda value: to_json(value))
_dating = lru_cache(maxsize=64)(lambda text: from_json(text, Dating))
_traits = lru_cache(maxsize=128)(lambda text: from_json(text, _TRAITS))


def _entry_as_row(entry: Entry) -> list[object]:
    """A search loads many entries from the index. They mostly share a dating and traits, which are converted once."""
    traits = entry.scope, entry.project, entry.marks, entry.bare, entry.continues, entry.evidence, entry.speaker
    return [entry.key, entry.heading, entry.first, entry.last, _as_text(entry.dating), _as_text(traits)]


def _entry_from_row(row: list[Any], _: object) -> Entry:
    return Entry(row[0], row[1], row[2], row[3], _dating(row[4]), *_traits(row[5]))


_converter.register_unstructure_hook(Entry, _entry_as_row)
_converter.register_structure_hook(Entry, _entry_from_row)


def to_data(value: object) -> Any:
    return _converter.unstructure(value)


def from_data(data: object, kind: type[T]) -> T:
    return _converter.structure(data, kind)


def to_json(value: object) -> str:
    """An answer as the JSON that `qt --json` prints."""
    return json.dumps(to_data(value), ensure_ascii=False, separators=(",", ":"))


def from_json(text: str | bytes, kind: type[T]) -> T:
    return from_data(json.loads(text), kind)
