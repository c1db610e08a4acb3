"""qt audit."""

from datetime import timedelta

import click

from qingtian_adapters.audit_trail import AuditedCall, Sieve, find_call, trail_of
from qingtian_adapters.home import Home
from qingtian_cli.command import TEXT, Group, finish, json_flag, time_given
from qingtian_cli.views.audit import call_view, trail_view
from qingtian_core import Status


@click.group(cls=Group)
def audit() -> None:
    """See which reads took place, and what they returned.

    \b
      qt audit list
    """


@audit.command("list")
@click.option("--limit", type=click.IntRange(min=1), default=50, show_default=True, help="How many calls to list.")
@click.option("--since", metavar="ISO", help="Only calls from this time on. Without an offset it is in the zone.")
@click.option("--until", metavar="ISO", help="Only calls up to this time, or to the end of this day.")
@click.option("--credential", "--as", type=TEXT, metavar="NAME", help="Only this credential's calls.")
@click.option("--status", "--outcome", type=click.Choice(list(map(str, Status))), help="Only calls that ended so.")
@json_flag
def list_calls(
    limit: int, since: str | None, until: str | None, credential: str | None, status: str | None, as_json: bool
) -> None:
    """List the latest calls, oldest first, and when each caller last reached us.

    A call that a chat blocked never arrived, so it is not here. One that failed is.

    \b
      qt audit list --status failed --limit 10
    """
    home = Home.find()
    first, last = (time_given(text) if text else None for text in (since, until))
    if last and until and len(until) <= len("2026-09-15"):
        last += timedelta(days=1, milliseconds=-1)
    trail = trail_of(home.audit_log, limit, Sieve(first, last, credential, status))
    finish(Status.FOUND, trail, as_json, lambda: trail_view(trail))


@audit.command()
@click.argument("receipt", type=TEXT)
@json_flag
def show(receipt: str, as_json: bool) -> None:
    """Check an answer's RECEIPT: who asked, when, and which files and digests were quoted.

    \b
      qt audit show rd50be08d0885514a7bae
    """
    found = find_call(Home.find().audit_log, receipt.strip())
    call = found or AuditedCall(receipt)
    finish(Status.FOUND if found else Status.NO_MATCH, call, as_json, lambda: call_view(call))
