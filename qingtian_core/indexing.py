"""Reads the stores ahead of time, so that no question has to wait."""

from collections.abc import Sequence
from datetime import date

from qingtian_core.answers import Indexed, StoreCount
from qingtian_core.outcomes import Coverage, Failed, Gap, judge, problem_of
from qingtian_core.ports import Pace
from qingtian_core.problems import Fault
from qingtian_core.stores.holes import indexing_gap, store_gap
from qingtian_core.stores.shelf import Shelf


def index(shelves: Sequence[Shelf], pace: Pace, rebuild: bool = False, search: bool = True) -> Indexed:
    counts, gaps = [], list[Gap]()
    for shelf in shelves:
        try:
            count, standing = _index(shelf, pace, rebuild, search)
        except Fault as fault:
            gaps.append(store_gap(shelf.store, fault.problem))
        else:
            counts.append(count)
            gaps += standing
    coverage = Coverage(tuple(count.store for count in counts), tuple(gaps))
    unsaved = next((shelf.cache.problem for shelf in shelves if shelf.cache.problem), None)
    outcome = Failed(unsaved) if unsaved else judge(sum(count.sources for count in counts), coverage)
    return Indexed(status=outcome.status, stores=tuple(counts), gaps=coverage.gaps, error=problem_of(outcome))


def _index(shelf: Shelf, pace: Pace, rebuild: bool, search: bool) -> tuple[StoreCount, list[Gap]]:
    with shelf.turns.taken():
        shelf.cache.problem = None
        if rebuild:
            shelf.forget()
        parsed_before = shelf.parsed
    while True:  # It lets go of the store whenever a question is waiting.
        with shelf.turns.taken():
            shelf.refresh(pace, give_way=True)
            behind = shelf.unread or (search and not shelf.make_searchable(pace, give_way=True) and shelf.turns.awaited)
            if behind and pace.patience() != 0:
                continue
            catalogue = shelf.catalogue
            undated = sum(not catalogue.held(path).profile.slots for path in catalogue.paths)
            newest = next(catalogue.days_back_from(date.max), None)
            count = StoreCount(shelf.store.name, len(catalogue.paths), undated, shelf.parsed - parsed_before, newest)
            gaps = [hole.gap for _, hole in sorted(catalogue.holes.items())]
            return count, gaps + [indexing_gap(shelf.store)] * bool(shelf.unread)
