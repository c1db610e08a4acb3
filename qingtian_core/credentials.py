"""Who is asking, and what they may see."""

from datetime import datetime
from enum import StrEnum

from attrs import field, frozen

LOCAL = "local"
"""The owner at this machine: made on first use, and sees every store."""


class Operation(StrEnum):
    QUERY = "query"
    VERIFY = "verify"
    COMPARE = "compare"
    SHOW = "show"
    SOURCES = "sources"
    INDEX = "index"
    ANALYZE = "analyze"
    """A read whose lines are sent to an agent."""
    CONNECT = "connect"
    """A request that was turned away before it named an operation."""


@frozen
class Bearer:
    """Someone who showed a token."""

    digest: str = field(repr=False)


Caller = str | Bearer
"""A credential's name is enough only from someone who can already read the owner's files."""


@frozen
class Credential:
    name: str
    version: int = 1
    revoked: bool = False
    stores: tuple[str, ...] | None = None
    """None means every store, those added later included."""
    operations: tuple[Operation, ...] | None = None
    project: str | None = None
    """If set, it sees only what is bound to this project."""
    expires: datetime | None = None
    digest: str | None = field(default=None, repr=False)
    """Of its token, if it has one."""
    retired: tuple[str, ...] = field(default=(), repr=False)
    """The digests of its earlier tokens, so that whoever still tries one is refused under its name."""

    def may_see(self, store: str) -> bool:
        return self.stores is None or store in self.stores

    def may_see_a_store_of(self, project: str | None) -> bool:
        return self.project is None or project in (None, self.project)

    def may_perform(self, operation: Operation) -> bool:
        return self.operations is None or operation in self.operations
