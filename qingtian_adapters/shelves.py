"""The stores that one process has open."""

from collections.abc import Callable, Sequence
from threading import Lock

from qingtian_adapters.config import StoreConfig
from qingtian_core.credentials import Credential
from qingtian_core.stores.shelf import Shelf


class Shelves:
    """A shelf for each store as it is configured now, so that a removed store is not served again.

    A project has shelves of its own, and so its own index: nothing of another can show in a count or a ranking.
    """

    def __init__(
        self, stores: Callable[[], Sequence[StoreConfig]], shelve: Callable[[StoreConfig, str | None], Shelf]
    ) -> None:
        self._stores = stores
        self._shelve = shelve
        self._open: dict[tuple[StoreConfig, str | None], Shelf] = {}
        self._lock = Lock()

    def current(self, credential: Credential) -> list[Shelf]:
        return self._keep(self._stores(), credential.project)

    def close(self) -> None:
        self._keep((), None)

    def _keep(self, stores: Sequence[StoreConfig], project: str | None) -> list[Shelf]:
        with self._lock:
            removed = [self._open.pop(key) for key in list(self._open) if key[0] not in stores]
            for key in ((store, project) for store in stores if (store, project) not in self._open):
                self._open[key] = self._shelve(*key)
            shelves = [self._open[store, project] for store in stores]
        for shelf in removed:
            shelf.close()
        return shelves
