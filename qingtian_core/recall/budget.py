"""Chooses what to quote when not everything fits.

The checkpoint goes in first. Its parts take turns, and within a part the later section goes
first, being the newer state. In the first turn the parts share the characters, so that one long
plan cannot crowd out what is open. Other sections follow, and bare headings come last.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import TypeVar

from qingtian_core import limits
from qingtian_core.answers import Item
from qingtian_core.language.words import Mark
from qingtian_core.recall import cutting
from qingtian_core.recall.hits import Hit
from qingtian_core.recall.passages import Budget, Passage, Quotes, checkpoint_of, sources_of
from qingtian_core.records.entries import Entry
from qingtian_core.search.quoting import excerpt, spread
from qingtian_core.search.ranking import Match, Ranking
from qingtian_core.stores.survey import Survey

T = TypeVar("T")
_SHORTEST_PART_OF_A_LINE = 80
_UNRANKED = Ranking()


class Passages:
    """The hits' entries. A file is read when its first entry is wanted."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._known: dict[Hit, list[Passage]] = {}
        self.hit_of: dict[Passage, Hit] = {}

    def expect(self, hits: Sequence[Hit]) -> None:
        for shelf in dict.fromkeys(hit.shelf for hit in hits):
            self._survey.read_ahead(shelf, (hit.path for hit in hits if hit.shelf is shelf))

    def of(self, hit: Hit) -> list[Passage]:
        if hit not in self._known:
            opened = self._survey.open(hit.shelf, hit.path)
            self._known[hit] = [Passage(opened, entry) for entry in hit.entries(opened.text)]
            self.hit_of |= dict.fromkeys(self._known[hit], hit)
        return self._known[hit]

    def matching(self, matches: Sequence[Match], hits: Sequence[Hit]) -> Iterator[Passage]:
        by_file = {(hit.shelf, hit.path, hit.dated, hit.hearsay): hit for hit in hits}
        for match in matches:
            if hit := by_file.get((match.shelf, match.chunk.path, match.chunk.day, match.chunk.hearsay)):
                self._survey.open(hit.shelf, hit.path, as_indexed=match.chunk.file)
                yield from (passage for passage in self.of(hit) if passage.entry.key == match.part.key)

    def ids(self, hit: Hit) -> list[str]:
        read = self._survey.is_open(hit.shelf, hit.path)
        return [passage.id for passage in self.of(hit)] if read else [hit.source_id]


def quote(
    hits: Sequence[Hit], passages: Passages, budget: Budget, matches: Sequence[Match] = (), ranking: Ranking = _UNRANKED
) -> Quotes:
    """`hits` are in the order to present them in. Those of their entries that match a topic lead."""
    if not hits:
        return Quotes()
    newest_first = sorted(hits, key=lambda hit: (not hit.hearsay, hit.is_curated, hit.day))[::-1]
    passages.expect(newest_first[: budget.items])
    ranked = list(islice(passages.matching(spread(matches), hits), budget.items)) if matches else []
    leaders, others = _in_turn(newest_first, passages, ranked, budget.items)

    def shortened(passage: Passage, room: int) -> Item | None:
        tokeniser = passages.hit_of[passage].shelf.search.tokeniser
        return (
            excerpt(passage, ranking, tokeniser, room) if passage in rank and room >= _SHORTEST_PART_OF_A_LINE else None
        )

    place = {hit: at for at, hit in enumerate(hits)}
    rank = {passage: at for at, passage in enumerate(ranked)}
    quoted = _fit(leaders, others, budget, shortened)
    chosen = sorted(quoted, key=lambda p: (rank.get(p, len(rank)), place[passages.hit_of[p]], p.entry.first))
    items = tuple(quoted[passage] for passage in chosen)
    left_out = _unique(chain.from_iterable(map(passages.ids, newest_first)), {item.id for item in items})
    return Quotes(items, sources_of(chosen), checkpoint_of(chosen), tuple(islice(left_out, limits.OMITTED_LISTED)))


def _in_turn(
    hits: list[Hit], passages: Passages, ranked: Sequence[Passage], most: int
) -> tuple[list[Passage], list[Passage]]:
    """The first turn's passages, and those that follow: `most` in all."""

    def marked(mark: Mark) -> Iterator[Passage]:
        holders = (hit for hit in hits if mark in hit.marks)
        return (p for hit in holders for p in reversed(passages.of(hit)) if mark in p.entry.marks)

    def each_file(wanted: Callable[[Entry], bool]) -> Iterator[Passage]:
        """Each file's first such section, then each one's second, so that every file is heard."""
        for start in range(0, len(hits), most):
            yield from _turns([p for p in passages.of(hit) if wanted(p.entry)] for hit in hits[start : start + most])

    if not most:
        return [], []
    seen: set[Passage] = set()
    queues = [_unique(queue, seen) for queue in (ranked, *map(marked, Mark))]
    leaders = list(islice(filter(None, (next(queue, None) for queue in queues)), most))
    rest = _unique(chain(each_file(lambda entry: not entry.bare), each_file(lambda entry: entry.bare)), seen)
    return leaders, list(islice(chain(_turns(queues), rest), most - len(leaders)))


def _turns(queues: Iterable[Iterable[Passage]]) -> Iterator[Passage]:
    return filter(None, chain.from_iterable(zip_longest(*queues)))


def _unique(values: Iterable[T], seen: set[T]) -> Iterator[T]:
    for value in values:
        if value not in seen:
            seen.add(value)
            yield value


def _fit(
    leaders: list[Passage], others: list[Passage], budget: Budget, shortened: Callable[[Passage, int], Item | None]
) -> dict[Passage, Item]:
    whole = budget.characters
    sizes = [cutting.length(passage.lines) for passage in leaders]
    items: dict[Passage, Item] = {}
    for at, passage in enumerate(leaders + others):
        lines = passage.lines
        room = _share(sizes[at:], budget.characters) if at < len(leaders) else budget.characters
        if cutting.length(lines) <= room:
            item = passage.item("\n".join(lines))
        elif around_the_topic := shortened(passage, room):
            item = around_the_topic
        elif (needed := cutting.opening(lines, headed=bool(passage.entry.heading))) <= budget.characters:
            item = passage.item(cutting.at_line_end(lines, max(room, needed)))
        elif needed > whole and (not items or room >= _SHORTEST_PART_OF_A_LINE):
            item = passage.item(
                cutting.at_character(lines, room if room >= _SHORTEST_PART_OF_A_LINE else budget.characters)
            )
        else:
            continue
        if item.text:
            items[passage] = item
            budget.spend(item.text)
    return items


def _share(sizes: list[int], room: int) -> int:
    """The level at which all fit, if those below it are whole and those above it are cut to it."""
    for taken, size in enumerate(sorted(sizes)):
        level = room // (len(sizes) - taken)
        if size > level:
            return level
        room -= size
    return max(sizes)
