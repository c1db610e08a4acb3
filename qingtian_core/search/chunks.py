"""What the search index holds: a few neighbouring entries of one file and one day, as tokens."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple, Protocol

from attrs import frozen

from qingtian_core.agents.chats import CHAT_FORMAT
from qingtian_core.days import DateRange
from qingtian_core.masking import mask_name
from qingtian_core.records.entries import Entry, Record
from qingtian_core.records.paths import stem_of
from qingtian_core.scopes import CURATED, Role, Scope
from qingtian_core.search.readings import lines_displayed_otherwise, other_spellings
from qingtian_core.search.tokens import STOP, Tokeniser

_CHUNK_CHARACTERS = 12_000
TAIL_LINES, _TAIL_CHARACTERS = 3, 2_000
_DAY_BITS = 42
TITLED = "^"
"""Before a key: the file's name or title has it."""


class Part(NamedTuple):
    entry: int
    """Its place among the record's entries."""
    key: str
    tokens: str
    tail: str
    """More tokens that a claim may be in: the rest of a paragraph that was cut, and lines as they are displayed."""


@frozen(cache_hash=False, eq=False)
class Chunk:
    """Its keys are the tokens and the pairs in its context and in each part with its tail, and the `TITLED` ones."""

    path: str
    file: int
    """The record's fingerprint."""
    order: int
    """Later days are greater. No two chunks share one, so "the newest N" never depends on an index's history."""
    day: date | None
    scope: Scope
    context: str
    """The tokens of the file's folders, name and title."""
    parts: tuple[Part, ...]
    curated: bool = False
    hearsay: bool = False


@frozen
class Within:
    """Applied before anything is counted or ranked."""

    days: tuple[DateRange, ...] | None = None
    scopes: frozenset[Scope] | None = None
    hearsay: bool = False
    """What assistants said is searched apart from everything else, and is in no other count."""
    only_curated: bool = False


ChunksOf = Callable[[Collection[int]], Iterable[tuple[int, Sequence[Chunk]]]]


class SearchIndex(Protocol):
    """A cache for one store. Every result is a function of the chunks that it holds, and of nothing else."""

    def generation(self) -> int:
        """The sum of the fingerprints of the files that it holds now."""

    def sync(self, files: Collection[int], chunks_of: ChunksOf) -> None:
        """Drops every other file, and adds whatever `chunks_of` gives for those that it lacks."""

    def count(self, key: str | None, within: Within) -> int:
        """How many chunks have the key, or how many there are."""

    def newest(self, keys: Collection[str], within: Within, limit: int, offset: int = 0) -> Sequence[Chunk]:
        """Those with every key, by descending `order`."""

    def heaviest(self, weights: Mapping[str, int], within: Within, limit: int) -> Sequence[Chunk]:
        """Up to `limit` by the sum of their keys' weights, without any that tie with one left out."""

    def reaching(self, weights: Mapping[str, int], least: int, within: Within) -> Iterator[Chunk]:
        """Every one whose keys weigh at least so much together, by descending `order`."""

    def close(self) -> None: ...


def orders_of(days: DateRange) -> tuple[int, int]:
    return days.start.toordinal() << _DAY_BITS, ((days.end.toordinal() + 1) << _DAY_BITS) - 1


def chunks_of(path: str, record: Record, lines: list[str], tokeniser: Tokeniser) -> Iterator[Chunk]:
    entries = record.entries
    if record.role is Role.WORKING:
        return
    title = next((e.heading for e in entries[:2] if e.heading and e.dating.day == record.dating.day), "")
    shown = mask_name(path)
    folders = "" if record.role else shown.rpartition("/")[0]  # A host names its own folders, and a model a chat.
    context = tokeniser.spaced("" if record.format == CHAT_FORMAT else f"{folders}, {stem_of(shown)}, {title}")
    # One conversion for the whole file is much cheaper than one for each entry.
    plain = tokeniser.plain("\n".join(lines)).split("\n")
    for number, run in enumerate(_runs(entries, lines)):
        first = entries[run[0]]
        day = first.dating.day
        order = ((day.toordinal() if day else 0) << _DAY_BITS) + (record.fingerprint - number) % (1 << _DAY_BITS)
        parts = tuple(_part(place, entries, lines, plain, tokeniser) for place in run)
        standing = record.role in CURATED, first.is_hearsay
        yield Chunk(path, record.fingerprint, order, day, first.scope, context, parts, *standing)


def _runs(entries: Sequence[Entry], lines: list[str]) -> Iterator[list[int]]:
    places = sorted(range(len(entries)), key=lambda place: entries[place].is_hearsay)
    for _, alike in groupby(places, lambda at: (entries[at].dating.day, entries[at].scope, entries[at].is_hearsay)):
        run, size = list[int](), 0
        for place in alike:
            if size > _CHUNK_CHARACTERS:
                yield run
                run, size = [], 0
            run.append(place)
            size += sum(map(len, lines[entries[place].first - 1 : entries[place].last]))
        yield run


def _part(place: int, entries: Sequence[Entry], lines: list[str], plain: list[str], tokeniser: Tokeniser) -> Part:
    entry = entries[place]
    labelled = entry.speaker and not entry.continues and lines[entry.first - 1].startswith("[")  # That line is ours.
    own = plain[entry.first - (not labelled) : entry.last]
    heading = tokeniser.plain(entry.heading) + STOP if entry.continues and not entry.speaker else ""
    following = entries[place + 1] if place + 1 < len(entries) else None
    tail = ""
    if following and following.continues and following.first == entry.last + 1:
        tail = "\n".join(plain[entry.last : min(following.last, entry.last + TAIL_LINES)])[:_TAIL_CHARACTERS]
    if differing := lines_displayed_otherwise(own):
        tail += f"{STOP}{differing}"
    # These go first, so that they never come between the two halves of a phrase.
    others = other_spellings("\n".join(lines[entry.first - 1 : entry.last]))
    tokens = tokeniser.joined("\n".join([others and tokeniser.plain(others + STOP), heading, *own]))
    return Part(place, entry.key, f" {tokens} ", tail and f"{tokeniser.joined(tail)} ")
