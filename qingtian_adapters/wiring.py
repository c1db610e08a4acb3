"""The one place where the ports meet their adapters."""

import os
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from threading import Event, Lock

from qingtian_adapters.audit import AuditLog
from qingtian_adapters.config import ConfigFile, StoreConfig, zone_named
from qingtian_adapters.crashes import report_crash
from qingtian_adapters.credentials import CredentialsFile
from qingtian_adapters.home import Home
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
from qingtian_adapters.smb_address import smb_address
from qingtian_core.admission import Gate
from qingtian_core.credentials import LOCAL
from qingtian_core.days import Conventions
from qingtian_core.questions.reading import interpret
from qingtian_core.search.tokens import Tokeniser
from qingtian_core.service import Service
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.store import Store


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

    def shelve(store: StoreConfig) -> Shelf:
        reader = DeadlineReader(lambda: _reader(store, home, passwords))
        path = index_file(home.index, store.location, store.project, conventions.date_order)
        described = Store(store.name, conventions, store.project, configured=not given)
        return Shelf(described, reader, parser, SqliteIndex(path), TantivyIndex(path.with_suffix(".search")), tokeniser)

    def start_call(urgent: bool) -> CallPace:
        return CallPace(clock(), config.deadline_seconds, served and urgent, progress, closing)

    def close() -> None:
        closing.set()
        shelves.close()
        parser.close()

    shelves = _Shelves(lambda: given or config_file.read().stores, shelve)
    gate = Gate(CredentialsFile(home.credentials), AuditLog(home.audit_log), shelves.current, report_crash)
    service = Service(gate, credential, conventions, tokeniser, start_call)
    return Memory(service, lambda question: interpret(question, clock(), conventions), close)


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
        stores.append(StoreConfig(name_for(location, [store.name for store in stores]), location))
    return stores


class _Shelves:
    """A shelf for each store as it is configured now, so that a removed store is not served again."""

    def __init__(self, stores: Callable[[], Sequence[StoreConfig]], shelve: Callable[[StoreConfig], Shelf]) -> None:
        self._stores = stores
        self._shelve = shelve
        self._open: dict[StoreConfig, Shelf] = {}
        self._lock = Lock()

    def current(self) -> list[Shelf]:
        return self._keep(self._stores())

    def close(self) -> None:
        self._keep(())

    def _keep(self, stores: Sequence[StoreConfig]) -> list[Shelf]:
        with self._lock:
            before = self._open
            kept = self._open = {store: before.get(store) or self._shelve(store) for store in stores}
        for store in before.keys() - kept.keys():
            before[store].close()
        return list(kept.values())
