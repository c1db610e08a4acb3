"""Topic words beside a date: they rank the days' passages, and those not mentioned are named."""

import re
from collections.abc import Sequence

from attrs import frozen

from qingtian_core.recall.budget import Passage, Passages
from qingtian_core.recall.hits import Hit
from qingtian_core.written import fold

_MOST_FILES = 50
_HAN = re.compile("[\u3400-\u9fff]{2,}")


@frozen
class Mentions:
    ranked: tuple[Passage, ...] = ()
    missing: tuple[str, ...] = ()


def mentions(hits: Sequence[Hit], passages: Passages, terms: Sequence[str], also: Sequence[str]) -> Mentions:
    """Past `_MOST_FILES`, only the newest are searched, so no term is called missing."""
    if not terms and not also:
        return Mentions()
    newest = sorted(hits, key=lambda hit: hit.day)[::-1][:_MOST_FILES]
    passages.expect(newest)
    pieces = {piece for term in (*terms, *map(fold, also)) for piece in _pieces(term) if piece}
    texts = {passage: fold("\n".join(passage.lines)) for hit in newest for passage in passages.of(hit)}
    held = {passage: {piece for piece in pieces if piece in text} for passage, text in texts.items()}
    ranked = sorted((passage for passage in held if held[passage]), key=lambda passage: -len(held[passage]))
    present = set[str]().union(*held.values())
    missing = [part for term in terms for part in _absent(term, present)] if len(hits) <= _MOST_FILES else []
    return Mentions(tuple(ranked), tuple(missing))


def _pieces(term: str) -> list[str]:
    """Chinese has no spaces, so it is looked for in overlapping pairs."""
    return [term[at : at + 2] for at in range(len(term) - 1)] if _HAN.fullmatch(term) else [term]


def _absent(term: str, present: set[str]) -> list[str]:
    if not _HAN.fullmatch(term):
        return [] if term in present else [term]
    covered = {at + step for at, piece in enumerate(_pieces(term)) if piece in present for step in (0, 1)}
    return _HAN.findall("".join(" " if at in covered else character for at, character in enumerate(term)))
