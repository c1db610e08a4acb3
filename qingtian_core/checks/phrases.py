"""A claim as a phrase to look for: its words in order, whatever their case, width, script, spacing or emphasis."""

import re
from itertools import pairwise

from attrs import frozen

from qingtian_core.search.tokens import LETTERS, STOP, TOKEN, Tokeniser, keys_of, spaced

_PIECE = re.compile(rf"{TOKEN}|[^\s_]")
_LETTER = re.compile(LETTERS)
_EDGES = f" \t\n\"'“”‘’「」『』《》.:-–—_{STOP}"
# A line may wrap inside a quotation. A blank line or a new list item ends a phrase.
_GAP = r"[^\S\n]*+(?:\n[> \t]*+)?+"
_QUOTES = "\"'“”‘’「」『』"
_DASHES = "-–—‑−"
_MOST_KEYS = 24


@frozen
class Phrase:
    keys: frozenset[str]
    """Every chunk that holds the phrase has these."""
    tokens: str
    pattern: re.Pattern[str]
    """For text that `Tokeniser.plain` has been over."""


def phrase_of(claim: str, tokeniser: Tokeniser) -> Phrase | None:
    """None if it has no words."""
    plain = tokeniser.plain(claim).strip(_EDGES)
    tokens, pieces = tokeniser.tokens(plain), list(_PIECE.finditer(plain))
    if not set(tokens) - {STOP}:
        return None
    pieces = [piece for piece in pieces if not _is_a_hyphen(plain, piece)]
    pattern = _start(pieces[0][0]) + _spelt(pieces[0][0])
    for before, piece in pairwise(pieces):
        pattern += _between(before, piece) + _spelt(piece[0])
    keys = keys_of(tokens[:_MOST_KEYS])
    pairs = frozenset(key for key in keys if " " in key)
    return Phrase(pairs or frozenset(keys), spaced(tokens), re.compile(pattern + _end(pieces[-1][0])))


def _is_a_hyphen(text: str, piece: re.Match[str]) -> bool:
    """Between two words it is only a way of spacing them: dry-run, dry run."""
    neighbours = text[piece.start() - 1 : piece.start()], text[piece.end() : piece.end() + 1]
    return piece[0] == "-" and all(map(_LETTER.match, neighbours))


def _spelt(piece: str) -> str:
    return next((f"[{alike}]" for alike in (_QUOTES, _DASHES) if piece in alike), re.escape(piece))


def _between(before: re.Match[str], after: re.Match[str]) -> str:
    """Two words, or two numbers, must stay two. Anything else may touch."""
    left, right = before[0][-1], after[0][0]
    words, numbers = _LETTER.match(left) and _LETTER.match(right), left.isdigit() and right.isdigit()
    if (words or numbers) and before.end() == after.start():  # One very long word, cut into two tokens.
        return ""
    apart = r"(?=[-_\s])" if words or numbers else ""
    return f"{apart}{'[-_]' if words else '_'}*+{_GAP}_*+"


def _start(piece: str) -> str:
    if piece[0].isdigit():
        return r"(?<![0-9])(?<![0-9]\.)"  # 1731 is not in 21731, nor in 2.1731.
    return f"(?<!{LETTERS})" if _LETTER.match(piece) else ""


def _end(piece: str) -> str:
    if piece[-1].isdigit():
        return r"(?![0-9]|\.[0-9])"
    return rf"(?!{LETTERS}|\+\+|#(?!\w))" if _LETTER.match(piece[-1]) else ""
