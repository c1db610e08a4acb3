"""Admitted, then read. Every call passes through here, in this order:

authenticate, authorise the operation, authorise the data, sync an admission row, confirm that
the credential is unchanged, read, and append an outcome row under the same receipt.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from attrs import evolve, frozen

from qingtian_core.answers import Answer, Indexed, Inventory, Shown
from qingtian_core.arguments import Parameter, check, quoted, subject_in
from qingtian_core.audit import Admission, conclusion_of
from qingtian_core.checks.results import Comparison, Verification
from qingtian_core.credentials import Credential, Operation
from qingtian_core.outcomes import Failed, Refused
from qingtian_core.ports import AuditSink, Credentials
from qingtian_core.problems import Code, Problem, QingtianError, Refusal
from qingtian_core.stores.shelf import Shelf

R = TypeVar("R", Answer, Verification, Comparison, Shown, Inventory, Indexed)


@frozen
class Call(Generic[R]):
    operation: Operation
    parameters: tuple[Parameter, ...]
    arguments: Mapping[str, object]
    read: Callable[[Sequence[Shelf], dict[str, Any]], R]
    unanswered: Callable[[Failed | Refused], R]


@frozen
class Gate:
    credentials: Credentials
    audit: AuditSink
    shelves: Callable[[], Sequence[Shelf]]
    report_crash: Callable[[Exception], None]

    def admit(self, name: str, call: Call[R]) -> R:
        credential, denial = None, None
        shelves: Sequence[Shelf] = ()
        try:
            credential = self.credentials.find(name)
            _authorise(credential, name, call.operation)
            checked = check(call.parameters, call.arguments)
            shelves = _visible(self.shelves(), credential, checked.pop("store", ()))
        except Exception as error:  # noqa: BLE001 - it is recorded and reported below
            denial = self._outcome_of(error)

        admission = Admission(
            call.operation,
            quoted(name),
            credential.version if credential else None,
            tuple(shelf.store.name for shelf in shelves),
            denial.problem.code if denial else None,
            subject_in(call.parameters, call.arguments),
        )
        try:
            receipt = self.audit.admit(admission)
        except Exception as error:  # noqa: BLE001 - no admission row, no read
            return call.unanswered(self._outcome_of(error))

        try:
            if denial is None and self.credentials.find(name) != credential:
                raise Refusal(Code.CREDENTIAL_CHANGED, "The credential changed during the call. Ask again.")
            reply = call.unanswered(denial) if denial else call.read(shelves, checked)
        except Exception as error:  # noqa: BLE001 - a crash is a failure, and gets its outcome row too
            reply = call.unanswered(self._outcome_of(error))

        try:
            self.audit.conclude(receipt, conclusion_of(reply))
        except Exception as error:  # noqa: BLE001 - no outcome row, no items
            reply = call.unanswered(self._outcome_of(error))
        return evolve(reply, receipt=receipt)

    def _outcome_of(self, error: Exception) -> Failed | Refused:
        if isinstance(error, QingtianError):
            return Refused(error.problem) if isinstance(error, Refusal) else Failed(error.problem)
        self.report_crash(error)
        return Failed(crash_problem(error))


def crash_problem(error: Exception) -> Problem:
    """The exception's own text may hold a path or a record's words, so only its type is given."""
    message = f"Qingtian hit a fault of its own ({type(error).__name__}). Set QINGTIAN_DEBUG=1 for details to report."
    return Problem(Code.INTERNAL_ERROR, message)


def _authorise(credential: Credential | None, name: str, operation: Operation) -> None:
    if credential is None or credential.revoked:
        raise Refusal(Code.UNAUTHENTICATED, f"The credential “{quoted(name)}” is unknown or revoked. Ask the owner.")
    if not credential.may_perform(operation):
        raise Refusal(Code.FORBIDDEN, f"This credential may not use {operation}. Ask the owner.")


def _visible(shelves: Sequence[Shelf], credential: Credential | None, names: Sequence[str]) -> list[Shelf]:
    """A store that the credential may not see looks exactly like one that does not exist."""
    visible = {shelf.store.name: shelf for shelf in shelves if credential and credential.may_see(shelf.store.name)}
    if not visible:
        raise Refusal(
            Code.NO_STORE, "There is no store to read. Add one with `qt store add FOLDER`, or use `--from FOLDER`."
        )
    if unknown := [name for name in names if name not in visible]:
        raise Refusal(
            Code.UNKNOWN_STORE, f"There is no store “{quoted(unknown[0])}”. Use one of: {', '.join(visible)}."
        )
    return [shelf for name, shelf in visible.items() if name in names or not names]
