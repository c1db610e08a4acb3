"""Calls, as the audit log holds them."""

from typing import Any

from qingtian_adapters.audit_trail import AuditedCall, Trail
from qingtian_cli.terminal import bold, table, verdict
from qingtian_core import Status
from qingtian_core.masking import mask_name

_NO_OUTCOME = "no outcome"


def trail_view(trail: Trail) -> list[str]:
    rows = [
        (call.receipt, *(_field(call.admission, name) for name in ("time", "credential", "operation")), _outcome(call))
        for call in trail.calls
    ]
    calls = table([("RECEIPT", "TIME", "AS", "OPERATION", "OUTCOME"), *rows]) if rows else ["There is no such call."]
    callers = table([(mask_name(name), mask_name(time)) for name, time in trail.last_seen.items()], "  ")
    return [*calls, "", bold("Last reached us"), *callers] if callers else calls


def call_view(call: AuditedCall) -> list[str]:
    if not (call.admission or call.outcome):
        return [verdict(Status.NO_MATCH, "No call has this receipt. If it is typed right, that answer is not ours.")]
    outcome = call.outcome or {}
    asked = outcome.get("date_range")
    rows = [
        ("Receipt", call.receipt),
        ("Time", _field(call.admission or outcome, "time")),
        ("Credential", _field(call.admission, "credential")),
        ("Operation", _field(call.admission, "operation")),
        ("Days asked", " to ".join(dict.fromkeys((asked["start"], asked["end"]))) if asked else "-"),
        ("Stores read", ", ".join(outcome.get("stores_read", ())) or "-"),
        ("Outcome", _outcome(call)),
    ]
    for source in outcome.get("sources", ()):
        lines = ", ".join(f"{first}-{last}" for first, last in source["lines"])
        rows += (("Quoted", f"{source['store']}/{source['path']}, lines {lines}"), ("", f"sha256 {source['sha256']}"))
    if not outcome.get("sources"):
        rows.append(("Quoted", "nothing"))
    return table([(label, mask_name(value)) for label, value in rows])


def _field(row: dict[str, Any] | None, name: str) -> str:
    return mask_name(str((row or {}).get(name, "-")))


def _outcome(call: AuditedCall) -> str:
    flood = (call.admission or {}).get("unrecorded_refusals")
    return _status(call) + (
        f", after {_field(call.admission, 'unrecorded_refusals')} more that were only counted" if flood else ""
    )


def _status(call: AuditedCall) -> str:
    if call.outcome is None:
        return _NO_OUTCOME
    return _field(call.outcome, "status") + (f" ({_field(call.outcome, 'error')})" if call.outcome.get("error") else "")
