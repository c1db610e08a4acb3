"""A store's folders and files, by their names alone, one folder at a time."""

from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from typing import TypeVar

from qingtian_core import limits
from qingtian_core.explore.opening import listed
from qingtian_core.explore.results import Branch, Node, NodeKind
from qingtian_core.ids import source_id
from qingtian_core.masking import mask_name
from qingtian_core.outcomes import Coverage, Gap, judge, problem_of
from qingtian_core.ports import Pace
from qingtian_core.problems import Fault
from qingtian_core.scopes import ROLE_ORDER, Role
from qingtian_core.stores.holes import store_gap
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.store import Store
from qingtian_core.written import fold

P = TypeVar("P")
_HISTORY = "\0"
"""A folder that no store can have. An agent's episodes are filed under it, so that they are out of the way."""


def branch(shelves: Sequence[Shelf], pace: Pace, folder: str = "", matching: str = "", skip: int = 0) -> Branch:
    """What lies in the folder with this id, or at the top; or else the files whose paths hold every word."""
    nodes, gaps, read, files, total = list[Node](), list[Gap](), list[str](), 0, 0
    for shelf in shelves:
        try:
            with listed(shelf, pace):
                paths = shelf.names()
                children = _matching(paths, matching) if matching else _children(shelf.store, paths, folder)
                wanted = children[max(0, skip - total) :][: limits.NODES - len(nodes)]
                nodes += (_node(shelf, *child) for child in wanted)
                gaps += shelf.unlisted
        except Fault as fault:
            gaps.append(store_gap(shelf.store, fault.problem))
        else:
            read.append(shelf.store.name)
            files, total = files + len(paths), total + len(children)
    coverage = Coverage(tuple(read), tuple(dict.fromkeys(gaps)))
    outcome = judge(total, coverage)
    return Branch(
        status=outcome.status,
        stores_read=coverage.stores_read,
        nodes=tuple(nodes),
        files=files,
        more=max(0, total - skip - len(nodes)),
        gaps=coverage.gaps,
        error=problem_of(outcome),
    )


def file_node(shelf: Shelf, path: str, name: str) -> Node:
    store, id = shelf.store, source_id(shelf.store.name, path)
    shelf.catalogue.note_cited(id, path)
    role = store.agent.role_of(path) if store.agent else None
    return Node(NodeKind.FILE, id, store.name, mask_name(name), role, unreadable=shelf.gap_at(path) is not None)


def folder_node(store: Store, paths: Collection[str], name: str = "") -> Node:
    """The deepest folder that holds them all."""
    folder = _common_folder(paths)
    kind = NodeKind.HISTORY if name.startswith(_HISTORY) else NodeKind.FOLDER
    shown = "" if kind is NodeKind.HISTORY else mask_name(name or folder)
    return Node(kind, _folder_id(store, folder), store.name, shown, files=len(paths))


def _node(shelf: Shelf, name: str, paths: list[str] | str) -> Node:
    if isinstance(paths, str):
        return file_node(shelf, paths.removeprefix(f"{_HISTORY}/"), name)
    deepest = _common_folder(paths)  # Folders with one folder in them share a row.
    return folder_node(shelf.store, paths, deepest[len(name.rpartition("/")[0]) :].lstrip("/"))


def _matching(paths: Iterable[str], text: str) -> list[tuple[str, list[str] | str]]:
    words = fold(text).split()

    def holds(name: str) -> bool:
        name = fold(name)
        return all(word in name for word in words)

    return [(path, path) for path in sorted(paths, reverse=True) if holds(path) and holds(mask_name(path))]


def _children(store: Store, paths: Collection[str], folder_id: str) -> list[tuple[str, list[str] | str]]:
    """Each file's name and path, and each folder's path and the paths beneath it."""
    agent = None if store.of_chats else store.agent
    roles = {path: agent.role_of(path) for path in paths} if agent else {}
    filed = [f"{_HISTORY}/{path}" if role is Role.EPISODE else path for path, role in roles.items()] or paths
    folder = next((each for each in _folders(filed) if _folder_id(store, each) == folder_id), None) if folder_id else ""
    if folder is None:
        return []
    prefix = f"{folder}/" if folder else ""
    files, folders = [], dict[str, list[str]]()
    for path in filed:
        if path.startswith(prefix):
            name, slash, _ = path[len(prefix) :].partition("/")
            if slash:
                folders.setdefault(prefix + name, []).append(path)
            else:
                files.append((name, path))
    own = sorted(_dated_first(files), key=lambda file: ROLE_ORDER[roles.get(file[1], Role.UNKNOWN)])
    beneath = sorted(_dated_first(list(folders.items())), key=lambda each: each[0] == _HISTORY)
    return [*own, *beneath] if agent else [*beneath, *own]


def _dated_first(named: list[tuple[str, P]]) -> list[tuple[str, P]]:
    """Names that start with a digit are mostly dates, and the newest is wanted first."""
    numbered = {name for name, _ in named if name.rpartition("/")[2][:1].isdigit()}
    newest = sorted((each for each in named if each[0] in numbered), key=lambda each: each[0], reverse=True)
    return newest + sorted((each for each in named if each[0] not in numbered), key=lambda each: each[0].lower())


def _folders(paths: Iterable[str]) -> Iterable[str]:
    folders = {path.rpartition("/")[0] for path in paths}
    return {
        "/".join(parts[:depth]) for parts in (each.split("/") for each in folders) for depth in range(len(parts) + 1)
    }


def _common_folder(paths: Iterable[str]) -> str:
    levels = zip(*(folder.split("/") for folder in {path.rpartition("/")[0] for path in paths}), strict=False)
    return "/".join(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))


def _folder_id(store: Store, folder: str) -> str:
    """No caller supplies a path."""
    return source_id(store.name, f"{folder}/")
