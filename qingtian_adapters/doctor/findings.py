"""What a check-up reports."""

from enum import StrEnum

from attrs import frozen

from qingtian_core import Code, Problem, Status


class Health(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


@frozen
class Check:
    check: str
    store: str | None
    status: Health
    message: str
    """The evidence, or the cause and the next step."""
    code: Code | None = None


def passed(check: str, store: str | None, evidence: str) -> Check:
    return Check(check, store, Health.OK, evidence)


def failed(check: str, store: str | None, problem: Problem, health: Health = Health.FAILED) -> Check:
    return Check(check, store, health, problem.message, problem.code)


class Proof(StrEnum):
    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"


@frozen
class ReadOnly:
    """One of three separate safeguards: `qingtian`, `account` or `mount`."""

    level: str
    store: str
    read_only: Proof
    evidence: str


@frozen
class Report:
    status: Health
    checks: tuple[Check, ...]
    read_only: tuple[ReadOnly, ...] = ()

    @property
    def outcome(self) -> Status:
        return {Health.OK: Status.FOUND, Health.WARNING: Status.PARTIAL, Health.FAILED: Status.FAILED}[self.status]
