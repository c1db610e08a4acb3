"""What `verify` and `compare` return."""

import datetime as dt
from enum import StrEnum

from attrs import frozen

from qingtian_core.answers import Item, Reply, Source
from qingtian_core.days import DateRange
from qingtian_core.outcomes import Gap, Status
from qingtian_core.problems import Problem
from qingtian_core.questions.reading import Interpretation


class Mention(StrEnum):
    """Never "true": a record may quote a claim in order to refute it."""

    MENTIONED = "mentioned"
    NOT_MENTIONED = "not_mentioned"
    UNKNOWN = "unknown"


@frozen
class Claim:
    claim: str
    status: Mention
    items: tuple[Item, ...] = ()


@frozen(kw_only=True)
class Checked(Reply):
    status: Status
    summary: str
    timezone: str
    stores_read: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    truncated: bool = False
    omitted: tuple[str, ...] = ()
    gaps: tuple[Gap, ...] = ()
    gaps_total: int = 0
    error: Problem | None = None
    receipt: str | None = None


@frozen(kw_only=True)
class Verification(Checked):
    interpreted_as: Interpretation | None = None
    date_range: DateRange | None = None
    claims: tuple[Claim, ...] = ()

    @property
    def items(self) -> tuple[Item, ...]:
        return tuple(item for claim in self.claims for item in claim.items)


@frozen
class Missing:
    """A side that does not exist, is hidden, or could not be read."""

    found: bool = False


@frozen
class Side:
    found: bool
    date: dt.date | None
    sources: tuple[Source, ...]


@frozen
class Changes:
    completed: tuple[Item, ...] = ()
    added: tuple[Item, ...] = ()
    dropped: tuple[Item, ...] = ()
    still_open: tuple[Item, ...] = ()


MISSING, NO_CHANGES = Missing(), Changes()


@frozen(kw_only=True)
class Comparison(Checked):
    baseline: Side | Missing = MISSING
    candidate: Side | Missing = MISSING
    comparable: bool = False
    changed_fields: tuple[str, ...] = ()
    changes: Changes = NO_CHANGES
    consistency: str = "ordered_independent_point_reads"

    @property
    def items(self) -> tuple[Item, ...]:
        changes = self.changes
        return (*changes.completed, *changes.added, *changes.dropped, *changes.still_open)
