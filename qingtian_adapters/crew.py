"""Shares a long first reading among helper processes, one for each core. Each runs `work`."""

import gc
import os
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from itertools import chain
from pathlib import Path
from queue import SimpleQueue
from threading import Event
from typing import TYPE_CHECKING, Any, TypeVar

from qingtian_adapters.index.spelling import Dictionaries
from qingtian_adapters.index.sqlite import SqliteIndex
from qingtian_adapters.pace import CallPace
from qingtian_adapters.parsers.text import TextParser
from qingtian_core.ports import Content
from qingtian_core.problems import Fault
from qingtian_core.records.filing import Filing
from qingtian_core.search.tokens import Tokeniser
from qingtian_core.stores.cache import Cache
from qingtian_core.stores.crew import Desk, Job, NoCrew, Task
from qingtian_core.stores.store import Store
from qingtian_core.stores.texts import Texts

if TYPE_CHECKING:
    from concurrent.futures import Future

    from qingtian_adapters.parsers.helper import Helper

R = TypeVar("R")
_MOST_HELPERS = 4
_FILE_BYTES = 2_000
"""Opening and dating a file costs about as much as so many bytes of its text."""
WORTH_SHARING = 1_500_000
"""Less is done before a helper has started."""
_BATCH_BYTES = 200_000
_WORDS_KEPT = 150_000


class Processes:
    def __init__(self, store: Store, index: Path) -> None:
        self._store, self._index = store, index
        self._helpers: list[Helper] = []
        self._idle: SimpleQueue[Helper] = SimpleQueue()
        self._has_failed = False

    def share(
        self, task: Task[R], jobs: Iterable[Job], files: int, size: int, cache: Cache
    ) -> Iterator[tuple[Job, R | None]]:
        if files * _FILE_BYTES + size < WORTH_SHARING or _cores() < 2 or self._has_failed:
            return NoCrew().share(task, jobs, files, size, cache)
        return self._shared((task, self._store, self._index, cache.notebooks, cache.anchors), jobs)

    def close(self) -> None:
        for helper in self._helpers:
            helper.close()

    def _shared(self, setting: tuple[object, ...], jobs: Iterable[Job]) -> Iterator[tuple[Job, Any]]:
        from concurrent.futures import ThreadPoolExecutor

        from qingtian_adapters.parsers.helper import Helper

        while len(self._helpers) < min(_cores(), _MOST_HELPERS):
            self._helpers.append(Helper(__file__, "work"))
            self._idle.put(self._helpers[-1])
        threads = ThreadPoolExecutor(len(self._helpers))
        under_way: deque[tuple[list[Job], Future[dict[str, Any]]]] = deque()
        try:
            for batch in chain(_batches(jobs), [None]):
                if batch:
                    under_way.append((batch, threads.submit(self._handed_out, setting, batch)))
                while len(under_way) > (2 * len(self._helpers) if batch else 0):
                    done, future = under_way.popleft()
                    results = future.result()
                    yield from ((job, results.get(job.path)) for job in done)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _handed_out(self, setting: tuple[object, ...], batch: list[Job]) -> dict[str, Any]:
        """Documents stay behind: they have a helper of their own, which keeps to the call's deadline."""
        from qingtian_adapters.parsers.helper import Overwhelmed

        texts = [
            (job.path, job.content.data, job.stamp)
            for job in batch
            if isinstance(job.content, Content) and self._store.filing_of(job.path) in (Filing.MARKDOWN, Filing.TEXT)
        ]
        helper = self._idle.get()
        try:
            return dict(helper.call((*setting, texts), None)) if texts and not self._has_failed else {}
        except (Overwhelmed, OSError, EOFError):
            self._has_failed = True
            return {}
        finally:
            self._idle.put(helper)


def work(task: Task[R], store: Store, index: Path, notebooks: Any, anchors: Any, texts: list[Any]) -> dict[str, R]:
    parser, tokeniser = _tools()
    remembered, results = Cache(SqliteIndex(index), store), {}
    remembered.notebooks, remembered.anchors = notebooks, anchors
    pace = CallPace(datetime.now(UTC), 0, False, None, Event())
    desk = Desk(Texts(store, parser, remembered), remembered, tokeniser, pace)
    for path, data, stamp in texts:
        with suppress(Fault):  # The caller meets it again, and knows what it means.
            results[path] = task(desk, path, data, stamp)
    remembered.flush()
    remembered.close()
    return {} if remembered.problem else results


@cache
def _tools() -> tuple[TextParser, Tokeniser]:
    gc.freeze()
    gc.set_threshold(100_000)  # Parsing makes many objects, and no cycles.
    return TextParser(), Tokeniser(Dictionaries(), _WORDS_KEPT)


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch, size = list[Job](), 0
    for job in jobs:
        batch.append(job)
        size += _FILE_BYTES + (len(job.content.data) if isinstance(job.content, Content) else 0)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
