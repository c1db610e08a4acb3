"""A check-up: one line a check, then the three levels of read-only."""

from qingtian_adapters.doctor.findings import Health, Report
from qingtian_cli.terminal import bold, table

_ENDINGS = {
    Health.OK: "Every check passed.",
    Health.WARNING: "It works, with the warnings above.",
    Health.FAILED: "Mend what failed, and run `qt doctor` again. What depends on it was not checked.",
}


def report_view(report: Report) -> list[str]:
    checks = [
        (c.status, c.check, c.store or "", f"[{c.code}] {c.message}" if c.code else c.message) for c in report.checks
    ]
    levels = [(each.read_only, each.level, each.store, each.evidence) for each in report.read_only]
    read_only = ["", bold("Read-only? No write was tried."), *table(levels)] if levels else []
    return [*table(checks), *read_only, "", _ENDINGS[report.status]]
