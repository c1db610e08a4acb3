"""The one way that records, questions and claims are cut into tokens.

A token is a Chinese character, a word's stem or a run of digits. A key is a token, or two that stand
together: pairs find Chinese words without a dictionary, and versions, identifiers and phrases too.
"""

from collections.abc import Sequence
from typing import Protocol

from qingtian_core.language import LANGUAGES
from qingtian_core.masking import MASK
from qingtian_core.patterns import regex
from qingtian_core.written import fold

HAN = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
STOP = ","
LETTERS = rf"[^\W0-9_{HAN}]"
TOKEN = rf"[{HAN}]|[0-9]{{1,40}}|{LETTERS}{{1,40}}(?:\+\+|#(?!\w))?"
_TOKEN_OR_STOP = regex(rf" ?([a-z]{{1,40}}+(?=[ \n.,])|{TOKEN}|{STOP})")
"""Its first choice only finds a plain English word sooner."""
_THOUSANDS = regex(r",(?<=[0-9],)(?=[0-9]{3}(?![0-9]))")
_MARKS = (*((emphasis, "") for emphasis in ("~~", "==", "*", "`")), *((stop, STOP) for stop in ";!?。、"))
_GROUPS = [group.split() for language in LANGUAGES for group in language.irregular.split(",")]
_REGULAR = {form: group[0] for group in _GROUPS for form in group}


class Spelling(Protocol):
    """The port for what needs a dictionary."""

    def simplified(self, text: str) -> str:
        """Keeps every line where it is."""

    def stem(self, word: str) -> str: ...


class _Stems(dict[str, str]):
    def __init__(self, spelling: Spelling, most: int) -> None:
        self._spelling, self._most = spelling, most

    def __missing__(self, token: str) -> str:
        if len(self) > self._most:
            self.clear()
        stem = self[token] = (
            self._spelling.stem(_REGULAR.get(token, token)) if token.isalpha() and len(token) > 2 else token
        )
        return stem


class Tokeniser:
    def __init__(self, spelling: Spelling, stems_kept: int = 20_000) -> None:
        self._spelling = spelling
        self._stems = _Stems(spelling, stems_kept)

    def plain(self, text: str) -> str:
        """In one case, width and script, without emphasis. What was masked stays unfindable."""
        text = _THOUSANDS.sub("", fold(text.replace(MASK, STOP)))
        for mark, replacement in _MARKS:  # Many times faster than one pattern for them all.
            text = text.replace(mark, replacement)
        return text if text.isascii() else self._spelling.simplified(text)

    def tokens(self, plain: str) -> list[str]:
        return list(map(self._stems.__getitem__, _TOKEN_OR_STOP.findall(plain)))

    def spaced(self, text: str) -> str:
        """Its tokens with a space on each side, so that finding a key or a phrase is finding a substring."""
        return spaced(self.tokens(self.plain(text)))


def spaced(tokens: Sequence[str]) -> str:
    return f" {' '.join(tokens)} "


def keys_in(tokens: Sequence[str]) -> str:
    """Each token and each pair on a line of its own, some more than once. Every second pair is made in one join."""
    pieces = [""] * (2 * len(tokens))
    pieces[::2] = tokens
    lines = ["\n".join(tokens)]
    for joints in (" \n", "\n "):
        pieces[1::2] = (joints * (len(tokens) // 2 + 1))[: len(tokens)]
        lines.append("".join(pieces[:-1]))
    return "\n".join(lines)
