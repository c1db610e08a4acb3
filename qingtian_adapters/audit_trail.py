"""Reads the audit log back as calls. A line that was torn or damaged loses no other."""

import json
from collections import deque
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from attrs import define, frozen

from qingtian_adapters.audit import ADMISSION, OUTCOME, timestamp
from qingtian_adapters.home import cause
from qingtian_core.credentials import Operation
from qingtian_core.problems import Code, Fault


@define
class AuditedCall:
    receipt: str
    admission: dict[str, Any] | None = None
    outcome: dict[str, Any] | None = None
    """None if the call is still running, or if it never returned an answer."""


@frozen
class Sieve:
    since: datetime | None = None
    until: datetime | None = None
    credential: str | None = None
    status: str | None = None

    def admits(self, admission: dict[str, Any]) -> bool:
        """Times are compared as they are written: in UTC, and all to the millisecond."""
        time = str(admission.get("time"))
        late_enough = self.since is None or time >= timestamp(self.since)
        early_enough = self.until is None or time <= timestamp(self.until)
        return late_enough and early_enough and self.credential in (None, admission.get("credential"))


@frozen
class Trail:
    calls: list[AuditedCall]
    """Oldest first."""
    last_seen: dict[str, str]
    """When each credential last reached us, whatever the sieve. A server's own indexing is no caller."""


def trail_of(path: Path, limit: int, sieve: Sieve) -> Trail:
    waiting: dict[str, AuditedCall] = {}
    calls: deque[AuditedCall] = deque(maxlen=limit)
    last_seen = {}
    for row in _rows(path, b""):
        if row["row"] == OUTCOME and (call := waiting.pop(row["receipt"], None)):
            call.outcome = row
            if sieve.status == row.get("status"):
                calls.append(call)
        elif row["row"] == ADMISSION:
            if row.get("operation") != Operation.INDEX:
                last_seen[str(row.get("credential"))] = str(row.get("time"))
            if sieve.admits(row):
                call = waiting[row["receipt"]] = AuditedCall(row["receipt"], admission=row)
                if sieve.status is None:
                    calls.append(call)
    return Trail(list(calls), last_seen)


def find_call(path: Path, receipt: str) -> AuditedCall | None:
    rows = {row["row"]: row for row in _rows(path, receipt.encode(errors="replace")) if row["receipt"] == receipt}
    return AuditedCall(receipt, rows.get(ADMISSION), rows.get(OUTCOME)) if rows else None


def _rows(path: Path, holding: bytes) -> Iterator[dict[str, Any]]:
    try:
        with open(path, "rb") as log:
            yield from filter(None, (_row(line) for line in log if holding in line))
    except FileNotFoundError:
        return
    except OSError as error:
        message = f"The audit log cannot be read ({cause(error)}). Check the permissions of {path.name}."
        raise Fault(Code.AUDIT_UNAVAILABLE, message) from error


def _row(line: bytes) -> dict[str, Any] | None:
    try:
        row = json.loads(line)
    except ValueError:
        return None
    whole = isinstance(row, dict) and row.get("row") in (ADMISSION, OUTCOME) and isinstance(row.get("receipt"), str)
    return row if whole else None
