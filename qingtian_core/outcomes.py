"""The five outcomes. Each type accepts only the evidence that makes it true."""

from enum import StrEnum
from typing import ClassVar

from attrs import frozen

from qingtian_core.problems import Code, Problem, QingtianError, Refusal


class Status(StrEnum):
    FOUND = "found"
    NO_MATCH = "no_match"
    PARTIAL = "partial"
    FAILED = "failed"
    REFUSED = "refused"


@frozen
class Gap:
    """Something that was not read. `path` is empty if that is the whole store."""

    store: str
    path: str
    code: Code
    message: str


@frozen
class Coverage:
    stores_read: tuple[str, ...]
    gaps: tuple[Gap, ...]
    """Only those that could matter."""

    @property
    def complete(self) -> bool:
        return bool(self.stores_read) and not self.gaps


def _require(condition: object, claim: str) -> None:
    if not condition:
        raise ValueError(claim)


@frozen
class Found:
    status: ClassVar = Status.FOUND
    hits: int
    coverage: Coverage

    def __attrs_post_init__(self) -> None:
        _require(self.hits > 0 and self.coverage.complete, "found needs a hit and complete coverage")


@frozen
class NoMatch:
    status: ClassVar = Status.NO_MATCH
    coverage: Coverage

    def __attrs_post_init__(self) -> None:
        _require(self.coverage.complete, "no_match needs every store that could hold an answer to be read")


@frozen
class Partial:
    status: ClassVar = Status.PARTIAL
    hits: int
    coverage: Coverage

    def __attrs_post_init__(self) -> None:
        _require(self.hits > 0 and self.coverage.gaps, "partial needs a hit and a gap")


@frozen
class Failed:
    status: ClassVar = Status.FAILED
    problem: Problem


@frozen
class Refused:
    status: ClassVar = Status.REFUSED
    problem: Problem


Outcome = Found | NoMatch | Partial | Failed | Refused


def judge(hits: int, coverage: Coverage) -> Found | NoMatch | Partial | Failed:
    if not coverage.gaps:
        return Found(hits, coverage) if hits else NoMatch(coverage)
    if hits:
        return Partial(hits, coverage)
    first, others = coverage.gaps[0], len(coverage.gaps) - 1
    more = f" There {'is 1 more gap' if others == 1 else f'are {others:,} more gaps'}." if others else ""
    return Failed(Problem(first.code, first.message + more))


def problem_of(outcome: Outcome) -> Problem | None:
    return outcome.problem if isinstance(outcome, Failed | Refused) else None


def outcome_of(error: QingtianError) -> Failed | Refused:
    return Refused(error.problem) if isinstance(error, Refusal) else Failed(error.problem)
