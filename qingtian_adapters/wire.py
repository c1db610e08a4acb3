"""The one converter between the core's values and JSON, for answers and for stored files alike."""

import json
from datetime import date, datetime, time
from functools import lru_cache
from typing import Any, TypeVar

from cattrs import BaseValidationError, Converter

from qingtian_core.language.words import Mark
from qingtian_core.records.dating import Dating

T = TypeVar("T")

MALFORMED = (BaseValidationError, ValueError, TypeError, KeyError, AttributeError, RecursionError)
"""What `from_json` and `from_data` raise for input of another shape."""

_converter = Converter(detailed_validation=False, unstruct_collection_overrides={tuple: list, frozenset: sorted})
for _kind in (date, datetime, time):
    _converter.register_unstructure_hook(_kind, _kind.isoformat)
    _converter.register_structure_hook(_kind, lambda text, kind: kind.fromisoformat(text))


def _remember(kind: Any) -> None:
    """Converts each distinct value once, to a text. For the index alone, whose entries mostly share them."""
    unstructure, structure = _converter.get_unstructure_hook(kind), _converter.get_structure_hook(kind)
    as_text = lru_cache(maxsize=64)(lambda value: json.dumps(unstructure(value)))
    from_text = lru_cache(maxsize=64)(lambda text, _: structure(json.loads(text), kind))
    _converter.register_unstructure_hook_func(lambda other: other == kind, as_text)
    _converter.register_structure_hook_func(lambda other: other == kind, from_text)


_remember(Dating)
_remember(frozenset[Mark])


def to_data(value: object) -> Any:
    return _converter.unstructure(value)


def from_data(data: object, kind: type[T]) -> T:
    return _converter.structure(data, kind)


def to_json(value: object) -> str:
    """An answer as the JSON that `qt --json` prints."""
    return json.dumps(to_data(value), ensure_ascii=False, separators=(",", ":"))


def from_json(text: str | bytes, kind: type[T]) -> T:
    return from_data(json.loads(text), kind)
