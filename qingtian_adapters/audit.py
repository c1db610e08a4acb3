"""The audit log: one JSON row a line, only ever appended to, by any number of processes."""

import hmac
import os
from collections import Counter
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from threading import Lock

from qingtian_adapters.bucket import Bucket
from qingtian_adapters.home import cause, make_private_folder, sync_folder, write_private
from qingtian_adapters.wire import to_data, to_json
from qingtian_core.audit import Admission, Conclusion
from qingtian_core.problems import Code, Fault

FORMAT = 1
ADMISSION, OUTCOME = "admission", "outcome"
REFUSALS_AT_ONCE, REFUSALS_A_MINUTE = 100, 1
_KEY_BYTES = 32
_APPEND = os.O_RDWR | os.O_APPEND | os.O_NONBLOCK
_sync = getattr(os, "fdatasync", os.fsync)


class AuditLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._appending = Lock()

    def admit(self, admission: Admission, unrecorded: int = 0) -> str:
        receipt = "r" + os.urandom(10).hex()
        fields = to_data(admission) | ({"unrecorded_refusals": unrecorded} if unrecorded else {})
        subject = fields.pop("subject").encode(errors="surrogatepass")
        try:
            # A plain hash of a short question could be guessed.
            fields["subject_hmac"] = hmac.digest(self._key, subject, "sha256").hex() if subject else None
            self._append(ADMISSION, receipt, fields, durable=True)
        except OSError as error:
            raise _unwritable(error, "nothing was read") from error
        return receipt

    def conclude(self, receipt: str, conclusion: Conclusion) -> None:
        try:
            self._append(OUTCOME, receipt, to_data(conclusion), durable=False)
        except OSError as error:
            raise _unwritable(error, "the answer is withheld") from error

    @cached_property
    def _key(self) -> bytes:
        path = self._path.with_suffix(".key")
        if not path.exists():
            write_private(path, os.urandom(_KEY_BYTES), replace=False)
        key = path.read_bytes()
        if len(key) != _KEY_BYTES:
            raise Fault(Code.AUDIT_UNAVAILABLE, f"{path.name} is damaged. Delete it, and a new one will be made.")
        return key

    def _append(self, row: str, receipt: str, fields: dict[str, object], *, durable: bool) -> None:
        time = timestamp(datetime.now(UTC))
        line = to_json({"format": FORMAT, "row": row, "receipt": receipt, "time": time, **fields}).encode() + b"\n"
        descriptor = self._open()
        try:
            with self._appending:  # Another thread's half-written row would look torn.
                size = os.fstat(descriptor).st_size
                if size and os.pread(descriptor, 1, size - 1) != b"\n":
                    line = b"\n" + line  # A row torn by a crash or a full disk must not take this one with it.
                if os.write(descriptor, line) < len(line):
                    raise OSError(0, "The disk took only part of a row")
            if durable:
                _sync(descriptor)
        finally:
            os.close(descriptor)

    def _open(self) -> int:
        """Anew for each row, so that a log that was moved aside is not written to."""
        try:
            return os.open(self._path, _APPEND)
        except FileNotFoundError:
            make_private_folder(self._path.parent)
            os.close(os.open(self._path, _APPEND | os.O_CREAT, 0o600))
            sync_folder(self._path.parent)
            return os.open(self._path, _APPEND)


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")


def _unwritable(error: OSError, consequence: str) -> Fault:
    return Fault(
        Code.AUDIT_UNAVAILABLE,
        f"The audit log cannot be written ({cause(error)}), so {consequence}. "
        "Free some disk space, or check the permissions of audit.jsonl and its folder, and ask again.",
    )


class RefusalBudget:
    """Keeps a flood of refused calls from filling the disk. Those past the budget are counted in the next row."""

    def __init__(self, log: AuditLog) -> None:
        self._log = log
        self._budgets: dict[str, Bucket] = {}
        self._unrecorded = Counter[str]()
        self._lock = Lock()

    def admit(self, admission: Admission) -> str | None:
        if admission.denied is None:
            return self._log.admit(admission)
        # Each credential has its own budget, so that a stranger's flood hides nobody else's refusals.
        name = admission.credential
        with self._lock:
            if not self._budgets.setdefault(name, Bucket(REFUSALS_AT_ONCE, REFUSALS_A_MINUTE)).take():
                self._unrecorded[name] += 1
                return None
            unrecorded = self._unrecorded.pop(name, 0)
        return self._log.admit(admission, unrecorded)

    def conclude(self, receipt: str, conclusion: Conclusion) -> None:
        self._log.conclude(receipt, conclusion)
