"""qt audit."""

import click

from qingtian_adapters.audit_trail import AuditedCall, find_call, latest_calls
from qingtian_adapters.home import Home
from qingtian_cli.command import TEXT, Group, finish, json_flag
from qingtian_cli.views.audit import call_view, calls_view
from qingtian_core import Status


@click.group(cls=Group)
def audit() -> None:
    """See which reads took place, and what they returned."""


@audit.command("list")
@click.option("--limit", type=click.IntRange(min=1), default=50, show_default=True, help="How many calls to list.")
@json_flag
def list_calls(limit: int, as_json: bool) -> None:
    """List the latest calls, oldest first."""
    calls = latest_calls(Home.find().audit_log, limit)
    finish(Status.FOUND, {"calls": calls}, as_json, lambda: calls_view(calls))


@audit.command()
@click.argument("receipt", type=TEXT)
@json_flag
def show(receipt: str, as_json: bool) -> None:
    """Check an answer's RECEIPT: who asked, when, and which files and digests were quoted."""
    found = find_call(Home.find().audit_log, receipt.strip())
    call = found or AuditedCall(receipt)
    finish(Status.FOUND if found else Status.NO_MATCH, call, as_json, lambda: call_view(call))
