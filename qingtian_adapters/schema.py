"""JSON Schemas, made from the core's own types and tables so that they cannot drift from them.

They keep to what every MCP host accepts: no `$ref`, no combinator at the root, no null in an input.
"""

import datetime as dt
from enum import Enum
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import attrs

from qingtian_core import limits
from qingtian_core.arguments import Parameter, Shape
from qingtian_core.scopes import Scope

Schema = dict[str, Any]

_TEXT = {"type": "string", "maxLength": limits.QUESTION_CHARACTERS}
_SHAPES: dict[Shape, Schema] = {
    Shape.TEXT: _TEXT,
    Shape.TEXTS: {"type": "array", "items": _TEXT, "maxItems": limits.NAMES_IN_A_LIST},
    Shape.COUNT: {"type": "integer"},
    Shape.DATE: {"type": "string"},
    Shape.SCOPE: {"type": "string", "enum": [scope.value for scope in Scope]},
    Shape.FLAG: {"type": "boolean"},
}
_PLAIN: dict[type, Schema] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    bool: {"type": "boolean"},
    NoneType: {"type": "null"},
    dt.date: {"type": "string", "format": "date"},
    dt.datetime: {"type": "string", "format": "date-time"},
}


def input_schema(parameters: tuple[Parameter, ...]) -> Schema:
    properties = {}
    for parameter in parameters:
        limit = parameter.limit
        bounds = {"minimum": limit.least, "maximum": limit.cap, "default": limit.default} if limit else {}
        properties[parameter.name] = {**_SHAPES[parameter.shape], **bounds, "description": parameter.description}
    required = [parameter.name for parameter in parameters if parameter.required]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def schema_of(kind: Any) -> Schema:
    arguments = get_args(kind)
    if get_origin(kind) is UnionType:
        return {"anyOf": [schema_of(member) for member in arguments]}
    if get_origin(kind) is tuple:
        size = {} if arguments[-1] is ... else {"minItems": len(arguments), "maxItems": len(arguments)}
        return {"type": "array", "items": schema_of(arguments[0]), **size}
    if attrs.has(kind):
        properties = {field.name: schema_of(field.type) for field in attrs.fields(kind)}
        return {"type": "object", "properties": properties, "required": list(properties)}
    if issubclass(kind, Enum):
        return {"type": "string", "enum": [member.value for member in kind]}
    return _PLAIN[kind]


def outline_schema(kind: Any, *described: str) -> Schema:
    """Requires every field and describes a few. Clients check each result, at a cost for every part described."""
    schema = schema_of(kind)
    return {**schema, "properties": {name: schema["properties"][name] for name in described}}
