"""qt query, when, show, verify and compare."""

from collections.abc import Callable
from typing import Any

import click

from qingtian_cli import terminal
from qingtian_cli.command import TEXT, Command, F, finish, json_flag, opened, reading_flags, store_flag
from qingtian_cli.views.answer import answer_view, reading_view, shown_header
from qingtian_cli.views.checks import comparison_view, verification_view
from qingtian_core import Scope, Status, limits


def _limited(flag: str, what: str, limit: limits.Limit) -> Callable[[F], F]:
    return click.option(flag, type=int, metavar="N", help=f"{what} Default {limit.default:,}, cap {limit.cap:,}.")


@click.command(cls=Command)
@click.argument("text", type=TEXT, nargs=-1, required=True)
@reading_flags
@_limited("--fallback-days", "Days to look back if the asked days are empty.", limits.FALLBACK_DAYS)
@_limited("--max-items", "Most quotes.", limits.ITEMS)
@_limited("--max-chars", "Most quoted characters.", limits.CHARACTERS)
@store_flag
@click.option("--scope", metavar="SCOPE", help=f"Count only entries of this scope: {', '.join(Scope)}.")
@click.option("--also", type=TEXT, metavar="TERM", multiple=True, help="A synonym or translation of the topic.")
@json_flag
def query(
    text: tuple[str, ...], locations: tuple[str, ...], now: str | None, tz: str | None, as_json: bool, **options: Any
) -> None:
    """Quote the records of the days that TEXT names, or those about its topic.

    \b
      qt query last-night
      qt query "晴天，昨晚我们做到哪里？"
      qt query 探头 --also thermocouple --from examples
    """
    with opened(locations, now, tz) as memory:
        answer = memory.query(" ".join(text), **options)
    finish(answer.status, answer, as_json, lambda: answer_view(answer))


@click.command(cls=Command)
@click.argument("text", type=TEXT, nargs=-1, required=True)
@reading_flags
@json_flag
def when(text: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """Show how the date in TEXT is read.

    \b
      qt when 上周五
    """
    with opened(**flags) as memory:
        reading = memory.when(" ".join(text))
    names = ("kind", "interpreted_as", "date_range", "days", *["error"] * bool(reading.error))
    fields = {name: getattr(reading, name) for name in names}
    finish(Status.REFUSED if reading.error else Status.FOUND, fields, as_json, lambda: reading_view(reading))


@click.command(cls=Command)
@click.argument("id", type=TEXT)
@click.option("--lines", metavar="A-B", help="Only these lines of the source.")
@reading_flags
@json_flag
def show(id: str, lines: str | None, as_json: bool, **flags: Any) -> None:
    """Print a source or an entry, by an ID from an answer or from `qt sources`.

    The text goes to stdout and its citation to stderr, so the text can be piped.

    \b
      qt show ed0b9d6d16424f56c8ef2852a32 --from examples
    """
    with opened(**flags) as memory:
        shown = memory.show(id, lines=lines)
    if not as_json:
        terminal.print_lines([shown_header(shown)], to_stderr=True)
    finish(shown.status, shown, as_json, lambda: [shown.text] if shown.source else [])


@click.command(cls=Command)
@click.argument("claims", type=TEXT, nargs=-1, required=True)
@click.option("--when", type=TEXT, metavar="TEXT", help="Count only the records of this time.")
@reading_flags
@store_flag
@json_flag
def verify(claims: tuple[str, ...], when: str | None, store: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """Check which of these CLAIMS the records mention. Quote each one; a mention is no confirmation.

    \b
      qt verify "更换温度探头" "1731 张素材" --when 昨晚
    """
    with opened(**flags) as memory:
        verification = memory.verify(claims, when=when, store=store)
    finish(verification.status, verification, as_json, lambda: verification_view(verification))


@click.command(cls=Command)
@click.argument("baseline", type=TEXT)
@click.argument("candidate", type=TEXT)
@reading_flags
@store_flag
@json_flag
def compare(baseline: str, candidate: str, store: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """Show the tasks completed, added, dropped and still open between two days, or two sources by their ids.

    \b
      qt compare 2026-09-10 上次
    """
    with opened(**flags) as memory:
        comparison = memory.compare(baseline, candidate, store=store)
    finish(comparison.status, comparison, as_json, lambda: comparison_view(comparison))
