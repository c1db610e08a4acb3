"""Chooses what to quote when not everything fits.

The checkpoint goes in first. Its parts take turns, and within a part the later section goes
first, being the newer state. In the first turn the parts share the characters, so that one long
plan cannot crowd out what is open. Other sections follow, and bare headings come last.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import TypeVar

from attrs import define, frozen

from qingtian_core import limits
from qingtian_core.answers import Item, ProjectState, Source
from qingtian_core.ids import entry_id
from qingtian_core.language.words import Mark
from qingtian_core.recall import cutting
from qingtian_core.recall.hits import Hit
from qingtian_core.records.entries import Entry
from qingtian_core.stores.survey import Opened, Survey

T = TypeVar("T")
_SHORTEST_PART_OF_A_LINE = 80


@define
class Budget:
    items: int
    characters: int


@frozen(eq=False)
class Passage:
    hit: Hit
    opened: Opened
    entry: Entry

    @property
    def id(self) -> str:
        return entry_id(self.opened.source.id, self.entry.key)

    @property
    def lines(self) -> list[str]:
        return self.opened.text.of(self.entry)


@frozen
class Quotes:
    items: tuple[Item, ...] = ()
    sources: tuple[Source, ...] = ()
    project_state: ProjectState | None = None
    omitted: tuple[str, ...] = ()

    @property
    def truncated(self) -> bool:
        return bool(self.omitted) or any(item.cut for item in self.items)


class Passages:
    """The hits' entries. A file is read when its first entry is wanted."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._known: dict[Hit, list[Passage]] = {}

    def expect(self, hits: Sequence[Hit]) -> None:
        for shelf in dict.fromkeys(hit.shelf for hit in hits):
            self._survey.read_ahead(shelf, (hit.path for hit in hits if hit.shelf is shelf))

    def of(self, hit: Hit) -> list[Passage]:
        if hit not in self._known:
            opened = self._survey.open(hit.shelf, hit.path)
            self._known[hit] = [Passage(hit, opened, entry) for entry in hit.entries(opened.text)]
        return self._known[hit]

    def ids(self, hit: Hit) -> list[str]:
        read = self._survey.is_open(hit.shelf, hit.path)
        return [passage.id for passage in self.of(hit)] if read else [hit.source_id]


def quote(hits: Sequence[Hit], passages: Passages, budget: Budget, ranked: Sequence[Passage] = ()) -> Quotes:
    """`hits` are in the order to present them in. `ranked` passages mention the topic, and lead."""
    if not hits:
        return Quotes()
    newest_first = sorted(hits, key=lambda hit: hit.day)[::-1]
    passages.expect(newest_first[: budget.items])
    leaders, others = _in_turn(newest_first, passages, ranked, budget.items)
    texts = _fit(leaders, others, budget)

    place = {hit: at for at, hit in enumerate(hits)}
    rank = {passage: at for at, passage in enumerate(ranked)}
    chosen = sorted(texts, key=lambda p: (rank.get(p, len(rank)), place[p.hit], p.entry.first))
    items = tuple(_item(passage, texts[passage]) for passage in chosen)
    left_out = _unique(chain.from_iterable(map(passages.ids, newest_first)), {item.id for item in items})
    state = {mark.value: tuple(p.id for p in chosen if mark in p.entry.marks) for mark in Mark}
    return Quotes(
        items,
        tuple({passage.opened.source.id: passage.opened.source for passage in chosen}.values()),
        ProjectState(**state) if any(state.values()) else None,
        tuple(islice(left_out, limits.OMITTED_LISTED)),
    )


def _in_turn(
    hits: list[Hit], passages: Passages, ranked: Sequence[Passage], most: int
) -> tuple[list[Passage], list[Passage]]:
    """The first turn's passages, and those that follow: `most` in all."""

    def marked(mark: Mark) -> Iterator[Passage]:
        holders = (hit for hit in hits if mark in hit.marks)
        return (p for hit in holders for p in reversed(passages.of(hit)) if mark in p.entry.marks)

    def spread(wanted: Callable[[Entry], bool]) -> Iterator[Passage]:
        """Each file's first such section, then each one's second, so that every file is heard."""
        for start in range(0, len(hits), most):
            yield from _turns([p for p in passages.of(hit) if wanted(p.entry)] for hit in hits[start : start + most])

    if not most:
        return [], []
    seen: set[Passage] = set()
    queues = [_unique(queue, seen) for queue in (ranked, *map(marked, Mark))]
    leaders = list(islice(filter(None, (next(queue, None) for queue in queues)), most))
    rest = _unique(chain(spread(lambda entry: not entry.bare), spread(lambda entry: entry.bare)), seen)
    return leaders, list(islice(chain(_turns(queues), rest), most - len(leaders)))


def _turns(queues: Iterable[Iterable[Passage]]) -> Iterator[Passage]:
    return filter(None, chain.from_iterable(zip_longest(*queues)))


def _unique(values: Iterable[T], seen: set[T]) -> Iterator[T]:
    for value in values:
        if value not in seen:
            seen.add(value)
            yield value


def _fit(leaders: list[Passage], others: list[Passage], budget: Budget) -> dict[Passage, str]:
    whole = budget.characters
    lines = {passage: passage.lines for passage in leaders + others}
    sizes = [cutting.length(lines[passage]) for passage in leaders]
    texts: dict[Passage, str] = {}
    for at, passage in enumerate(leaders + others):
        room = _share(sizes[at:], budget.characters) if at < len(leaders) else budget.characters
        needed = cutting.opening(lines[passage], headed=bool(passage.entry.heading))
        if cutting.length(lines[passage]) <= room:
            text = "\n".join(lines[passage])
        elif needed <= budget.characters:
            text = cutting.at_line_end(lines[passage], max(room, needed))
        elif needed > whole and (not texts or room >= _SHORTEST_PART_OF_A_LINE):
            text = cutting.at_character(lines[passage], room if room >= _SHORTEST_PART_OF_A_LINE else budget.characters)
        else:
            continue
        if text:
            texts[passage] = text
            budget.items -= 1
            budget.characters -= len(text)
    return texts


def _share(sizes: list[int], room: int) -> int:
    """The level at which all fit, if those below it are whole and those above it are cut to it."""
    for taken, size in enumerate(sorted(sizes)):
        level = room // (len(sizes) - taken)
        if size > level:
            return level
        room -= size
    return max(sizes)


def _item(passage: Passage, text: str) -> Item:
    entry = passage.entry
    last = entry.first + text.count("\n")
    cut = len(text) < cutting.length(passage.lines)
    source = passage.opened.source.id
    return Item(passage.id, source, entry.dating.day, entry.scope, entry.heading, (entry.first, last), cut, text)
