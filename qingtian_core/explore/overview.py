"""The top of the tree: every store, and what is declared to be personal, general or a project's.

It comes from names, and from one summary or registry of each agent's global store. Nothing else is opened.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from qingtian_core import limits
from qingtian_core.agents.layouts import AgentStore
from qingtian_core.explore.branches import file_node, folder_node
from qingtian_core.explore.opening import listed, opened_at
from qingtian_core.explore.results import Node, NodeKind, Overview, Placed, Root
from qingtian_core.ids import entry_id
from qingtian_core.masking import mask_name
from qingtian_core.outcomes import Coverage, Gap, judge
from qingtian_core.ports import Pace
from qingtian_core.problems import Fault
from qingtian_core.scopes import CURATED, GLOBAL, UNDECIDED, Basis, Role, Scope
from qingtian_core.stores.holes import store_gap
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.store import Store
from qingtian_core.stores.survey import Opened

_PERSON_WIDE = (Scope.PERSONAL, Scope.CROSS_PROJECT)


def overview(shelves: Sequence[Shelf], pace: Pace) -> Overview:
    placed, gaps, read, opened, attempts = list[Placed](), list[Gap](), list[str](), list[Opened](), 0
    unread: list[Node] = []
    for shelf in shelves:
        agent = shelf.store.agent
        if agent is None or shelf.store.of_chats:
            continue
        try:
            with listed(shelf, pace):
                paths = sorted(shelf.names())
                placed += _placed_by_name(shelf, agent, paths)
                index = _index_of(agent, paths)
                found = (
                    opened_at(shelf, index, pace, limits.INDEX_BYTES) if index and attempts < limits.INDEXES else None
                )
                unread += [file_node(shelf, index, index)] if index and found is None else []
                gaps += shelf.unlisted
        except Fault as fault:
            gaps.append(store_gap(shelf.store, fault.problem))
            continue
        read.append(shelf.store.name)
        attempts += found is not None
        if isinstance(found, Opened):
            opened.append(found)
            placed += placed_by_text(found)
        elif found:
            gaps.append(found)
    return Overview(
        status=judge(len(shelves), Coverage(tuple(shelf.store.name for shelf in shelves), tuple(gaps))).status,
        stores_read=tuple(read),
        roots=tuple(_root(shelf.store) for shelf in shelves),
        placed=tuple(placed),
        sources=tuple(each.source for each in opened),
        entries=tuple(len(each.text.record.entries) for each in opened),
        unread=tuple(unread),
        gaps=tuple(gaps),
    )


def placed_by_text(opened: Opened) -> tuple[Placed, ...]:
    """A summary or a registry is placed entry by entry, and any other file whole. History stays in its store."""
    source = opened.source
    declared = [
        entry
        for entry in opened.text.record.entries
        if entry.evidence.basis is Basis.SOURCE_DECLARED and (entry.project or entry.scope in _PERSON_WIDE)
    ]
    if source.role in CURATED:
        worth_a_row = (entry for entry in declared if not (entry.bare or entry.continues))
        return tuple(
            Placed(
                Node(NodeKind.ENTRY, entry_id(source.id, e.key), source.store, e.heading, source.role),
                e.scope,
                e.project,
            )
            for e in islice(worth_a_row, limits.ENTRIES_LISTED)
        )
    if not declared or source.role in (Role.EPISODE, Role.WORKING) or source.scope in UNDECIDED:
        return ()
    node = Node(NodeKind.FILE, source.id, source.store, source.path.rpartition("/")[2], source.role)
    return (Placed(node, source.scope, declared[0].project),)


def _root(store: Store) -> Root:
    if agent := store.agent:
        account = agent.account and mask_name(agent.account)
        return Root(
            store.name, agent.layout.host, account, agent.machine, mask_name(agent.root), store.project, store.added
        )
    return Root(store.name, None, None, None, None, store.project, store.added)


def _index_of(agent: AgentStore, paths: Sequence[str]) -> str | None:
    curated = [kind for kind in agent.layout.kinds if kind.role in CURATED]
    for kind in sorted(curated, key=lambda kind: kind.role is not Role.SUMMARY):
        for path in filter(kind.pattern.match, paths):
            if agent.binding_of(path, {}) == GLOBAL:
                return path
    return None


def _placed_by_name(shelf: Shelf, agent: AgentStore, paths: Sequence[str]) -> Iterator[Placed]:
    keyed: dict[str, list[str]] = {}
    single = 0
    for path in paths:
        kind = agent.layout.kind_of(path)
        if kind is None or kind.role is Role.EPISODE:
            continue
        if key := agent.layout.key_of(path):
            keyed.setdefault(key, []).append(path)
        elif kind.scope and (single := single + 1) <= limits.ENTRIES_LISTED:
            yield Placed(file_node(shelf, path, path.rpartition("/")[2]), kind.scope, None)
    for key, own in keyed.items():
        if scoping := agent.scoping_by_place(None, agent.binding_of(own[0], shelf.cache.anchors)):
            yield Placed(folder_node(shelf.store, own, key), scoping.scope, scoping.project)
