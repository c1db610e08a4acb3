"""The one way that records, questions and claims are cut into tokens.

A token is a Chinese character, a word's stem or a run of digits. A key is a token, or two that stand
together: pairs find Chinese words without a dictionary, and versions, identifiers and phrases too.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

from qingtian_core.language import LANGUAGES
from qingtian_core.masking import MASK
from qingtian_core.written import fold

HAN = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
STOP = ","
LETTERS = rf"[^\W0-9_{HAN}]"
TOKEN = rf"[{HAN}]|[0-9]{{1,40}}|{LETTERS}{{1,40}}(?:\+\+|#(?!\w))?"
_TOKEN_OR_STOP = re.compile(rf"{TOKEN}|{STOP}")
_EMPHASIS = re.compile(r"[*`]+|~~|==|,(?<=[0-9],)(?=[0-9]{3}(?![0-9]))")
_STOPS = re.compile(r"[;!?。、]")
_GROUPS = [group.split() for language in LANGUAGES for group in language.irregular.split(",")]
_REGULAR = {form: group[0] for group in _GROUPS for form in group}
_MOST_STEMS = 20_000


class Spelling(Protocol):
    """The port for what needs a dictionary."""

    def simplified(self, text: str) -> str:
        """Keeps every line where it is."""

    def stem(self, word: str) -> str: ...


class _Stems(dict[str, str]):
    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling

    def __missing__(self, token: str) -> str:
        if len(self) > _MOST_STEMS:
            self.clear()
        stem = self[token] = (
            self._spelling.stem(_REGULAR.get(token, token)) if token.isalpha() and len(token) > 2 else token
        )
        return stem


class Tokeniser:
    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self._stems = _Stems(spelling)

    def plain(self, text: str) -> str:
        """In one case, width and script, without emphasis. What was masked stays unfindable."""
        text = _STOPS.sub(STOP, _EMPHASIS.sub("", fold(text.replace(MASK, STOP))))
        return text if text.isascii() else self._spelling.simplified(text)

    def tokens(self, plain: str) -> list[str]:
        return list(map(self._stems.__getitem__, _TOKEN_OR_STOP.findall(plain)))

    def spaced(self, text: str) -> str:
        """Its tokens with a space on each side, so that finding a key or a phrase is finding a substring."""
        return spaced(self.tokens(self.plain(text)))


def spaced(tokens: Sequence[str]) -> str:
    return f" {' '.join(tokens)} "


def keys_of(tokens: Sequence[str]) -> set[str]:
    return {*tokens, *map(" ".join, pairwise(tokens))}
