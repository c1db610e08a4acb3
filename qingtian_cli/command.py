"""What commands share: their flags, and how an error or a status ends them."""

import getpass
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NoReturn, TypeVar

import click

from qingtian_adapters import Memory, open_memory
from qingtian_adapters.config import ConfigFile, zone_named
from qingtian_adapters.crashes import report_crash
from qingtian_adapters.home import Home
from qingtian_adapters.pace import moment
from qingtian_adapters.passwords import AskPassword
from qingtian_cli import terminal
from qingtian_cli.progress import ProgressLine
from qingtian_core import Problem, QingtianError, Status
from qingtian_core.admission import crash_problem
from qingtian_core.outcomes import outcome_of

F = TypeVar("F", bound=Callable[..., Any])
EXIT_CODES = {Status.FOUND: 0, Status.FAILED: 1, Status.REFUSED: 2, Status.PARTIAL: 3, Status.NO_MATCH: 4}


class Command(click.Command):
    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except QingtianError as error:
            _stop(outcome_of(error).status, error.problem, ctx)
        except (click.ClickException, BrokenPipeError):
            raise
        except Exception as error:  # noqa: BLE001 - a crash is `failed`, with no traceback unless asked for
            report_crash(error)
            _stop(Status.FAILED, crash_problem(error), ctx)


class Group(click.Group):
    command_class = Command


class Text(click.ParamType[str]):
    """Under an ASCII locale, Python hands over typed Chinese as escaped bytes."""

    name = "text"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        escaped = any("\udc80" <= character <= "\udcff" for character in value)
        return os.fsencode(value).decode(errors="replace") if escaped else value


TEXT = Text()
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
store_flag = click.option("--store", type=TEXT, metavar="NAME", multiple=True, help="Read only this store.")


def reading_flags(command: F) -> F:
    for flag in (
        click.option("--tz", metavar="ZONE", help="Time zone, in place of the configured one."),
        click.option("--now", metavar="ISO", help="Ask as if at this time, such as 2026-09-15T21:00."),
        click.option(
            "--from",
            "locations",
            metavar="LOCATION",
            multiple=True,
            help="Read this in place of the configured stores.",
        ),
    ):
        command = flag(command)
    return command


@contextmanager
def opened(
    locations: tuple[str, ...] = (),
    now: str | None = None,
    tz: str | None = None,
    ask: AskPassword | None = None,
) -> Iterator[Memory]:
    with (
        ProgressLine() as progress,
        open_memory(*locations, now=now, tz=tz, progress=progress, ask_password=ask or password_prompt) as memory,
    ):
        yield memory


def time_given(text: str) -> datetime:
    """Without an offset it is in the configured zone."""
    return moment(text, zone_named(ConfigFile(Home.find().config).read().timezone))


def password_prompt(account: str) -> str:
    """Empty if nobody is there to ask."""
    if not (sys.stdin and sys.stdin.isatty()):
        return ""
    try:
        return getpass.getpass(f"Password for {account}: ", sys.stderr)
    except EOFError:
        return ""


def finish(status: Status, value: object, as_json: bool, view: Callable[[], list[str]]) -> NoReturn:
    if as_json:
        terminal.print_json(value)
    else:
        terminal.print_lines(view())
    raise SystemExit(EXIT_CODES[status])


def _stop(status: Status, problem: Problem, ctx: click.Context) -> NoReturn:
    if ctx.params.get("as_json"):
        terminal.print_json({"status": status, "error": problem})
    else:
        terminal.print_lines([terminal.verdict(status, problem.message)], to_stderr=True)
    raise SystemExit(EXIT_CODES[status])
