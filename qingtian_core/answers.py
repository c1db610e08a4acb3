"""What callers get back. Every front door sends these values, field for field."""

import datetime as dt
from enum import StrEnum
from typing import Self

from attrs import frozen

from qingtian_core.days import DateRange
from qingtian_core.outcomes import Gap, Status
from qingtian_core.problems import Fault, Problem, Refusal
from qingtian_core.questions.reading import Interpretation
from qingtian_core.records.dating import DateBasis
from qingtian_core.scopes import Binding, Evidence, Role, Scope, Speaker

CONFLICT_COPY = "+conflict"
"""Ends the `type` of a source that a sync program made when two edits clashed."""


@frozen
class Source:
    id: str
    store: str
    path: str
    type: str
    date: dt.date | None
    date_basis: DateBasis | None
    role: Role
    scope: Scope
    sha256: str
    modified: dt.datetime


@frozen
class Item:
    id: str
    source: str
    date: dt.date | None
    scope: Scope
    heading: str
    lines: tuple[int, int]
    cut: bool
    text: str
    project: str | None = None
    speaker: Speaker | None = None
    """In a chat."""


@frozen
class ProjectState:
    """The checkpoint, as ids of items."""

    done: tuple[str, ...]
    open: tuple[str, ...]
    next: tuple[str, ...]
    decisions: tuple[str, ...]


@frozen
class Day:
    date: dt.date
    status: Status


@frozen
class Fallback:
    status: Status
    days: tuple[Day, ...]
    sources: tuple[Source, ...]
    items: tuple[Item, ...]
    project_state: ProjectState | None


@frozen
class Related:
    sources: tuple[Source, ...]
    items: tuple[Item, ...]


class Reply:
    """What every result has. A failure is a value, until the caller asks for an exception."""

    __slots__ = ()
    status: Status
    error: Problem | None
    receipt: str | None

    def raise_for_failure(self) -> Self:
        """Raises `Refusal` if refused and `Fault` if failed. `no_match` and `partial` are answers."""
        if self.error is None:
            return self
        raise (Refusal if self.status is Status.REFUSED else Fault).of(self.error)


@frozen(kw_only=True)
class Answer(Reply):
    status: Status
    summary: str
    interpreted_as: Interpretation | None = None
    timezone: str
    date_range: DateRange | None = None
    stores_read: tuple[str, ...] = ()
    dates_read: tuple[dt.date, ...] = ()
    days: tuple[Day, ...] = ()
    sources: tuple[Source, ...] = ()
    items: tuple[Item, ...] = ()
    items_returned: int = 0
    project_state: ProjectState | None = None
    truncated: bool = False
    omitted: tuple[str, ...] = ()
    fallback: Fallback | None = None
    related: Related | None = None
    missing_terms: tuple[str, ...] = ()
    gaps: tuple[Gap, ...] = ()
    gaps_total: int = 0
    skipped: tuple[Gap, ...] = ()
    skipped_total: int = 0
    error: Problem | None = None
    receipt: str | None = None

    def __attrs_post_init__(self) -> None:
        # The outcome types guard the core. This guards an answer that is built or decoded elsewhere.
        behind = self.fallback is not None and self.fallback.status in (Status.PARTIAL, Status.FAILED)
        days_proved = all(day.status is Status.NO_MATCH for day in self.days)
        proved = self.stores_read and days_proved and (behind or not (self.gaps or self.gaps_total))
        if self.status is Status.NO_MATCH and not proved:
            raise ValueError("no_match needs every store that could hold an answer to be read")
        if bool(self.items) != (self.status in (Status.FOUND, Status.PARTIAL)):
            raise ValueError("found and partial, and nothing else, have items")
        if bool(self.error) != (self.status in (Status.FAILED, Status.REFUSED)):
            raise ValueError("failed and refused, and nothing else, have an error")


@frozen(kw_only=True)
class Shown(Reply):
    status: Status
    source: Source | None = None
    date: dt.date | None = None
    heading: str = ""
    lines: tuple[int, int] | None = None
    text: str = ""
    assistant_lines: tuple[tuple[int, int], ...] = ()
    """Those of `lines` that an assistant said, and that are no evidence."""
    next: str | None = None
    """The id of the next page, if it was fetched in pages."""
    error: Problem | None = None
    receipt: str | None = None


@frozen
class ListedEntry:
    id: str
    heading: str
    lines: tuple[int, int]
    date: dt.date | None
    scope: Scope
    project: str | None
    evidence: Evidence
    speaker: Speaker | None


class State(StrEnum):
    """How far we got with a file. That the host uses it is another matter, which no file shows."""

    DISCOVERED = "discovered"
    READ = "read"
    PARSED = "parsed"


@frozen
class ListedSource(Source):
    binding: Binding | None
    format: str | None
    """These two are for an agent's files."""
    state: State
    entries: tuple[ListedEntry, ...]


class Extent(StrEnum):
    AVAILABLE = "available"
    PARTIAL = "partial"
    UNAVAILABLE = "unavailable"


@frozen(kw_only=True)
class ListedStore:
    name: str
    host: str | None
    """None for a store of work records."""
    account: str | None
    machine: str | None
    root: str | None
    coverage: Extent
    files: int
    roles: dict[Role, int]
    entries: int | None
    """None until its files are parsed."""
    used_by_host: str = "unknown"
    shared: str = "unknown"
    """Only watching the host could show either, and we read nothing but its files."""


@frozen(kw_only=True)
class Inventory(Reply):
    status: Status
    stores: tuple[ListedStore, ...] = ()
    sources: tuple[ListedSource, ...] = ()
    gaps: tuple[Gap, ...] = ()
    skipped: tuple[Gap, ...] = ()
    error: Problem | None = None
    receipt: str | None = None


@frozen
class StoreCount:
    store: str
    sources: int
    undated: int
    parsed: int
    """How many were new or changed."""
    newest: dt.date | None


@frozen(kw_only=True)
class Indexed(Reply):
    status: Status
    stores: tuple[StoreCount, ...] = ()
    gaps: tuple[Gap, ...] = ()
    error: Problem | None = None
    receipt: str | None = None


@frozen(kw_only=True)
class Browsed(Reply):
    """What each of the explorer's replies that quotes no text has."""

    status: Status
    stores_read: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    """Those whose headings it gives."""
    gaps: tuple[Gap, ...] = ()
    error: Problem | None = None
    receipt: str | None = None
