"""The one place where the ports meet their adapters."""

import os
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from math import inf
from threading import Event

from attrs import evolve

from qingtian_adapters.agents.recognition import layout_at
from qingtian_adapters.audit import AuditLog, RefusalBudget
from qingtian_adapters.config import ConfigFile, StoreConfig, zone_named
from qingtian_adapters.crashes import report_crash
from qingtian_adapters.credentials import CredentialsFile
from qingtian_adapters.crew import Processes
from qingtian_adapters.home import Home
from qingtian_adapters.index.absent import NoIndex
from qingtian_adapters.index.spelling import Dictionaries
from qingtian_adapters.index.sqlite import SqliteIndex, delete_indexes, index_file
from qingtian_adapters.index.tantivy import TantivyIndex
from qingtian_adapters.locations import locate, name_for
from qingtian_adapters.memory import Memory
from qingtian_adapters.pace import CallPace, Progress, moment
from qingtian_adapters.parsers.text import TextParser
from qingtian_adapters.passwords import AskPassword, Passwords
from qingtian_adapters.readers.deadline import BlockingReader, DeadlineReader
from qingtian_adapters.readers.folder import FolderReader
from qingtian_adapters.shelves import Shelves
from qingtian_adapters.smb_address import smb_address
from qingtian_core.admission import Gate
from qingtian_core.credentials import LOCAL
from qingtian_core.days import Conventions
from qingtian_core.ports import Reader
from qingtian_core.questions.reading import interpret
from qingtian_core.search.tokens import Tokeniser
from qingtian_core.service import Service
from qingtian_core.stores.crew import NoCrew
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.store import Store

_CHAT_SHARD_BYTES = 40_000_000


def open_memory(
    *locations: str | os.PathLike[str],
    tz: str | None = None,
    now: datetime | str | Callable[[], datetime] | None = None,
    credential: str = LOCAL,
    progress: Progress | None = None,
    ask_password: AskPassword | None = None,
    served: bool = False,
) -> Memory:
    """Opens these folders or shares, or the configured stores if none is given.

    `now` is a fixed time or a clock; without an offset it is in the zone. `served` suits a
    long-lived server: it stays small, and a question does not wait for a long first reading.
    Raises `QingtianError` if the configuration, these arguments included, cannot be used.
    """
    home = Home.find()
    config_file = ConfigFile(home.config)
    config = config_file.read()
    conventions = Conventions(zone_named(config.timezone if tz is None else tz), config.date_order)
    clock = _clock(now, conventions)
    given = stores_at(locations)
    parser, closing = TextParser(detect_apart=served), Event()

    passwords, tokeniser = Passwords(home.passwords, ask_password), Tokeniser(Dictionaries())

    def shelve(store: StoreConfig, only_project: str | None, added: bool = True) -> Shelf:
        described = Store(store.name, conventions, store.project, only_project, configured=not given, added=added)
        reader: Reader = DeadlineReader(lambda: _reader(store, home, passwords))
        forget_unpacked = None
        if store.layout:
            from qingtian_adapters.agents.opening import agent_reader, agent_store

            described = evolve(described, agent=agent_store(store))
            said = index_file(home.index, store.location, store.layout, "said")
            reader, forget_unpacked = agent_reader(store, said, added=added)
        rules = store.project, only_project, conventions.date_order, described.agent and described.agent.rules
        path = index_file(home.index, store.location, *rules)
        # An export must be read in little memory, which each helper and each large merge would add to.
        search = TantivyIndex(path.with_suffix(".search"), _CHAT_SHARD_BYTES if described.of_chats else inf)
        crew = NoCrew() if described.of_chats else Processes(described, path)
        index = SqliteIndex(path) if added else NoIndex()
        return Shelf(described, reader, parser, index, search, tokeniser, crew, forget_unpacked)

    def start_call(urgent: bool) -> CallPace:
        return CallPace(clock(), config.deadline_seconds, served and urgent, progress, closing)

    def close() -> None:
        closing.set()
        shelves.close()
        discovered.close()
        parser.close()

    def not_added() -> Sequence[StoreConfig]:
        from qingtian_adapters.agents import discovery

        return () if given else discovery.not_added(config_file.read().stores)

    discovered = Shelves(not_added, partial(shelve, added=False))
    shelves = Shelves(lambda: given or config_file.read().stores, shelve)
    audit = RefusalBudget(AuditLog(home.audit_log)) if served else AuditLog(home.audit_log)
    gate = Gate(CredentialsFile(home.credentials), audit, shelves.current, report_crash)
    service = Service(gate, credential, conventions, tokeniser, start_call)
    owners = evolve(gate, shelves=lambda credential: shelves.current(credential) + discovered.current(credential))
    return Memory(
        service, evolve(service, gate=owners), lambda question: interpret(question, clock(), conventions), close
    )


def _reader(store: StoreConfig, home: Home, passwords: Passwords) -> BlockingReader:
    address = smb_address(store.location)
    if address is None:
        return FolderReader(store.location, store.exclude, store.mounts, (home.settings, home.state, home.index))
    from qingtian_adapters.readers.smb.reader import SmbReader

    passwords.prepare(address.account)
    return SmbReader(address, lambda: passwords.of(address.account), store.exclude)


def forget_location(home: Home, location: str) -> None:
    """Deletes what was cached of a store, since that holds its paths and headings."""
    delete_indexes(home.index, location)


def _clock(now: datetime | str | Callable[[], datetime] | None, conventions: Conventions) -> Callable[[], datetime]:
    if now is None:
        return lambda: datetime.now(UTC)
    if callable(now):
        return lambda: moment(now(), conventions.zone)
    fixed = moment(now, conventions.zone)
    return lambda: fixed


def stores_at(locations: Sequence[str | os.PathLike[str]]) -> list[StoreConfig]:
    stores: list[StoreConfig] = []
    for location in dict.fromkeys(map(locate, locations)):
        stores.append(
            StoreConfig(name_for(location, [store.name for store in stores]), location, layout=layout_at(location))
        )
    return stores
