"""Applies a table of rules to tokens. `OF` tokens between a pattern's parts are passed over."""

from collections.abc import Callable, Iterator
from datetime import datetime

from qingtian_core.days import Unit
from qingtian_core.language.words import Kind
from qingtian_core.questions.times import Time
from qingtian_core.questions.tokens import Token

Meaning = Time | Token | None
"""What the matched tokens become. None if the rule does not apply after all."""
Rule = Callable[..., Meaning]
"""Is given the local time and the matched tokens."""
Grammar = list[tuple[tuple[Kind, ...], frozenset[Kind], Rule]]


def word(kind: Kind, value: int = 0, unit: Unit | None = None) -> Token:
    return Token(kind, 0, 0, value, unit)


def compiled(*tables: dict[str, Rule]) -> Grammar:
    patterns = [(tuple(Kind[name] for name in key.split()), rule) for table in tables for key, rule in table.items()]
    return [(pattern, frozenset(pattern), rule) for pattern, rule in patterns]


def rewrite(grammar: Grammar, tokens: list[Token], now: datetime) -> list[Token]:
    present = {token.kind for token in tokens}
    for pattern, needed, rule in grammar:
        if needed <= present:
            tokens = list(_apply(pattern, rule, tokens, now))
            present = {token.kind for token in tokens}
    return tokens


def _apply(pattern: tuple[Kind, ...], rule: Rule, tokens: list[Token], now: datetime) -> Iterator[Token]:
    index = 0
    while index < len(tokens):
        matched = _match(pattern, tokens, index) if tokens[index].kind is pattern[0] else []
        parts = [tokens[at] for at in matched]
        try:
            meaning = rule(now, *parts) if parts else None
        except (ValueError, OverflowError):  # A million days ago.
            meaning = word(Kind.UNREAD)
        if meaning is None:
            yield tokens[index]
            index += 1
        else:
            made = meaning if isinstance(meaning, Token) else Token(Kind.TIME, 0, 0, time=meaning)
            yield Token(made.kind, parts[0].start, parts[-1].end, made.value, made.unit, time=made.time)
            index = matched[-1] + 1


def _match(pattern: tuple[Kind, ...], tokens: list[Token], index: int) -> list[int]:
    matched: list[int] = []
    for kind in pattern:
        while matched and index < len(tokens) and tokens[index].kind is Kind.OF:
            index += 1
        if index == len(tokens) or tokens[index].kind is not kind:
            return []
        matched.append(index)
        index += 1
    return matched
