"""When a file's size and times can be trusted to stand for its content."""

import heapq
import time
from collections.abc import Iterable, Iterator

from attrs import evolve

from qingtian_core.ports import File, Link, Unlisted

READ_ATTEMPTS = 3
"""For a file that changes while it is read."""
_COARSEST_CLOCK_SECONDS = 2
_RECENT_SECONDS = 15 * 60
_RECENT_FILES = 8


def stamp(identity: tuple[int, ...], changed: float, now: float) -> int | None:
    """A second edit within one tick of the file system's clock would leave the same times."""
    return hash(identity) if abs(now - changed) > _COARSEST_CLOCK_SECONDS else None


def distrusting_recent(found: Iterable[File | Link | Unlisted]) -> Iterator[File | Link | Unlisted]:
    """Over a network, a file's times lag while its writer keeps it open. So the latest few are always read."""
    since = time.time() - _RECENT_SECONDS
    latest: list[tuple[float, int, File]] = []
    for number, each in enumerate(found):
        if not isinstance(each, File) or each.modified < since:
            yield each
        elif len(latest) < _RECENT_FILES:
            heapq.heappush(latest, (each.modified, number, each))
        else:
            yield heapq.heappushpop(latest, (each.modified, number, each))[2]
    yield from (evolve(file, stamp=None) for _, _, file in latest)
