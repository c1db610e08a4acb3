"""Quotes ranked matches from the files as they are now, around the lines that answer."""

from collections.abc import Sequence

from qingtian_core import limits
from qingtian_core.answers import Item
from qingtian_core.ids import entry_id, source_id
from qingtian_core.recall import cutting
from qingtian_core.recall.passages import Budget, Passage, Quotes, checkpoint_of, sources_of
from qingtian_core.search.chunks import Chunk, Part
from qingtian_core.search.ranking import Match, Ranking
from qingtian_core.search.tokens import Tokeniser
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.survey import Survey

_REPEAT = 0.75
"""Each further entry of one file counts for so much less, so that other files are heard."""
_USUAL_SHARE, _LEAST_WORTH_QUOTING = 4, 160
_READ_TOGETHER = 6


def passage_of(survey: Survey, shelf: Shelf, chunk: Chunk, part: Part) -> Passage:
    opened = survey.open(shelf, chunk.path, as_indexed=chunk.file)
    return Passage(opened, opened.text.record.entries[part.entry])


def id_of(match: Match) -> str:
    return entry_id(source_id(match.shelf.store.name, match.chunk.path), match.part.key)


def quote_matches(matches: Sequence[Match], ranking: Ranking, survey: Survey, budget: Budget) -> Quotes:
    matches, most = spread(matches), max(budget.characters // _USUAL_SHARE, 1_000)
    quoted: dict[Passage, Item] = {}
    for at, match in enumerate(matches):
        if budget.items <= 0 or budget.characters < (_LEAST_WORTH_QUOTING if quoted else 1):
            break
        if not survey.has_read(match.shelf, match.chunk.path):
            soon = matches[at : at + min(budget.items, _READ_TOGETHER)]
            survey.read_ahead(match.shelf, (each.chunk.path for each in soon if each.shelf is match.shelf))
        passage = passage_of(survey, match.shelf, match.chunk, match.part)
        room = budget.characters if at == len(matches) - 1 else min(budget.characters, most)
        item = quoted[passage] = excerpt(passage, ranking, match.shelf.search.tokeniser, room)
        budget.spend(item.text)
    omitted = tuple(map(id_of, matches[len(quoted) : len(quoted) + limits.OMITTED_LISTED]))
    return Quotes(tuple(quoted.values()), sources_of(quoted), checkpoint_of(quoted), omitted)


def spread(matches: Sequence[Match]) -> list[Match]:
    discounts: dict[int, float] = {}

    def worth(match: Match) -> float:
        discount = discounts[match.chunk.order] = discounts.get(match.chunk.order, -1) * _REPEAT
        return match.score * discount

    ranked = sorted(matches, key=worth)
    if not any(match.chunk.curated for match in ranked):
        return ranked
    # Among the places that agents' matches have earned, their summaries and registries take the first.
    agents = iter(sorted((match for match in ranked if match.shelf.store.agent), key=lambda m: not m.chunk.curated))
    return [next(agents) if match.shelf.store.agent else match for match in ranked]


def excerpt(passage: Passage, ranking: Ranking, tokeniser: Tokeniser, room: int) -> Item:
    lines = passage.lines
    if cutting.length(lines) <= room:
        return passage.item("\n".join(lines))

    def worth(text: str) -> float:
        tokens = tokeniser.spaced(text)
        return sum(rarity for key, rarity in ranking.rarities.items() if f" {key} " in tokens)

    best = max(range(len(lines)), key=lambda at: worth(lines[at]))
    if len(lines[best]) > room:
        step = max(room // 2, 1)
        middle = max(range(0, len(lines[best]), step), key=lambda at: worth(lines[best][at : at + room]))
        return passage.item(cutting.from_character(lines[best], middle, room), best)
    first, last = cutting.around(lines, best, best, room)
    return passage.item("\n".join(lines[first : last + 1]), first)
