"""Lists every source and its entries. A file is not a memory, so the two are counted apart."""

from collections import Counter
from collections.abc import Sequence

from attrs import astuple

from qingtian_core.agents.formats import UNKNOWN_FORMAT
from qingtian_core.agents.layouts import AgentStore
from qingtian_core.answers import Extent, Inventory, ListedEntry, ListedSource, ListedStore, Source, State
from qingtian_core.ids import entry_id
from qingtian_core.masking import mask_name
from qingtian_core.outcomes import Gap, judge, problem_of
from qingtian_core.ports import Pace
from qingtian_core.records.entries import Entry, Record
from qingtian_core.scopes import ROLE_ORDER, Role
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.sources import nature_of
from qingtian_core.stores.store import Store
from qingtian_core.stores.survey import Survey


def sources(shelves: Sequence[Shelf], pace: Pace) -> Inventory:
    return Survey.run(shelves, pace, lambda survey: _sources(shelves, survey))


def listed(source: Source, record: Record) -> ListedSource:
    entries = tuple(listed_entry(source, entry) for entry in record.entries)
    state = State.READ if record.format == UNKNOWN_FORMAT else State.PARSED
    return ListedSource(*astuple(source, recurse=False), record.binding, record.format, state, entries)  # type: ignore[call-arg]


def _sources(shelves: Sequence[Shelf], survey: Survey) -> Inventory:
    by_store = {shelf.store: _of_shelf(survey, shelf) for shelf in survey.shelves}
    everything, coverage = tuple(source for each in by_store.values() for source in each), survey.coverage()
    outcome = judge(len(everything), coverage)
    return Inventory(
        status=outcome.status,
        stores=tuple(_store(shelf.store, by_store.get(shelf.store), coverage.gaps) for shelf in shelves),
        sources=everything,
        gaps=coverage.gaps,
        skipped=tuple(gap for shelf in survey.shelves for gap in shelf.catalogue.all_skipped()),
        error=problem_of(outcome),
    )


def _of_shelf(survey: Survey, shelf: Shelf) -> list[ListedSource]:
    each = []
    for path in sorted(shelf.catalogue.paths):
        record = survey.record(shelf, path)
        each.append(listed(shelf.source(path, nature_of(record), shelf.catalogue.held(path).modified), record))
    return sorted(each, key=lambda source: ROLE_ORDER[source.role]) if shelf.store.agent else each


def listed_entry(source: Source, entry: Entry) -> ListedEntry:
    id, lines = entry_id(source.id, entry.key), (entry.first, entry.last)
    return ListedEntry(
        id, entry.heading, lines, entry.dating.day, entry.scope, entry.project, entry.evidence, entry.speaker
    )


def _store(store: Store, sources: list[ListedSource] | None, gaps: Sequence[Gap]) -> ListedStore:
    whole = not any(gap.store == store.name for gap in gaps)
    extent = Extent.UNAVAILABLE if sources is None else Extent.AVAILABLE if whole else Extent.PARTIAL
    roles = Counter(source.role for source in sources or ())
    entries = sum(len(source.entries) for source in sources or ())
    return described(store.name, store.agent, extent, roles, entries, located=store.only_project is None)


def described(
    name: str, agent: AgentStore | None, extent: Extent, roles: Counter[Role], entries: int | None, *, located: bool
) -> ListedStore:
    return ListedStore(
        name=name,
        host=agent.layout.host if agent else None,
        account=mask_name(agent.account) if agent and agent.account else None,
        machine=agent.machine if agent and located else None,
        root=mask_name(agent.root) if agent and located else None,
        coverage=extent,
        files=roles.total(),
        roles={role: roles[role] for role in Role if roles[role]},
        entries=entries,
    )
