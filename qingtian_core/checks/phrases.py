"""A claim as a phrase to look for: its words in order, whatever their case, width, script, spacing or emphasis."""

import re

from attrs import frozen

from qingtian_core.patterns import regex
from qingtian_core.search.readings import displayed
from qingtian_core.search.tokens import LETTERS, STOP, TOKEN, Tokeniser, pairs_in, spaced

# Words, whole numbers and punctuation must all agree. A line may wrap, in a quotation too, but a blank line or a
# new list item ends a phrase. A hyphen between two words is only a way of spacing them.
_PIECE = regex(
    rf"\n[^\S\n]*+(?:>[> ]*+|(?P<blank>(?=\n)))|(?<={LETTERS})-(?=\n?{LETTERS})"
    rf"|(?P<piece>[0-9]++(?:\.[0-9]++)++|{TOKEN}|[^\s_])"
)
_ALIKE = str.maketrans("'“”‘’「」『』–—‑−", '"' * 9 + "-" * 4)
_EDGES = f' \t\n"《》.:-_{STOP}'
_MOST_KEYS = 24


@frozen
class Phrase:
    keys: frozenset[str]
    """Every chunk that holds the phrase has these."""
    tokens: str
    pieces: tuple[str, ...]
    as_displayed: "Phrase | None"
    """If that differs."""

    def span_in(self, plain: str) -> tuple[int, int] | None:
        """Where it first is, in text that `Tokeniser.plain` has been over."""
        matches = _pieces(plain)
        joined = spaced([match[0].strip() or "\n" for match in matches])
        at = joined.find(spaced(self.pieces))
        if at < 0:
            return None
        first = joined.count(" ", 0, at)
        return matches[first].start(), matches[first + len(self.pieces) - 1].end()


def phrase_of(claim: str, tokeniser: Tokeniser) -> Phrase | None:
    """None if it has no words."""
    plain = tokeniser.plain(claim).translate(_ALIKE).strip(_EDGES)
    return _phrase(plain, tokeniser, _phrase(displayed(plain), tokeniser, None) if displayed(plain) != plain else None)


def _phrase(plain: str, tokeniser: Tokeniser, as_displayed: Phrase | None) -> Phrase | None:
    tokens = tokeniser.tokens(plain)
    if not set(tokens) - {STOP}:
        return None
    return Phrase(
        frozenset(pairs_in(tokens[:_MOST_KEYS]) or tokens),
        spaced(tokens),
        tuple(match[0].strip() or "\n" for match in _pieces(plain)),
        as_displayed,
    )


def _pieces(plain: str) -> list[re.Match[str]]:
    return [match for match in _PIECE.finditer(plain.translate(_ALIKE)) if match.lastgroup]
