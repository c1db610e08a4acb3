"""The use cases as a server offers them: a first reading that outlasts a call goes on in the background."""

from collections.abc import Mapping
from threading import Lock, Thread
from typing import TypeVar

from attrs import evolve, frozen

from qingtian_core import Answer, Code, Comparison, Shown, Verification
from qingtian_core.credentials import Caller
from qingtian_core.service import Service

A = TypeVar("A", Answer, Verification, Comparison)


class Background:
    def __init__(self, service: Service) -> None:
        self.service = service
        self._threads: dict[tuple[Caller, bool], Thread] = {}
        self._lock = Lock()

    def start(self) -> None:
        self.index(self.service, search=False)

    def index(self, service: Service, *, search: bool) -> None:
        """The search index waits until a topic has been asked about: a server that answers only dates stays small."""
        with self._lock:
            self._threads = {key: thread for key, thread in self._threads.items() if thread.is_alive()}
            if (key := (service.caller, search)) not in self._threads:
                self._threads[key] = Thread(target=service.index, args=({"search": search},), daemon=True)
                self._threads[key].start()

    def transport(self, caller: Caller | None = None) -> "Served":
        return Served(evolve(self.service, caller=caller) if caller else self.service, self)


@frozen
class Served:
    _service: Service
    _background: Background

    def query(self, arguments: Mapping[str, object]) -> Answer:
        return self._carried_on(self._service.query(arguments))

    def search(self, arguments: Mapping[str, object]) -> Answer:
        return self._carried_on(self._service.search(arguments))

    def verify(self, arguments: Mapping[str, object]) -> Verification:
        return self._carried_on(self._service.verify(arguments))

    def compare(self, arguments: Mapping[str, object]) -> Comparison:
        return self._carried_on(self._service.compare(arguments))

    def fetch(self, arguments: Mapping[str, object]) -> Shown:
        return self._service.fetch(arguments)

    def _carried_on(self, reply: A) -> A:
        if any(
            gap.code is Code.INDEXING for gap in (*reply.gaps, *(reply.skipped if isinstance(reply, Answer) else ()))
        ):
            by_topic = isinstance(reply, Verification) or (isinstance(reply, Answer) and reply.date_range is None)
            self._background.index(self._service, search=by_topic)
        return reply
