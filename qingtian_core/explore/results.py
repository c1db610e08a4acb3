"""What the explorer gets back."""

from enum import StrEnum

from attrs import frozen

from qingtian_core.answers import Browsed, Day, ListedEntry, Shown
from qingtian_core.scopes import Binding, Role, Scope


class NodeKind(StrEnum):
    FOLDER = "folder"
    HISTORY = "history"
    FILE = "file"
    ENTRY = "entry"


@frozen
class Node:
    kind: NodeKind
    id: str
    store: str
    name: str
    role: Role | None = None
    files: int | None = None
    """Beneath a folder."""
    unreadable: bool = False


@frozen
class Placed:
    """A node whose scope is declared, and so also has a place outside its store."""

    node: Node
    scope: Scope
    project: str | None


@frozen
class Root:
    name: str
    host: str | None
    account: str | None
    machine: str | None
    root: str | None
    project: str | None
    added: bool


@frozen(kw_only=True)
class Overview(Browsed):
    roots: tuple[Root, ...] = ()
    placed: tuple[Placed, ...] = ()
    entries: tuple[int, ...] = ()
    """How many each of `sources` has."""
    unread: tuple[Node, ...] = ()
    """Summaries and registries that are past the limits, and are read when they are selected."""


@frozen(kw_only=True)
class Branch(Browsed):
    nodes: tuple[Node, ...] = ()
    files: int = 0
    more: int = 0
    """How many nodes follow these."""


@frozen(kw_only=True)
class Calendar(Browsed):
    days: tuple[Day, ...] = ()


@frozen(kw_only=True)
class Page(Shown):
    """`lines` and `text` are a window on the source."""

    total_lines: int = 0
    cited: tuple[int, int] | None = None
    changed: bool = False
    """It is not the version that was cited."""
    cut: bool = False
    """The window is one line, and only its start."""
    in_a_fence: bool = False
    """The window starts inside a block of code."""
    entries: tuple[ListedEntry, ...] = ()
    entries_total: int = 0
    placed: tuple[Placed, ...] = ()
    binding: Binding | None = None
    format: str | None = None
