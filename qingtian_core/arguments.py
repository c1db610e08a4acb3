"""Checks a caller's arguments, once for every front door. The tool's schema is made from the same table."""

from collections.abc import Mapping
from datetime import date
from enum import Enum, auto
from typing import Any

from attrs import field, frozen

from qingtian_core import limits
from qingtian_core.limits import Limit
from qingtian_core.masking import mask_name
from qingtian_core.problems import Code, Refusal
from qingtian_core.scopes import Scope


class Shape(Enum):
    TEXT = auto()
    TEXTS = auto()
    COUNT = auto()
    DATE = auto()
    SCOPE = auto()
    FLAG = auto()


@frozen
class Parameter:
    name: str
    shape: Shape
    description: str = ""
    limit: Limit | None = None
    required: bool = False


STORE = Parameter("store", Shape.TEXTS, "Names of the stores to read. Default: all of them.")
QUERY = (
    Parameter("query", Shape.TEXT, "The user's question in their own words: a time, a topic or both.", required=True),
    Parameter("also", Shape.TEXTS, "Your synonyms and translations of the topic's words, in Chinese and English."),
    Parameter("date_from", Shape.DATE, "First day, YYYY-MM-DD. Replaces any date in the question."),
    Parameter("date_to", Shape.DATE, "Last day, YYYY-MM-DD, included. Needs date_from. Default: today."),
    Parameter("fallback_days", Shape.COUNT, "Days to look back if the asked days are empty.", limits.FALLBACK_DAYS),
    Parameter("max_items", Shape.COUNT, "Most quotes in the answer.", limits.ITEMS),
    Parameter("max_chars", Shape.COUNT, "Most quoted characters in the answer.", limits.CHARACTERS),
    STORE,
    Parameter("scope", Shape.SCOPE, "Count only entries that are declared to have this scope."),
)
SEARCH = (Parameter("query", Shape.TEXT, "A topic, a time or both, in Chinese or English.", required=True),)
VERIFY = (
    Parameter("claims", Shape.TEXTS, "Short exact phrases, names or numbers, one to a claim.", required=True),
    Parameter("when", Shape.TEXT, "Count only the records of this time, such as 昨晚 or 2026-09-14."),
    STORE,
)
COMPARE = (
    Parameter("baseline", Shape.TEXT, "The earlier side: one day, or the id of a source.", required=True),
    Parameter("candidate", Shape.TEXT, "The later side, likewise.", required=True),
    STORE,
)
FETCH = (Parameter("id", Shape.TEXT, "An id from a result, or a page's metadata.next.", required=True),)
SHOW = (Parameter("id", Shape.TEXT, required=True), Parameter("lines", Shape.TEXT), STORE)
SOURCES = (STORE,)
INDEX = (STORE, Parameter("rebuild", Shape.FLAG), Parameter("search", Shape.FLAG))


@frozen(kw_only=True)
class Query:
    query: str = field(repr=False)
    also: tuple[str, ...] = ()
    date_from: date | None = None
    date_to: date | None = None
    fallback_days: int = limits.FALLBACK_DAYS.default
    max_items: int = limits.ITEMS.default
    max_chars: int = limits.CHARACTERS.default
    store: tuple[str, ...] = ()
    scope: Scope | None = None


def check(parameters: tuple[Parameter, ...], arguments: Mapping[str, object]) -> dict[str, Any]:
    """The arguments that were given, converted. Models send null or "" for one that they leave out."""
    names = [parameter.name for parameter in parameters]
    if unknown := [name for name in arguments if name not in names]:
        raise _invalid(f"There is no argument “{quoted(unknown[0])}”. Use only: {', '.join(names)}.")
    checked = {}
    for parameter in parameters:
        value = arguments.get(parameter.name)
        if value is None and parameter.required:
            raise _invalid(f"The argument {parameter.name} is missing. Give it.")
        if value is not None and (value != "" or parameter.required):
            checked[parameter.name] = _convert(parameter, value)
    return checked


def subject_in(parameters: tuple[Parameter, ...], arguments: Mapping[str, object]) -> str:
    """What a call is about: the texts of its required arguments, which may not have been checked."""
    values = (arguments.get(parameter.name) for parameter in parameters if parameter.required)
    texts = (text for value in values for text in (value if isinstance(value, list | tuple) else [value]))
    return "\n".join(text for text in texts if isinstance(text, str))


def quoted(value: object) -> str:
    """A caller's value, made safe to repeat in a message."""
    return mask_name(str(value)[: limits.QUESTION_CHARACTERS])[:60]


def _invalid(message: str) -> Refusal:
    return Refusal(Code.INVALID_ARGUMENT, message)


def _convert(parameter: Parameter, value: object) -> object:
    name = parameter.name
    match parameter.shape:
        case Shape.TEXT:
            return _text(name, value)
        case Shape.TEXTS:
            values = [value] if isinstance(value, str) else value
            if not isinstance(values, list | tuple):
                raise _invalid(f"{name} must be a list of texts.")
            if len(values) > limits.NAMES_IN_A_LIST:
                raise Refusal(Code.LIMIT_EXCEEDED, f"{name} is past the cap of {limits.NAMES_IN_A_LIST}. Give fewer.")
            return tuple(_text(name, each) for each in values)
        case Shape.COUNT:
            assert parameter.limit is not None
            return _count(name, value, parameter.limit)
        case Shape.DATE:
            try:
                return date.fromisoformat(value.isoformat() if isinstance(value, date) else _text(name, value))
            except ValueError:
                message = f"{name} “{quoted(value)}” is not a real date. Write it as YYYY-MM-DD."
                raise Refusal(Code.DATE_INVALID, message) from None
        case Shape.SCOPE:
            if not isinstance(value, str) or value not in tuple(Scope):
                raise _invalid(f"{name} must be one of: {', '.join(Scope)}.")
            return Scope(value)
        case Shape.FLAG:
            if not isinstance(value, bool):
                raise _invalid(f"{name} must be true or false.")
            return value


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise _invalid(f"{name} must be text.")
    if len(value) > limits.QUESTION_CHARACTERS:
        message = f"{name} is past the cap of {limits.QUESTION_CHARACTERS:,} characters. Shorten it."
        raise Refusal(Code.LIMIT_EXCEEDED, message)
    return value


def _count(name: str, value: object, limit: Limit) -> int:
    if isinstance(value, float) and value.is_integer():  # JSON does not tell 5.0 from 5.
        value = int(value)
    if not isinstance(value, int) or isinstance(value, bool) or value < limit.least:
        raise _invalid(f"{name} must be a whole number from {limit.least} to {limit.cap:,}.")
    if value > limit.cap:
        raise Refusal(Code.LIMIT_EXCEEDED, f"{name} is past the cap of {limit.cap:,}. Ask for that or less.")
    return value
