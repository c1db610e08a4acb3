"""Applies a table of rules to tokens. `OF` tokens between a pattern's parts are passed over."""

from collections.abc import Callable
from datetime import datetime

from qingtian_core.days import Unit
from qingtian_core.language.words import Kind
from qingtian_core.questions.times import Time
from qingtian_core.questions.tokens import Token

Meaning = Time | Token | None
"""What the matched tokens become. None if the rule does not apply after all."""
Rule = Callable[..., Meaning]
"""Is given the local time and the matched tokens."""
Grammar = list[tuple[str, Rule]]


def word(kind: Kind, value: int = 0, unit: Unit | None = None) -> Token:
    return Token(kind, 0, 0, value, unit)


def compiled(*tables: dict[str, Rule]) -> Grammar:
    return [(_spelt([Kind[name] for name in key.split()]), rule) for table in tables for key, rule in table.items()]


def rewrite(grammar: Grammar, tokens: list[Token], now: datetime) -> list[Token]:
    tokens = list(tokens)
    shape, places = _shape(tokens)
    for pattern, rule in grammar:
        at = -1
        while pattern in shape and (at := shape.find(pattern, at + 1)) >= 0:
            matched = places[at : at + len(pattern)]
            if made := _apply(rule, [tokens[place] for place in matched], now):
                tokens[matched[0] : matched[-1] + 1] = [made]
                shape, places = _shape(tokens)
    return tokens


def _shape(tokens: list[Token]) -> tuple[str, list[int]]:
    """A character for each token's kind, so that matching a pattern is one search; and where each token is."""
    passed_over = Kind.OF
    places = [place for place, token in enumerate(tokens) if token.kind is not passed_over]
    return _spelt([tokens[place].kind for place in places]), places


def _spelt(kinds: list[Kind]) -> str:
    return bytes(kinds).decode()


def _apply(rule: Rule, parts: list[Token], now: datetime) -> Token | None:
    try:
        meaning = rule(now, *parts)
    except (ValueError, OverflowError):  # A million days ago.
        meaning = word(Kind.UNREAD)
    if isinstance(meaning, Token):
        return Token(meaning.kind, parts[0].start, parts[-1].end, meaning.value, meaning.unit, time=meaning.time)
    return Token(Kind.TIME, parts[0].start, parts[-1].end, time=meaning) if meaning else None
