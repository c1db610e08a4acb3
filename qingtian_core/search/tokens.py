"""The one way that records, questions and claims are cut into tokens.

A token is a Chinese character, a word's stem or a run of digits. A key is a token, or two that stand
together: pairs find Chinese words without a dictionary, and versions, identifiers and phrases too.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

from qingtian_core.language import LANGUAGES
from qingtian_core.masking import MASK
from qingtian_core.patterns import regex
from qingtian_core.written import THOUSANDS, fold

HAN = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
STOP = ","
LETTERS = rf"[^\W0-9_{HAN}]"
_LONGEST = 40
TOKEN = rf"[{HAN}]|[0-9]{{1,{_LONGEST}}}|{LETTERS}{{1,{_LONGEST}}}(?:\+\+|#(?!\w))?"
_TOKEN_OR_STOP = regex(f"{TOKEN}|{STOP}")
_ALL_HAN = regex(f"[{HAN}]+")
_MARKS = (*((emphasis, "") for emphasis in ("~~", "==", "*", "`")), *((stop, STOP) for stop in ";!?。、"))
_GROUPS = [group.split() for language in LANGUAGES for group in language.irregular.split(",")]
_REGULAR = {form: group[0] for group in _GROUPS for form in group}


class Spelling(Protocol):
    """The port for what needs a dictionary."""

    def simplified(self, text: str) -> str:
        """Keeps every line where it is."""

    def stem(self, word: str) -> str: ...


class _Words(dict[str, str]):
    """The tokens of whatever stands between two spaces. A language repeats its words, but not its Chinese clauses."""

    def __init__(self, spelling: Spelling, most: int) -> None:
        self._spelling, self._most = spelling, most

    def __missing__(self, word: str) -> str:
        is_ascii = word.isascii()
        if not is_ascii and _ALL_HAN.fullmatch(word):
            return " ".join(word)
        found = [word] if is_ascii and word.isalpha() and len(word) <= _LONGEST else _TOKEN_OR_STOP.findall(word)
        if found == [word]:
            tokens = self._spelling.stem(_REGULAR.get(word, word)) if word.isalpha() and len(word) > 2 else word
        else:
            tokens = " ".join([self[token] if len(token) > 2 else token for token in found])
        if len(self) > self._most:
            self.clear()
        if len(word) <= _LONGEST and (is_ascii or len(found) == 1):
            self[word] = tokens
        return tokens


class Tokeniser:
    def __init__(self, spelling: Spelling, words_kept: int = 20_000) -> None:
        self._spelling = spelling
        self._words = _Words(spelling, words_kept)

    def plain(self, text: str) -> str:
        """In one case, width and script, without emphasis. What was masked stays unfindable."""
        text = THOUSANDS.sub("", fold(text.replace(MASK, STOP)))
        for mark, replacement in _MARKS:  # Many times faster than one pattern for them all.
            text = text.replace(mark, replacement)
        return text if text.isascii() else self._spelling.simplified(text)

    def joined(self, plain: str) -> str:
        """Its tokens, with a space between."""
        words = plain.replace(".", " ").replace(STOP, f" {STOP} ").split()
        return " ".join(filter(None, map(self._words.__getitem__, words)))

    def tokens(self, plain: str) -> list[str]:
        return self.joined(plain).split()

    def spaced(self, text: str) -> str:
        """Its tokens with a space on each side, so that finding a key or a phrase is finding a substring."""
        return f" {self.joined(self.plain(text))} "


def spaced(tokens: Sequence[str]) -> str:
    return f" {' '.join(tokens)} "


def pairs_in(tokens: Sequence[str]) -> list[str]:
    return list(map(" ".join, pairwise(tokens)))
