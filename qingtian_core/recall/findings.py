"""What a search by date or by topic found, before it is put into words."""

from collections.abc import Sequence
from datetime import date

from attrs import frozen

from qingtian_core.answers import Day, Fallback
from qingtian_core.days import DateRange
from qingtian_core.outcomes import Gap, Outcome
from qingtian_core.recall.passages import Quotes

NOTHING = Quotes()


@frozen
class Findings:
    outcome: Outcome
    gaps: tuple[Gap, ...]
    quotes: Quotes
    related: Quotes = NOTHING
    related_because: str = ""
    """The name of the summary's clause about them."""
    missing: tuple[str, ...] = ()
    span: DateRange | None = None
    days: tuple[Day, ...] = ()
    days_found: Sequence[date] = ()
    records: int = 0
    fallback: Fallback | None = None
    earlier: Quotes = NOTHING
    by_topic: bool = False
    newest_mention: bool = False
    decided_by: tuple[str, ...] | None = None
    """The stores that decided it, if agents' stores were read beside them."""
    agents_holding: tuple[str, ...] = ()
    agents_gaps: tuple[Gap, ...] = ()
