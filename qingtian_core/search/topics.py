"""A question's topic: the keys that rank entries, and the needs that say whether an entry is about it at all."""

from collections.abc import Iterator, Sequence, Set
from itertools import pairwise

from attrs import frozen

from qingtian_core.masking import MASK
from qingtian_core.patterns import regex
from qingtian_core.questions.subject import FAINT, SOFT
from qingtian_core.search.tokens import HAN, Tokeniser, pairs_in

_RUN = regex(
    rf"(?P<han>(?:[{SOFT}{FAINT}]?[{HAN}])+)"
    rf"|(?P<mark>[{SOFT}{FAINT}]?)(?P<word>(?![-_./:@])(?:[-_./:@]*[^\W_{HAN}])+(?:\+\+|#)?)"
)
_MARKED = regex(rf"([{SOFT}{FAINT}]?)(.)")
_CHARACTER, _BESIDE_FILLER, _FAINT, _PHRASE, _ALSO = 0.35, 0.5, 0.8, 0.4, 0.8
"""What a key counts for in ranking, beside 1 for a word or a pair of characters."""
_MOST_KEYS = 200


@frozen
class Need:
    """A word, or one character of one. Any of its keys meets it."""

    keys: tuple[str, ...]
    share: float
    """How much of a word it is."""
    label: str
    joins: bool = False
    """Its label continues the one before."""
    stand_in: str | None = None
    """A key that half meets it."""
    whole: bool = False
    """It takes all of its keys."""

    def is_in(self, held: Set[str]) -> bool:
        return held >= set(self.keys) if self.whole else not held.isdisjoint(self.keys)


@frozen
class Topic:
    needs: tuple[Need, ...]
    weights: dict[str, float]
    alternatives: tuple[tuple[Need, ...], ...] = ()
    """Synonyms and translations. Each that is wholly met stands for one word of the question."""

    @property
    def words(self) -> float:
        return sum(need.share for need in self.needs)


def topic_of(subject: str, also: Sequence[str], tokeniser: Tokeniser) -> Topic:
    weights: dict[str, float] = {}
    needs = _read(subject, weights, 1, tokeniser)
    if not needs and FAINT in subject:  # A question about "the plan" and nothing else.
        needs = _read(subject.replace(FAINT, ""), weights, 1, tokeniser)
    if MASK in subject:
        needs += (Need((MASK,), 1, MASK),)
    alternatives = tuple(filter(None, (_read(term, weights, _ALSO, tokeniser) for term in also)))
    if not needs and alternatives:
        return Topic(alternatives[0], weights, alternatives[1:])
    return Topic(needs, weights, alternatives)


def _read(text: str, weights: dict[str, float], factor: float, tokeniser: Tokeniser) -> tuple[Need, ...]:
    needs: list[Need] = []
    previous: tuple[str, int] | None = None

    def rank(key: str, weight: float) -> None:
        weights[key] = max(weights.get(key, 0), weight * factor)

    for run in _RUN.finditer(tokeniser.plain(text)):
        if len(weights) > _MOST_KEYS:
            break
        if run["han"]:
            marked = _MARKED.findall(run["han"])
            needs += _characters(marked)
            for key, weight in _han_keys(marked):
                rank(key, weight)
        elif run["mark"] != SOFT and (tokens := tokeniser.tokens(run["word"])):
            found = _words(run["word"], tokens)
            for key in (key for need in found for key in need.keys):
                rank(key, _FAINT if run["mark"] else 1)
            adjacent = [previous[0]] if previous and previous[1] + 1 == run.start() else []
            for pair in pairs_in([*adjacent, *tokens]):
                rank(pair, _PHRASE)
            needs += [] if run["mark"] else found
            previous = tokens[-1], run.end()
    return tuple(needs)


def _words(word: str, tokens: list[str]) -> list[Need]:
    """The parts of kiln-ctl are words. Those of 3.11, SE40 and an e-mail address mean something only together."""
    if len(tokens) > 2 and tokens[0] == "v":
        tokens = tokens[1:]
    if len(tokens) == 1 or (all(map(str.isalpha, tokens)) and "@" not in word):
        return [Need((token,), 1 if len(tokens) == 1 else 0.75, word) for token in tokens]
    return [Need(tuple(pairs_in(tokens)), 1, word, whole=True)]


def _han_keys(marked: list[tuple[str, str]]) -> Iterator[tuple[str, float]]:
    yield from ((character, _CHARACTER) for mark, character in marked if not mark)
    for (first_mark, first), (second_mark, second) in pairwise(marked):
        if not (first_mark == second_mark == SOFT):
            yield f"{first} {second}", _BESIDE_FILLER if first_mark or second_mark else 1


def _characters(marked: list[tuple[str, str]]) -> Iterator[Need]:
    """A character is met by a pair that it is in. One beside a filler may be a word, as in 查窑, or half of 检查."""
    for at, (mark, character) in enumerate(marked):
        if mark:
            continue
        pairs = {
            near: f"{marked[min(at, near)][1]} {marked[max(at, near)][1]}"
            for near in (at - 1, at + 1)
            if 0 <= near < len(marked)
        }
        joins = at > 0 and not marked[at - 1][0]
        if any(not marked[near][0] for near in pairs):
            yield Need(tuple(pairs.values()), 0.5, character, joins)
        elif soft := tuple(pair for near, pair in pairs.items() if marked[near][0] == SOFT):
            yield Need(soft, 0.5, min(soft).replace(" ", ""), stand_in=character)
        else:
            yield Need((character,), 0.5, character)
