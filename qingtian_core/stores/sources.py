"""A file as an answer describes it."""

from datetime import date
from functools import lru_cache

from attrs import frozen

from qingtian_core.answers import CONFLICT_COPY, Source
from qingtian_core.ids import source_id
from qingtian_core.masking import mask_name
from qingtian_core.records.dating import DateBasis
from qingtian_core.records.entries import Record
from qingtian_core.records.filing import is_conflict_copy
from qingtian_core.scopes import Role, Scope
from qingtian_core.stores.catalogue import local_time
from qingtian_core.stores.store import Store


@frozen(cache_hash=True)
class Nature:
    """What follows from the content alone."""

    date: date | None
    date_basis: DateBasis | None
    role: Role
    scope: Scope
    sha256: str


def nature_of(record: Record) -> Nature:
    scopes = {entry.scope for entry in record.entries} or {Scope.UNKNOWN}
    if scopes == {Scope.PROJECT, Scope.TASK}:  # A task is a part of its project.
        scopes = {Scope.PROJECT}
    if len({entry.project for entry in record.entries}) > 1:
        scopes = {Scope.MIXED}
    bases = dict.fromkeys(entry.dating.basis for entry in record.entries if entry.dating.basis)
    basis = DateBasis.DAY_MARKER if DateBasis.DAY_MARKER in bases else record.dating.basis or next(iter(bases), None)
    scope = scopes.pop() if len(scopes) == 1 else Scope.MIXED
    role = record.role or (Role.EPISODE if basis else Role.UNKNOWN)
    return Nature(record.dating.day, basis, role, scope, record.sha256)


@lru_cache(maxsize=256)
def source_of(store: Store, path: str, nature: Nature, modified: float) -> Source:
    return Source(
        id=source_id(store.name, path),
        store=store.name,
        path=mask_name(path),
        type=store.filing_of(path).name.lower() + CONFLICT_COPY * is_conflict_copy(path),
        date=nature.date,
        date_basis=nature.date_basis,
        role=nature.role,
        scope=nature.scope,
        sha256=nature.sha256,
        modified=local_time(modified, store),
    )
