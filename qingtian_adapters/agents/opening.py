"""The reader for an agent's store, by its layout."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from qingtian_adapters.agents.folder import AgentFolder
from qingtian_adapters.agents.hosts import layouts
from qingtian_adapters.agents.reader import AnchoredReader
from qingtian_adapters.chats.jobs import Jobs
from qingtian_adapters.chats.reader import ChatReader
from qingtian_adapters.chats.spool import Spool
from qingtian_adapters.config import StoreConfig
from qingtian_adapters.readers.deadline import DeadlineReader
from qingtian_core.agents.layouts import AgentStore
from qingtian_core.ports import Reader


def agent_store(store: StoreConfig) -> AgentStore:
    home = os.path.expanduser("~") if store.machine else None
    return AgentStore(layouts()[store.layout or ""], store.location, store.account, store.machine, home)


def agent_reader(store: StoreConfig, cache: Path, *, added: bool = True) -> tuple[Reader, Callable[[], None] | None]:
    """With a way to discard what it unpacks, if any. Until the store is added, no transcript is opened at all."""
    layout = layouts()[store.layout or ""]
    folder = partial(
        AgentFolder,
        store.location,
        layout,
        store.exclude,
        store.mounts,
        discovered=bool(store.machine),
        with_anchors=added,
    )
    files = DeadlineReader(folder)
    if layout.unpack:
        spool = Spool(cache)
        chats = ChatReader(files, Jobs(lambda path: folder().open(path), layout.unpack, spool), spool)
        return chats, chats.forget
    return AnchoredReader(files, folder(), layout, layout.anchor) if layout.anchor and added else files, None
