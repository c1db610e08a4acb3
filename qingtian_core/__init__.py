"""Qingtian's rules, with no I/O. These are the values that the library returns."""

from qingtian_core.answers import (
    Answer,
    Day,
    Fallback,
    Indexed,
    Inventory,
    Item,
    ListedEntry,
    ListedSource,
    ListedStore,
    ProjectState,
    Related,
    Shown,
    Source,
)
from qingtian_core.checks.results import Changes, Claim, Comparison, Mention, Missing, Side, Verification
from qingtian_core.days import DateRange
from qingtian_core.outcomes import Gap, Status
from qingtian_core.problems import Code, Fault, Problem, QingtianError, Refusal
from qingtian_core.questions.reading import Reading
from qingtian_core.scopes import Binding, Evidence, Role, Scope, Speaker

__all__ = [
    "Answer",
    "Binding",
    "Changes",
    "Claim",
    "Code",
    "Comparison",
    "DateRange",
    "Day",
    "Evidence",
    "Fallback",
    "Fault",
    "Gap",
    "Indexed",
    "Inventory",
    "Item",
    "ListedEntry",
    "ListedSource",
    "ListedStore",
    "Mention",
    "Missing",
    "Problem",
    "ProjectState",
    "QingtianError",
    "Reading",
    "Refusal",
    "Related",
    "Role",
    "Scope",
    "Shown",
    "Side",
    "Source",
    "Speaker",
    "Status",
    "Verification",
]
