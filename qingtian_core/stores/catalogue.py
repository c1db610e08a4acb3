"""One process's picture of one store: which files speak of which days, and what was not read."""

import heapq
from bisect import bisect_right
from collections.abc import Collection, Hashable, Iterator, KeysView
from datetime import date, datetime
from functools import cached_property
from itertools import chain

from attrs import frozen

from qingtian_core import limits
from qingtian_core.ids import source_id
from qingtian_core.outcomes import Gap
from qingtian_core.problems import Code
from qingtian_core.records.filing import is_mangled
from qingtian_core.records.profile import Profile
from qingtian_core.stores import holes
from qingtian_core.stores.holes import Hole
from qingtian_core.stores.store import Store

_MOST_CITED, _CROWDED = 1024, 512
_PERIODS = "periods"
_LAST_TIMESTAMP = 7e9  # A broken clock can stamp a file past the end of the calendar.


@frozen(weakref_slot=False)
class Held:
    stamp: int | None
    modified: float
    profile: Profile
    fingerprint: int


def local_time(timestamp: float, store: Store) -> datetime:
    return datetime.fromtimestamp(int(min(max(timestamp, 0), _LAST_TIMESTAMP)), store.conventions.zone)


class _Drawers:
    """Paths by label. A set takes several times a list's memory, so only a crowded label gets one."""

    def __init__(self) -> None:
        self._paths: dict[Hashable, list[str] | set[str]] = {}

    def __getitem__(self, label: Hashable) -> Collection[str]:
        return self._paths.get(label, ())

    def labels(self) -> KeysView[Hashable]:
        return self._paths.keys()

    def add(self, label: Hashable, path: str) -> None:
        """It must not be there already."""
        paths = self._paths.setdefault(label, [])
        if isinstance(paths, set):
            paths.add(path)
        elif len(paths) < _CROWDED:
            paths.append(path)
        else:
            self._paths[label] = {*paths, path}

    def remove(self, label: Hashable, path: str) -> None:
        self._paths[label].remove(path)


class Catalogue:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._held: dict[str, Held] = {}
        self._filed = _Drawers()
        self._holes: dict[str, Hole] = {}
        self._skipped: dict[str, Code] = {}
        self._unreadable: dict[str, int | None] = {}
        self._cited: dict[str, str] = {}
        self._hidden: set[str] = set()
        self._blanks = 0
        self.generation = 0
        """The sum of the fingerprints of the files that it holds."""

    def __contains__(self, path: str) -> bool:
        return path in self._held or path in self._holes or path in self._skipped or path in self._hidden

    @property
    def paths(self) -> KeysView[str]:
        return self._held.keys()

    @property
    def holes(self) -> dict[str, Hole]:
        return self._holes

    @property
    def _shown_skipped(self) -> dict[str, Code]:
        """Whose project an unread file is of is not known, so a project's view names none."""
        return {} if self._store.only_project else self._skipped

    def skipped_apart_from(self, gaps: Collection[Gap]) -> int:
        return len(self._shown_skipped) - sum(
            p in self._shown_skipped and h.gap in gaps for p, h in self._holes.items()
        )

    def unread(self) -> list[Gap]:
        """The gaps that are files or folders whose text is not known."""
        holes = ((path, hole) for path, hole in sorted(self._holes.items()) if hole.may_hold_a_topic)
        unread = (hole.gap for path, hole in holes if path not in self._held and path not in self._skipped)
        return list(dict.fromkeys(unread))

    def is_empty(self) -> bool:
        return len(self._held) == self._blanks and not (self._holes or self._hidden)

    def get(self, path: str) -> Held | None:
        return self._held.get(path)

    def held(self, path: str) -> Held:
        return self._held[path]

    def path_of(self, source: str, unread: Collection[str] = ()) -> str | None:
        """Ids are worked out for every file only when one is asked for that the last answers did not give."""
        path = self._cited.get(source)
        if path in self._held or path in unread:
            return path
        paths = self._held if self._store.only_project else chain(self._held, self._holes, unread)
        return next((path for path in paths if source_id(self._store.name, path) == source), None)

    def note_cited(self, source: str, path: str) -> None:
        if len(self._cited) > _MOST_CITED:
            self._cited.clear()
        self._cited[source] = path

    def holds(self, path: str, fingerprint: int) -> bool:
        return path in self._held and self._held[path].fingerprint == fingerprint

    def is_current(self, path: str, stamp: int | None) -> bool:
        held = self._held.get(path)
        return stamp is not None and stamp == (held.stamp if held else self._unreadable.get(path))

    def hold(self, path: str, held: Held) -> None:
        """Takes what reading a file showed, which may be that it has no readable text."""
        if problem := held.profile.problem:
            if problem.code is Code.FORBIDDEN:
                self.drop(path)
                self._hidden.add(path)
            elif problem.code in (Code.NO_TEXT, Code.NOT_A_RECORD):
                self.skip(path, problem.code)
            else:
                self.add_hole(path, holes.unread_file(self._store, path, problem))
            self._unreadable[path] = held.stamp
            return
        self.drop(path)
        self._held[path] = held
        self.generation += held.fingerprint
        self._blanks += held.profile.is_blank
        labels = len(self._filed.labels())
        for key in self._keys(held):
            self._filed.add(key, path)
        if len(self._filed.labels()) > labels:
            self.__dict__.pop("_days", None)
        if held.profile.perhaps:
            self._holes[path] = holes.incompletely_dated(self._store, path, held.profile)
        elif held.profile.undated and is_mangled(path):
            self._holes[path] = holes.mangled(self._store, path)

    def add_hole(self, path: str, hole: Hole) -> None:
        self.drop(path)
        self._holes[path] = hole

    def skip(self, path: str, code: Code) -> None:
        self.drop(path)
        self._skipped[path] = code
        self.__dict__.pop("first_skipped", None)
        if hole := holes.named_for_a_day(self._store, path, code):
            self._holes[path] = hole

    def drop(self, path: str) -> None:
        self._holes.pop(path, None)
        self._unreadable.pop(path, None)
        self._hidden.discard(path)
        if self._skipped.pop(path, None):
            self.__dict__.pop("first_skipped", None)
        if held := self._held.pop(path, None):
            self.generation -= held.fingerprint
            self._blanks -= held.profile.is_blank
            for key in self._keys(held):
                self._filed.remove(key, path)

    def everything(self) -> dict[str, object]:
        """Its keys are the paths. A set of them would take five times the memory."""
        return {**self._held, **self._holes, **self._skipped, **dict.fromkeys(self._hidden)}

    def is_skipped_as(self, path: str, code: Code) -> bool:
        return self._skipped.get(path) is code

    def dated(self, day: date) -> Collection[str]:
        return self._filed[day]

    def undated_but_modified(self, day: date) -> Collection[str]:
        return self._filed["modified", day]

    def with_periods(self) -> Collection[str]:
        return self._filed[_PERIODS]

    def days_back_from(self, limit: date) -> Iterator[date]:
        days = self._days
        return (days[at] for at in reversed(range(bisect_right(days, limit))) if self._filed[days[at]])

    def all_skipped(self) -> list[Gap]:
        return [holes.skipped_file(self._store, path, code) for path, code in sorted(self._shown_skipped.items())]

    @cached_property
    def first_skipped(self) -> list[Gap]:
        first = heapq.nsmallest(limits.GAPS_LISTED, self._shown_skipped.items())
        return [holes.skipped_file(self._store, path, code) for path, code in first]

    @cached_property
    def _days(self) -> list[date]:
        return sorted(key for key in self._filed.labels() if isinstance(key, date))

    def _keys(self, held: Held) -> Iterator[Hashable]:
        yield from {slot.day for slot in held.profile.slots}
        if held.profile.periods:
            yield _PERIODS
        if held.profile.undated:
            yield "modified", local_time(held.modified, self._store).date()
