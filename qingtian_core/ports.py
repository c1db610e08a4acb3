"""What the core needs from outside. Adapters report facts through these; the core judges them.

A port fails by raising `Fault`, and never by returning less. The two that search needs are in `search/`.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Protocol

from attrs import field, frozen

from qingtian_core.agents.chats import Message
from qingtian_core.agents.layouts import Anchors
from qingtian_core.answers import Answer, Shown
from qingtian_core.audit import Admission, Conclusion
from qingtian_core.checks.results import Comparison, Verification
from qingtian_core.credentials import Caller, Credential
from qingtian_core.problems import Problem
from qingtian_core.records.entries import Record
from qingtian_core.records.filing import Filing
from qingtian_core.records.outline import Decoded, Outline
from qingtian_core.records.profile import Profile


@frozen(weakref_slot=False)
class File:
    path: str
    """Relative to the store's root, with `/` between its parts."""
    size: int
    modified: float
    stamp: int | None
    """Differs whenever the content does. None if the file is too fresh for that to be sure."""


@frozen
class Link:
    """A symbolic link, a pipe or a device: seen, and never opened."""

    path: str


@frozen
class Unlisted:
    """A folder, or a file of chats, whose contents are not known."""

    path: str
    problem: Problem


@frozen
class Listing:
    found: Iterable[File | Link | Unlisted]
    """May be lazy, and may raise `Fault` part of the way through."""
    changed: Collection[str] | None = None
    """If set, `found` speaks only of these files, and every other is as it was."""
    anchors: Anchors = field(factory=dict)
    steps: Iterable[tuple[int, int]] = ()
    """Chats are unpacked before anything above is known. Take these first: each says how many files of how many.

    A file that is left for later is found as `Unlisted`, with the code `indexing`.
    """
    file_digest: Callable[[str], str | None] = lambda path: None
    """For what was unpacked, the SHA-256 of the file that holds it."""


@frozen
class Content:
    data: bytes
    modified: float


Timeout = Callable[[], float]
"""Seconds for which a store may now stay silent before the reader gives up on it."""


class Reader(Protocol):
    """One store. There is no way to write to it."""

    def list(self, since_last: bool, timeout: Timeout) -> Listing:
        """With `since_last`, a reader that watches it may report only changes."""

    def read(self, paths: Sequence[str], timeout: Timeout) -> Iterable[tuple[str, Content | Problem]]:
        """Each path once, in any order. A `Problem` is that file's; a `Fault` is the whole store's."""

    def close(self) -> None: ...


class Parser(Protocol):
    def lacks(self, filing: Filing) -> Problem | None:
        """Why no file of this kind can be read here, if that is so."""

    def decode(self, data: bytes, filing: Filing, encoding: str | None = None, seconds: float | None = None) -> Decoded:
        """`encoding` is what an earlier call found for the same bytes. `seconds` bounds the reading of a document."""

    def outline(self, text: str) -> Outline: ...

    def messages(self, data: bytes) -> Sequence[Message]:
        """`data` is what a reader of chats gave."""


@frozen
class Card:
    """What the index remembers of a file, to save reading it while its stamp is the same."""

    stamp: int | None
    profile: Profile
    fingerprint: int


class Index(Protocol):
    """A cache for one store. It may forget anything, but never returns what it was not given."""

    def cards(self, paths: Sequence[str]) -> Mapping[str, Card]: ...

    def record(self, path: str) -> Record | None: ...

    def save(self, rows: Sequence[tuple[str, Card, Record]]) -> None: ...

    def paths(self) -> Iterable[str]: ...

    def forget(self, paths: Sequence[str]) -> None: ...

    def close(self) -> None: ...


class AuditSink(Protocol):
    def admit(self, admission: Admission) -> str | None:
        """Returns the receipt once the row is safely on disk. The subject is kept only as a keyed hash.

        A denied call, and no other, may be only counted in a flood. It then has no receipt.
        """

    def conclude(self, receipt: str, conclusion: Conclusion) -> None: ...


class Credentials(Protocol):
    def find(self, caller: Caller) -> Credential | None:
        """The credential as it is now. One that has expired is given as revoked."""


class Transport(Protocol):
    """What every front door calls. Arguments come as the caller sent them, and are checked behind it."""

    def query(self, arguments: Mapping[str, object]) -> Answer: ...

    def search(self, arguments: Mapping[str, object]) -> Answer: ...

    def verify(self, arguments: Mapping[str, object]) -> Verification: ...

    def compare(self, arguments: Mapping[str, object]) -> Comparison: ...

    def fetch(self, arguments: Mapping[str, object]) -> Shown: ...


class Pace(Protocol):
    """One call's view of time, which the core cannot read for itself."""

    @property
    def now(self) -> datetime: ...

    def patience(self) -> float | None:
        """Seconds for which the call may still wait its turn or index, or None if it will wait."""

    def timeout(self) -> float:
        """See `Timeout`."""

    def side_by_side(self, works: Sequence[Callable[[], Problem | None]]) -> Sequence[Problem | None]: ...

    def pause(self, seconds: float) -> None: ...

    def progress(self, store: str, done: int, total: int) -> None: ...
