"""Admitted, then read. Every call passes through here, in this order:

authenticate, authorise the operation, authorise the data, sync an admission row, confirm that
the credential is unchanged, read, and append an outcome row under the same receipt.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from attrs import evolve, frozen

from qingtian_core.arguments import Parameter, check, quoted, subject_in
from qingtian_core.audit import Admission, Audited, Conclusion, conclusion_of
from qingtian_core.credentials import Caller, Credential, Operation
from qingtian_core.outcomes import Failed, Refused, Status, outcome_of
from qingtian_core.ports import AuditSink, Credentials
from qingtian_core.problems import Code, Fault, Problem, QingtianError, Refusal
from qingtian_core.stores.shelf import Shelf

R = TypeVar("R", bound=Audited)
NOBODY = "(unknown)"
UNAUTHENTICATED = Problem(
    Code.UNAUTHENTICATED, "The credential is missing, unknown, expired or revoked. Ask the owner."
)


@frozen
class Call(Generic[R]):
    operation: Operation
    parameters: tuple[Parameter, ...]
    arguments: Mapping[str, object]
    prepare: Callable[..., Callable[[Sequence[Shelf]], R]]
    """Is given the checked arguments. It refuses what it can without a store, and returns the read."""
    unanswered: Callable[[Failed | Refused], R]


@frozen
class Gate:
    credentials: Credentials
    audit: AuditSink
    shelves: Callable[[Credential], Sequence[Shelf]]
    """As the credential's project sees them."""
    report_crash: Callable[[Exception], None]

    def admit(self, caller: Caller, call: Call[R]) -> R:
        credential, denial = None, None
        shelves: Sequence[Shelf] = ()
        try:
            credential = self.credentials.find(caller)
            allowed = _authorised(credential, call.operation)
            checked = check(call.parameters, call.arguments)
            shelves = _chosen(self.shelves(allowed), checked.pop("store", ()), allowed)
            read = call.prepare(**checked)
        except Exception as error:  # noqa: BLE001 - it is recorded and reported below
            denial = self._outcome_of(error)

        stores, subject = tuple(shelf.store.name for shelf in shelves), subject_in(call.parameters, call.arguments)
        code = denial.problem.code if denial else None
        try:
            receipt = self.audit.admit(Admission(call.operation, *_named(caller, credential), stores, code, subject))
        except Exception as error:  # noqa: BLE001 - no admission row, no read
            return call.unanswered(self._outcome_of(error))
        if receipt is None:
            return call.unanswered(denial or Failed(Problem(Code.AUDIT_UNAVAILABLE, "The call was not recorded.")))

        try:
            if denial is None and self.credentials.find(caller) != credential:
                raise Refusal(Code.CREDENTIAL_CHANGED, "The credential changed during the call. Ask again.")
            reply = call.unanswered(denial) if denial else read(shelves)
        except Exception as error:  # noqa: BLE001 - a crash is a failure, and gets its outcome row too
            reply = call.unanswered(self._outcome_of(error))

        try:
            self.audit.conclude(receipt, conclusion_of(reply))
        except Exception as error:  # noqa: BLE001 - no outcome row, no items
            reply = call.unanswered(self._outcome_of(error))
        return evolve(reply, receipt=receipt)

    def turn_away(self, caller: Caller, credential: Credential | None, code: Code) -> str | None:
        """Records a request that a server refused before it became a call."""
        return self._record(Admission(Operation.CONNECT, *_named(caller, credential), (), code, ""), Status.REFUSED)

    def give_up(self, caller: Caller, operation: Operation, subject: str, outcome: Failed | Refused) -> str | None:
        """Records a call that an adapter could not pass on, or else it would look as if it had never come."""
        try:
            named = _named(caller, self.credentials.find(caller))
            return self._record(Admission(operation, *named, (), outcome.problem.code, subject), outcome.status)
        except Fault:  # It has failed already, and quotes nothing.
            return None

    def _record(self, admission: Admission, status: Status) -> str | None:
        receipt = self.audit.admit(admission)
        if receipt:
            self.audit.conclude(receipt, Conclusion(status, admission.denied))
        return receipt

    def _outcome_of(self, error: Exception) -> Failed | Refused:
        if isinstance(error, QingtianError):
            return outcome_of(error)
        self.report_crash(error)
        return Failed(crash_problem(error))


def crash_problem(error: Exception) -> Problem:
    """The exception's own text may hold a path or a record's words, so only its type is given."""
    message = f"Qingtian hit a fault of its own ({type(error).__name__}). Set QINGTIAN_DEBUG=1 for details to report."
    return Problem(Code.INTERNAL_ERROR, message)


def _named(caller: Caller, credential: Credential | None) -> tuple[str, int | None]:
    if credential:
        return credential.name, credential.version
    return quoted(caller) if isinstance(caller, str) else NOBODY, None


def _authorised(credential: Credential | None, operation: Operation) -> Credential:
    if credential is None or credential.revoked:
        raise Refusal.of(UNAUTHENTICATED)
    if not credential.may_perform(operation):
        raise Refusal(Code.FORBIDDEN, f"This credential may not use {operation}. Ask the owner.")
    return credential


def _chosen(shelves: Sequence[Shelf], names: Sequence[str], credential: Credential) -> list[Shelf]:
    """A store that the credential may not see looks exactly like one that does not exist."""
    visible = {
        shelf.store.name: shelf
        for shelf in shelves
        if credential.may_see(shelf.store.name) and credential.may_see_a_store_of(shelf.store.project)
    }
    if not visible:
        step = "Add one with `qt store add FOLDER`" + (
            ", or use `--from FOLDER`" if credential.stores is None else ", and a token for it"
        )
        raise Refusal(Code.NO_STORE, f"There is no store to read. {step}.")
    if unknown := [name for name in names if name not in visible]:
        raise Refusal(
            Code.UNKNOWN_STORE, f"There is no store “{quoted(unknown[0])}”. Use one of: {', '.join(visible)}."
        )
    return [shelf for name, shelf in visible.items() if name in names or not names]
