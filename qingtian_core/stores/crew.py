"""The port for sharing a long first reading among processes, and the two tasks that it shares.

A crew only saves time. Whatever it leaves undone, for any reason, is done in the ordinary way.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar

from attrs import frozen

from qingtian_core.ports import Card, Content, Pace
from qingtian_core.problems import Problem
from qingtian_core.search.chunks import Chunk, chunks_of
from qingtian_core.search.tokens import Tokeniser
from qingtian_core.stores.cache import Cache
from qingtian_core.stores.texts import Text, Texts

R = TypeVar("R")


@frozen
class Desk:
    """What a task works with. Each member of a crew has its own, over the same index."""

    texts: Texts
    cache: Cache
    tokeniser: Tokeniser
    pace: Pace


@frozen
class Job:
    path: str
    content: Content | Problem
    stamp: int | None = None


Task = Callable[[Desk, str, bytes, int | None], R]


class Crew(Protocol):
    def share(
        self, task: Task[R], jobs: Iterable[Job], files: int, size: int, cache: Cache
    ) -> Iterator[tuple[Job, R | None]]:
        """Each job once, with its result if the crew did it. `files` and `size`, in bytes, say how much there is."""

    def close(self) -> None: ...


class NoCrew:
    def share(
        self, task: Task[R], jobs: Iterable[Job], files: int, size: int, cache: Cache
    ) -> Iterator[tuple[Job, R | None]]:
        return ((job, None) for job in jobs)

    def close(self) -> None:
        pass


def card_for(desk: Desk, path: str, data: bytes, stamp: int | None) -> Card:
    text = desk.texts.outlined(path, data, desk.pace, seen_before=False)[0]
    card = text.card(stamp)
    desk.cache.add(path, card, text.record)
    return card


def chunks_for(desk: Desk, path: str, data: bytes, stamp: int | None) -> tuple[int, list[Chunk]]:
    return chunked(path, desk.texts.text(path, data, desk.pace, keep=False)[0], desk.tokeniser)


def chunked(path: str, text: Text, tokeniser: Tokeniser) -> tuple[int, list[Chunk]]:
    """With the fingerprint of the record that they are of."""
    return text.record.fingerprint, list(chunks_of(path, text.record, text.lines, tokeniser))
