"""Small working stand-ins for the ports. `tests/ports` holds them to the same suites as the adapters."""

from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from attrs import define, field

from qingtian_adapters.index.spelling import Dictionaries
from qingtian_adapters.parsers.text import TextParser
from qingtian_core import Code, Fault
from qingtian_core.admission import Gate
from qingtian_core.agents.layouts import AgentStore
from qingtian_core.credentials import LOCAL, Credential
from qingtian_core.days import Conventions
from qingtian_core.ports import Content, File, Listing, Unlisted
from qingtian_core.problems import VANISHED, Problem
from qingtian_core.records.filing import Filing, is_ignored
from qingtian_core.records.outline import Decoded
from qingtian_core.search.chunks import TITLED
from qingtian_core.search.tokens import Tokeniser, pairs_in
from qingtian_core.service import Service
from qingtian_core.stores.crew import NoCrew
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.store import Store

KL = ZoneInfo("Asia/Kuala_Lumpur")
DENIED = Problem(Code.DENIED, "Denied.")
TOKENISER = Tokeniser(Dictionaries())
NOW = datetime(2026, 9, 15, 21, tzinfo=KL)


class FakeReader:
    def __init__(self, files, excludes=()):
        self.files = files
        self.excludes = excludes
        self.unreadable = set()
        self.unlistable = set()
        self.missing = False

    def list(self, since_last, timeout):
        if self.missing:
            raise Fault(Code.STORE_MISSING, "There is no such folder.")
        found = [File(path, len(data), 0, hash(data)) for path, data in self.files.items() if self._shows(path)]
        return Listing([*found, *(Unlisted(path, DENIED) for path in self.unlistable)])

    def read(self, paths, timeout):
        return [(path, self._content(path)) for path in reversed(paths)]

    def _content(self, path):
        if path in self.unreadable:
            return DENIED
        return VANISHED if self.missing or path not in self.files else Content(self.files[path], 0)

    def close(self):
        pass

    def _shows(self, path):
        folders = [path[:at] for at, character in enumerate(path) if character == "/"]
        hidden = (f in self.unlistable or is_ignored(f, folder=True, excludes=self.excludes) for f in folders)
        return not any(hidden) and not is_ignored(path, folder=False, excludes=self.excludes)


class FakeParser(TextParser):
    """Knows only UTF-8, which keeps properties quick."""

    def lacks(self, filing):
        documents = (Filing.WORD, Filing.PDF)
        return Problem(Code.MISSING_EXTRA, "It is not installed.") if filing in documents else None

    def decode(self, data, filing, encoding=None, seconds=None):
        if b"\0" in data:
            raise Fault(Code.NOT_TEXT, "It is not text.")
        return Decoded(data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n"), "utf-8")


class FakeIndex:
    def __init__(self):
        self.rows = {}

    def cards(self, paths):
        return {path: self.rows[path][0] for path in paths if path in self.rows}

    def record(self, path):
        return self.rows[path][1] if path in self.rows else None

    def save(self, rows):
        self.rows.update({path: (card, record) for path, card, record in rows})

    def paths(self):
        return list(self.rows)

    def forget(self, paths):
        self.rows = {path: row for path, row in self.rows.items() if path not in paths}

    def close(self):
        pass


@lru_cache(maxsize=4096)
def keys_of(chunk):
    texts = [text.split() for text in (chunk.context, *(part.tokens + part.tail for part in chunk.parts))]
    keys = [{*tokens, *pairs_in(tokens)} for tokens in texts]
    return {TITLED + key for key in keys[0]}.union(*keys)


class FakeSearchIndex:
    """A plain scan."""

    def __init__(self):
        self.files = {}

    def generation(self):
        return sum(self.files)

    def sync(self, files, chunks_of):
        kept = {file: chunks for file, chunks in self.files.items() if file in files}
        self.files = kept | dict(chunks_of([file for file in files if file not in kept]))

    def count(self, key, within):
        return len(self.newest([key] if key else [], within, 10**9))

    def newest(self, keys, within, limit, offset=0):
        chunks = [chunk for chunks in self.files.values() for chunk in chunks if keys_of(chunk) >= set(keys)]
        chunks = [c for c in chunks if c.hearsay == within.hearsay and (c.curated or not within.only_curated)]
        if within.scopes is not None:
            chunks = [chunk for chunk in chunks if chunk.scope in within.scopes]
        if within.days is not None:
            chunks = [chunk for chunk in chunks if chunk.day and any(chunk.day in days for days in within.days)]
        return sorted(chunks, key=lambda chunk: -chunk.order)[offset : offset + limit]

    def heaviest(self, weights, within, limit):
        weighed = {
            chunk: sum(weights.get(key, 0) for key in keys_of(chunk)) for chunk in self.newest([], within, 10**9)
        }
        left_out = [*sorted(weighed.values(), reverse=True)[limit:], 0][0]
        return [chunk for chunk, weight in weighed.items() if weight > left_out]

    def reaching(self, weights, least, within):
        return (
            c for c in self.newest([], within, 10**9) if sum(weights[k] for k in keys_of(c) & set(weights)) >= least
        )

    def close(self):
        pass


class FakeAudit:
    def __init__(self):
        self.admissions, self.conclusions = {}, {}

    def admit(self, admission):
        receipt = f"r{len(self.admissions)}"
        self.admissions[receipt] = admission
        return receipt

    def conclude(self, receipt, conclusion):
        self.conclusions[receipt] = conclusion


class FakeCredentials:
    def __init__(self):
        self.known = {LOCAL: Credential(LOCAL)}

    def find(self, caller):
        if isinstance(caller, str):
            return self.known.get(caller)
        return next((each for each in self.known.values() if each.digest == caller.digest), None)


@define
class FakePace:
    now: datetime = NOW
    files_in_time: int | None = None

    def patience(self):
        return None if self.files_in_time is None else max(self.files_in_time, 0)

    def timeout(self):
        return 1

    def side_by_side(self, works):
        return [work() for work in works]

    def pause(self, seconds):
        pass

    def progress(self, store, done, total):
        if self.files_in_time is not None:
            self.files_in_time -= 1


class Spy:
    """Passes calls on to a port, after telling the world's `on_call`, which may raise."""

    def __init__(self, name, port, world):
        self._name, self._port, self._world = name, port, world

    def __getattr__(self, method):
        def call(*arguments):
            self._world.calls.append(f"{self._name}.{method}")
            self._world.on_call(f"{self._name}.{method}")
            return getattr(self._port, method)(*arguments)

        return call


@define
class World:
    """The use cases on fake ports, as one long-lived process. `restart` keeps only what is on disk."""

    readers: dict
    conventions: Conventions = field(default=Conventions(KL))
    pace: FakePace = field(factory=FakePace)
    indexes: dict = field(factory=dict)
    searches: dict = field(factory=dict)
    audit: FakeAudit = field(factory=FakeAudit)
    credentials: FakeCredentials = field(factory=FakeCredentials)
    calls: list = field(factory=list)
    crashes: list = field(factory=list)
    on_call: object = lambda name: None
    shelves: list = field(factory=list)
    layouts: dict = field(factory=dict)
    """For the stores that are agents'."""
    only_project: str | None = None

    @classmethod
    def of(cls, files, **settings):
        encoded = {path: data if isinstance(data, bytes) else data.encode() for path, data in files.items()}
        return cls({"nas": FakeReader(encoded)}, **settings)

    @property
    def reader(self):
        return self.readers["nas"]

    def restart(self):
        self.shelves = []

    def service(self, credential=LOCAL):
        self.shelves = self.shelves or [self._shelf(name) for name in self.readers]
        ports = Spy("credentials", self.credentials, self), Spy("audit", self.audit, self)
        gate = Gate(*ports, lambda credential: self.shelves, self.crashes.append)
        return Service(gate, credential, self.conventions, TOKENISER, lambda urgent: self.pace)

    def ask(self, query, credential=LOCAL, **arguments):
        return self.service(credential).query({"query": query, **arguments})

    def _shelf(self, name):
        index = Spy("index", self.indexes.setdefault(name, FakeIndex()), self)
        reader, parser = Spy("reader", self.readers[name], self), Spy("parser", FakeParser(), self)
        search = Spy("search", self.searches.setdefault(name, FakeSearchIndex()), self)
        agent = AgentStore(self.layouts[name], f"/{name}", home="/home/mei") if name in self.layouts else None
        store = Store(name, self.conventions, only_project=self.only_project, agent=agent)
        return Shelf(store, reader, parser, index, search, TOKENISER, NoCrew())
