"""Who is asking, and what they may see."""

from enum import StrEnum

from attrs import frozen

LOCAL = "local"
"""The owner at this machine: made on first use, and sees every store."""


class Operation(StrEnum):
    QUERY = "query"
    VERIFY = "verify"
    COMPARE = "compare"
    SHOW = "show"
    SOURCES = "sources"
    INDEX = "index"


@frozen
class Credential:
    name: str
    version: int = 1
    revoked: bool = False
    stores: tuple[str, ...] | None = None
    """None means every store, those added later included."""
    operations: tuple[Operation, ...] | None = None

    def may_see(self, store: str) -> bool:
        return self.stores is None or store in self.stores

    def may_perform(self, operation: Operation) -> bool:
        return self.operations is None or operation in self.operations
