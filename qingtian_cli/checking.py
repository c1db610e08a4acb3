"""qt doctor."""

import click

from qingtian_cli.command import Command, finish, json_flag, password_prompt, reading_flags
from qingtian_cli.progress import ProgressLine


@click.command(cls=Command)
@click.option("--api", metavar="URL", help="Check this Memory API too. Default: api under [chain] in config.toml.")
@click.option("--adapter", metavar="URL", help="And this MCP server over HTTP.")
@click.option("--tunnel", metavar="URL", help="And the tunnel client with this health address.")
@reading_flags
@json_flag
def doctor(locations: tuple[str, ...], now: str | None, tz: str | None, as_json: bool, **chain: str | None) -> None:
    """Check each link from the configuration to the audit log, and who could write to the records.

    It exits with 1 if a check failed, 3 if one warned, and otherwise 0.

    \b
      qt doctor
    """
    from qingtian_adapters.doctor.checkup import check_up
    from qingtian_cli.views.doctor import report_view

    with ProgressLine() as progress:
        report = check_up(
            locations, now, tz, progress, password_prompt, {name: url for name, url in chain.items() if url}
        )
    finish(report.outcome, report, as_json, lambda: report_view(report))
