"""Looks for every host's stores in their usual places. It reads names, never a file, and writes nothing."""

import os
import platform
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from attrs import evolve, frozen

from qingtian_adapters.agents.folder import AgentFolder
from qingtian_adapters.agents.host import UNLISTED, Place, Surroundings
from qingtian_adapters.agents.hosts import hosts, layouts
from qingtian_adapters.agents.opening import agent_store
from qingtian_adapters.config import DEFAULT_DEADLINE, StoreConfig
from qingtian_adapters.locations import as_text, name_for
from qingtian_adapters.readers.deadline import within
from qingtian_core.answers import Extent, ListedStore, State
from qingtian_core.inventory import described
from qingtian_core.masking import mask_name
from qingtian_core.ports import File, Unlisted
from qingtian_core.problems import Code, Fault, Problem
from qingtian_core.records.filing import Filing, filing_of

FILES_COUNTED = 10_000
_TOO_MANY = Problem(Code.LIMIT_EXCEEDED, f"Only its first {FILES_COUNTED:,} files were counted. Adding it reads all.")


@frozen
class Discovered:
    store: ListedStore
    layout: str
    projects: tuple[str, ...]
    """The host's own keys. Discovery reads nothing that would tie one to a folder."""
    problem: Problem | None
    state: State = State.DISCOVERED


@frozen
class HostCoverage:
    host: str
    coverage: Extent


@frozen
class Discovery:
    hosts: tuple[HostCoverage, ...]
    stores: tuple[Discovered, ...]


def discover(*, chats: bool) -> Discovery:
    return discovery_of(agent_stores(chats=chats))


def discovery_of(stores: Sequence[StoreConfig]) -> Discovery:
    found = list(map(_look_at, stores))
    coverages = {
        host.name: {each.store.coverage for each in found if each.store.host == host.name} or {Extent.UNAVAILABLE}
        for host in hosts()
        if host.places
    }
    by_host = (HostCoverage(name, each.pop() if len(each) == 1 else Extent.PARTIAL) for name, each in coverages.items())
    return Discovery(tuple(by_host), tuple(found))


def agent_stores(*, chats: bool) -> list[StoreConfig]:
    """Each as it would be configured."""
    stores: list[StoreConfig] = []
    for place in within(DEFAULT_DEADLINE, _places):
        if chats or not place.layout.of_chats:
            name, root = name_for(place.name, [store.name for store in stores]), as_text(str(place.root))
            stores.append(StoreConfig(name, root, layout=place.layout.name, account=place.account, machine=_machine()))
    return stores


def not_added(configured: Sequence[StoreConfig]) -> list[StoreConfig]:
    """Each under the name that adding it would give, so that its ids stay the same."""
    known, stores = {(store.location, store.layout) for store in configured}, list[StoreConfig]()
    for store in agent_stores(chats=False):
        if (store.location, store.layout) not in known:
            stores.append(evolve(store, name=name_for(store.name, [each.name for each in (*configured, *stores)])))
    return stores


def _look_at(store: StoreConfig) -> Discovered:
    agent = agent_store(store)
    folder = AgentFolder(store.location, layouts()[agent.layout.name], discovered=True, with_anchors=False)
    try:
        found = within(DEFAULT_DEADLINE, lambda: list(islice(folder.list(False).found, FILES_COUNTED + 1)))
    except Fault as fault:
        nothing = described(store.name, agent, Extent.UNAVAILABLE, Counter(), None, located=True)
        return Discovered(nothing, agent.layout.name, (), fault.problem)
    unseen = next((each for each in found if not isinstance(each, File)), None)
    problem = _TOO_MANY if len(found) > FILES_COUNTED else None
    if unseen:
        why = (
            unseen.problem if isinstance(unseen, Unlisted) else Problem(Code.LINK, "It is a link, and is not followed.")
        )
        problem = Problem(why.code, f"{mask_name(unseen.path)} was not listed. {why.message}")
    paths = [each.path for each in found[:FILES_COUNTED] if isinstance(each, File)]
    texts = [path for path in paths if agent.layout.of_chats or filing_of(path) not in (Filing.OTHER, Filing.OFFICE)]
    extent = Extent.PARTIAL if problem else Extent.AVAILABLE
    listed = described(store.name, agent, extent, Counter(map(agent.role_of, texts)), None, located=True)
    keys = sorted({mask_name(key) for path in texts if (key := agent.layout.key_of(path))})
    return Discovered(listed, agent.layout.name, tuple(keys), problem)


def _places() -> list[Place]:
    around = Surroundings(os.environ)
    places = (place for host in hosts() if host.places for place in host.places(around))
    return list({(place.root, place.layout): place for place in places if _may_exist(place)}.values())


def _may_exist(place: Place) -> bool:
    try:
        os.lstat(place.root)
    except (FileNotFoundError, NotADirectoryError):
        return place.root.name == UNLISTED
    except OSError:
        pass  # Listing it will say what is wrong.
    return True


def _machine() -> str:
    return platform.node() or "local"
