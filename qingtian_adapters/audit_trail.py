"""Reads the audit log back as calls. A line that was torn or damaged loses no other."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attrs import define

from qingtian_adapters.audit import ADMISSION, OUTCOME
from qingtian_adapters.home import cause
from qingtian_core.problems import Code, Fault


@define
class AuditedCall:
    receipt: str
    admission: dict[str, Any] | None = None
    outcome: dict[str, Any] | None = None
    """None if the call is still running, or if it never returned an answer."""


def latest_calls(path: Path, limit: int) -> list[AuditedCall]:
    """Oldest first."""
    calls: dict[str, AuditedCall] = {}
    for row in _rows(path, b""):
        if row["row"] == ADMISSION:
            calls[row["receipt"]] = AuditedCall(row["receipt"], admission=row)
            if len(calls) > limit:
                del calls[next(iter(calls))]
        elif call := calls.get(row["receipt"]):
            call.outcome = row
    return list(calls.values())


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
