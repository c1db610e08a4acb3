"""The one converter between the core's values and JSON, for answers and for stored files alike."""

import json
from datetime import date, datetime, time
from typing import Any, TypeVar

from cattrs import BaseValidationError, Converter
from cattrs.gen import make_dict_unstructure_fn

from qingtian_core.records.dating import Dating
from qingtian_core.records.entries import Record
from qingtian_core.records.profile import Profile

T = TypeVar("T")

MALFORMED = (BaseValidationError, ValueError, TypeError, KeyError, AttributeError, RecursionError)
"""What `from_json` and `from_data` raise for input of another shape."""

_converter = Converter(detailed_validation=False, unstruct_collection_overrides={tuple: list, frozenset: sorted})
for _kind in (date, datetime, time):
    _converter.register_unstructure_hook(_kind, _kind.isoformat)
    _converter.register_structure_hook(_kind, lambda text, kind: kind.fromisoformat(text))


# The index's own values mostly have their defaults.
_converter.register_unstructure_hook_factory(
    (Record, Profile, Dating).__contains__,
    lambda kind: make_dict_unstructure_fn(kind, _converter, _cattrs_omit_if_default=True),
)


def to_data(value: object) -> Any:
    return _converter.unstructure(value)


def from_data(data: object, kind: type[T]) -> T:
    return _converter.structure(data, kind)


def to_json(value: object) -> str:
    """An answer as the JSON that `qt --json` prints."""
    return json.dumps(to_data(value), ensure_ascii=False, separators=(",", ":"))


def from_json(text: str | bytes, kind: type[T]) -> T:
    return from_data(json.loads(text), kind)
