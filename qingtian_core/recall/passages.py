"""An entry of a file that has just been read, and the item that quotes it."""

from collections.abc import Collection, Iterable

from attrs import define, frozen

from qingtian_core.answers import Item, ProjectState, Source
from qingtian_core.ids import entry_id
from qingtian_core.language.words import Mark
from qingtian_core.recall import cutting
from qingtian_core.records.entries import Entry
from qingtian_core.stores.survey import Opened


@define
class Budget:
    items: int
    characters: int

    def spend(self, text: str) -> None:
        self.items -= 1
        self.characters -= len(text)


@frozen(eq=False)
class Passage:
    opened: Opened
    entry: Entry

    @property
    def id(self) -> str:
        return entry_id(self.opened.source.id, self.entry.key)

    @property
    def lines(self) -> list[str]:
        return self.opened.text.of(self.entry)

    def item(self, text: str, skipped_lines: int = 0) -> Item:
        entry, first = self.entry, self.entry.first + skipped_lines
        lines, cut = (first, first + text.count("\n")), len(text) < cutting.length(self.lines)
        about = entry.dating.day, entry.scope, entry.heading
        return Item(self.id, self.opened.source.id, *about, lines, cut, text, entry.project, entry.speaker)


@frozen
class Quotes:
    items: tuple[Item, ...] = ()
    sources: tuple[Source, ...] = ()
    project_state: ProjectState | None = None
    omitted: tuple[str, ...] = ()

    def __add__(self, other: "Quotes") -> "Quotes":
        items = {item.id: item for item in (*self.items, *other.items)}
        sources = {source.id: source for source in (*self.sources, *other.sources)}
        omitted = tuple(name for name in (*self.omitted, *other.omitted) if name not in items)
        return Quotes(tuple(items.values()), tuple(sources.values()), self.project_state, omitted)


def sources_of(passages: Iterable[Passage]) -> tuple[Source, ...]:
    return tuple({passage.opened.source.id: passage.opened.source for passage in passages}.values())


def checkpoint_of(passages: Collection[Passage]) -> ProjectState | None:
    state = {mark.value: tuple(passage.id for passage in passages if mark in passage.entry.marks) for mark in Mark}
    return ProjectState(**state) if any(state.values()) else None
