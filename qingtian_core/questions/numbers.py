"""Joins numbers that are spelt in several words: "twenty-one", "dua belas", "two thousand and five"."""

from datetime import datetime

from qingtian_core.language.words import Kind
from qingtian_core.questions.rewriting import Meaning, compiled, word
from qingtian_core.questions.tokens import Token


def _is_spelt(number: Token) -> bool:
    return number.end - number.start > len(str(number.value))


def _tens_and_units(now: datetime, tens: Token, units: Token) -> Meaning:
    fits = _is_spelt(tens) and tens.value in range(20, 100, 10) and 0 < units.value < 10
    return word(units.kind, tens.value + units.value) if fits else None


def _and_the_rest(now: datetime, round_part: Token, *rest: Token) -> Meaning:
    fits = _is_spelt(round_part) and round_part.value % 100 == 0 and rest[-1].value < 100
    return word(Kind.NUMBER, round_part.value + rest[-1].value) if fits else None


def _year(now: datetime, century: Token, rest: Token) -> Meaning:
    fits = _is_spelt(century) and _is_spelt(rest) and century.value in (19, 20) and 10 <= rest.value < 100
    return word(Kind.NUMBER, 100 * century.value + rest.value) if fits else None


NUMBERS = compiled(
    {
        "NUMBER MULTIPLIER": lambda now, number, times: word(Kind.NUMBER, number.value * times.value),
        "NUMBER TEENS": lambda now, number, _: word(Kind.NUMBER, 10 + number.value),
        "NUMBER NUMBER": _tens_and_units,
        "NUMBER ORDINAL": _tens_and_units,
    },
    {"NUMBER NUMBER": _and_the_rest, "NUMBER AND NUMBER": _and_the_rest},
    {"NUMBER NUMBER": _year},
)
