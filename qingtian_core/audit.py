"""The two rows that every call leaves. Neither has a place for a record's text."""

from attrs import field, frozen

from qingtian_core.answers import Answer, Browsed, Indexed, Inventory, Shown, Source
from qingtian_core.checks.results import Comparison, Side, Verification
from qingtian_core.credentials import Operation
from qingtian_core.days import DateRange
from qingtian_core.outcomes import Status
from qingtian_core.problems import Code

Audited = Answer | Verification | Comparison | Shown | Inventory | Indexed | Browsed


@frozen
class Admission:
    operation: Operation
    credential: str
    credential_version: int | None
    stores: tuple[str, ...]
    denied: Code | None
    subject: str = field(repr=False)
    """The question or the id. A sink keeps only its keyed hash."""


@frozen
class Citation:
    id: str
    store: str
    path: str
    sha256: str
    lines: tuple[tuple[int, int], ...]


@frozen
class Conclusion:
    status: Status
    error: Code | None = None
    date_range: DateRange | None = None
    stores_read: tuple[str, ...] = ()
    gaps_total: int = 0
    sources: tuple[Citation, ...] = ()


def conclusion_of(reply: Audited) -> Conclusion:
    code = reply.error.code if reply.error else None
    if isinstance(reply, Shown):
        shown = (_citation(reply.source, [reply.lines]),) if reply.source and reply.lines else ()
        return Conclusion(reply.status, code, stores_read=tuple(source.store for source in shown), sources=shown)
    if isinstance(reply, Browsed):
        outlined = tuple(_citation(source, []) for source in reply.sources)
        return Conclusion(reply.status, code, None, reply.stores_read, len(reply.gaps), outlined)
    if isinstance(reply, Inventory | Indexed):  # A listing quotes nothing.
        stores = reply.stores if isinstance(reply, Indexed) else reply.sources
        return Conclusion(reply.status, code, None, tuple(dict.fromkeys(s.store for s in stores)), len(reply.gaps))
    parts = [part for part in (reply, reply.fallback, reply.related) if part] if isinstance(reply, Answer) else [reply]
    sides = (reply.baseline, reply.candidate) if isinstance(reply, Comparison) else ()
    items = [item for part in parts for item in part.items]
    named = (*parts, *(side for side in sides if isinstance(side, Side)))
    sources = {source.id: source for part in named for source in part.sources}
    days = None if isinstance(reply, Comparison) else reply.date_range
    cited = tuple(_citation(s, [item.lines for item in items if item.source == s.id]) for s in sources.values())
    return Conclusion(reply.status, code, days, reply.stores_read, reply.gaps_total, cited)


def _citation(source: Source, lines: list[tuple[int, int]]) -> Citation:
    return Citation(source.id, source.store, source.path, source.sha256, tuple(lines))
