"""Keeps a reader to its deadline. A call into a hung mount or a name server cannot be cancelled, only left behind."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import chain, islice
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread
from time import monotonic
from typing import Any, Protocol, TypeVar

from qingtian_core.ports import Content, Listing, Timeout
from qingtian_core.problems import Code, Fault, Problem

T = TypeVar("T")
SILENT = Problem(
    Code.TIMED_OUT,
    "It did not answer in time. Check that the server or mount is up and reachable, or raise deadline_seconds.",
)
_MOST_STUCK = 8
_LOT = 1_000
_END = object()


class BlockingReader(Protocol):
    """The reader port without its timeouts. One thread uses it at a time, but any may close it."""

    @property
    def is_prompt(self) -> bool:
        """Whether it is known to touch only local disks, and so needs no watching over."""

    @property
    def last_heard(self) -> float:
        """When the store last sent anything, by the monotonic clock. A slow link is not a frozen one."""

    def list(self, since_last: bool) -> Listing: ...

    def read(self, paths: Sequence[str]) -> Iterator[tuple[str, Content | Problem]]: ...

    def close(self) -> None: ...


class Errand:
    """Runs a generator on a thread that the process will not wait for."""

    def __init__(self, work: Callable[[], Iterable[Any]]) -> None:
        self._results: SimpleQueue[Any] = SimpleQueue()
        self._unwanted = Event()
        self._heard = monotonic()
        self.thread = Thread(target=self._run, args=(work,), name="errand", daemon=True)
        self.thread.start()

    def results(self, timeout: Timeout, last_heard: Callable[[], float] = lambda: 0) -> Iterator[Any]:
        """Raises `Fault` if the work falls silent for too long."""
        try:
            while (result := self._next(timeout, last_heard)) is not _END:
                if isinstance(result, Exception):
                    raise result
                yield result
                self._heard = monotonic()
        finally:
            self._unwanted.set()

    def _next(self, timeout: Timeout, last_heard: Callable[[], float]) -> Any:
        while True:
            try:
                return self._results.get(timeout=max(0, self._heard + timeout() - monotonic()))
            except Empty:
                self._heard = max(self._heard, last_heard())
                if monotonic() >= self._heard + timeout():
                    raise Fault.of(SILENT) from None

    def _run(self, work: Callable[[], Iterable[Any]]) -> None:
        try:
            results = work()
            for result in results:
                self._results.put(result)
                if self._unwanted.is_set() and isinstance(results, Generator):
                    results.close()
            self._results.put(_END)
        except Exception as error:  # noqa: BLE001 - raised again by `results`
            self._results.put(error)


def within(seconds: float, work: Callable[[], T]) -> T:
    result: T
    (result,) = Errand(lambda: [work()]).results(lambda: seconds)
    return result


def _in_lots(found: Iterable[T]) -> Iterator[list[T]]:
    """Handing each name to another thread costs more than listing it."""
    rest = iter(found)
    try:
        yield from iter(lambda: list(islice(rest, _LOT)), [])
    finally:
        if isinstance(rest, Generator):
            rest.close()


class DeadlineReader:
    """After a timeout it starts again with a new reader, so the next call reconnects by itself."""

    def __init__(self, make: Callable[[], BlockingReader]) -> None:
        self._make = make
        self._current: tuple[BlockingReader, Lock] | None = None
        self._stuck: list[Thread] = []

    def list(self, since_last: bool, timeout: Timeout) -> Listing:
        if reader := self._prompt_reader():
            return reader.list(since_last)
        return Listing(chain.from_iterable(self._errand(lambda reader: _in_lots(reader.list(False).found), timeout)))

    def read(self, paths: Sequence[str], timeout: Timeout) -> Iterable[tuple[str, Content | Problem]]:
        if reader := self._prompt_reader():
            return reader.read(paths)
        return self._errand(lambda reader: reader.read(paths), timeout)

    def close(self) -> None:
        current, self._current = self._current, None
        if current:
            current[0].close()

    def _prompt_reader(self) -> BlockingReader | None:
        idle = self._current and not self._current[1].locked()
        return self._current[0] if self._current and idle and self._current[0].is_prompt else None

    def _errand(self, work: Callable[[BlockingReader], Iterable[T]], timeout: Timeout) -> Iterator[T]:
        self._stuck = [thread for thread in self._stuck if thread.is_alive()]
        if len(self._stuck) >= _MOST_STUCK:  # They end when the mount returns.
            raise Fault.of(SILENT)
        reader, lock = self._current = self._current or (self._make(), Lock())

        def alone() -> Iterator[T]:
            with lock:
                yield from work(reader)

        def watched(errand: Errand) -> Iterator[T]:
            try:
                yield from errand.results(timeout, lambda: reader.last_heard)
            except Fault as fault:
                if fault.problem == SILENT:
                    self._stuck.append(errand.thread)
                    self.close()
                raise

        return watched(Errand(alone))
