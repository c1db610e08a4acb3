"""Lets one caller at a time use a store."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

from qingtian_core.problems import Code, Fault


class Turns:
    """The turnstile lets a waiting question in ahead of background indexing."""

    def __init__(self) -> None:
        self._lock, self._turnstile = Lock(), Lock()

    @property
    def awaited(self) -> bool:
        return self._turnstile.locked()

    @contextmanager
    def taken(self, timeout: Callable[[], float] = lambda: -1) -> Iterator[None]:
        if not self._turnstile.acquire(timeout=timeout()):
            raise _busy()
        try:
            if not self._lock.acquire(timeout=timeout()):
                raise _busy()
        finally:
            self._turnstile.release()
        try:
            yield
        finally:
            self._lock.release()


def _busy() -> Fault:
    return Fault(Code.TIMED_OUT, "An earlier call is still reading it. Ask again in a moment.")
