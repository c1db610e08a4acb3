"""qt ui and analyze."""

from threading import Thread
from typing import Any

import click

from qingtian_adapters import open_memory
from qingtian_adapters.api.addresses import API_PORT
from qingtian_adapters.background import Background
from qingtian_adapters.home import Home
from qingtian_cli import terminal
from qingtian_cli.command import TEXT, Command, opened, reading_flags
from qingtian_cli.serving import prepare_to_serve

DEFAULT_REQUEST = "Summarise these lines, and point out what is outdated, contradictory or filed under the wrong scope."


@click.command(cls=Command)
@click.option("--port", type=click.IntRange(0, 65535), default=API_PORT, show_default=True, help="0 takes a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@reading_flags
def ui(port: int, no_browser: bool, locations: tuple[str, ...], **flags: Any) -> None:
    """Open the Memory explorer in the browser. If it is being served on the port already, only sign in to it.

    \b
      qt ui
      qt ui --from examples --port 0
    """
    prepare_to_serve()
    from qingtian_adapters.api.server import HttpServer, explorer_alone, listening
    from qingtian_adapters.explorer.opening import explorer_at
    from qingtian_adapters.explorer.signing_in import CODE_SECONDS, Door

    def sign_in(url: str, port: int) -> Thread:
        import webbrowser

        link = Door(Home.find(), port).new_link(url)
        terminal.print_lines([f"This link signs you in once, within {CODE_SECONDS // 60} minutes:"], to_stderr=True)
        terminal.print_lines([link])
        # A browser that runs in the terminal would not return until it had been served.
        opening = Thread(target=lambda: no_browser or webbrowser.open(link), daemon=True)
        opening.start()
        return opening

    if port and not (locations or any(flags.values())) and (running := Door(Home.find(), port).running_at()):
        sign_in(running, port).join()
        return
    with open_memory(*locations, **flags, served=True) as memory, listening("127.0.0.1", port) as (listener, url):
        background = Background(memory.transport)
        with explorer_at(url, memory, background) as explorer:
            server = HttpServer(explorer_alone(memory.transport.gate, explorer), explorer)
            terminal.print_lines([f"Listening on {url}"], to_stderr=True)
            sign_in(url, listener.getsockname()[1])
            server.run([listener])


@click.command(cls=Command)
@click.argument("id", type=TEXT)
@click.argument("request", type=TEXT, nargs=-1)
@click.option("--lines", metavar="A-B", help="Only these lines of the source.")
@click.option("--agent", type=TEXT, metavar="NAME", help="An agent in config.toml. Default: the first.")
@click.option("--model", metavar="ID", help="One that the agent offers.")
@click.option("--mode", metavar="ID", help="One that the agent offers. Default: the most restrictive.")
@click.option("--yes", is_flag=True, help="Send without asking. Permissions are still asked for, or refused.")
@reading_flags
def analyze(
    id: str,
    request: tuple[str, ...],
    lines: str | None,
    agent: str | None,
    model: str | None,
    mode: str | None,
    yes: bool,
    **flags: Any,
) -> None:
    """Have an agent analyse a source or an entry. It lists what will be sent, and asks first.

    \b
      qt analyze s1f3a9c0d2b4e6f78 "What is still open?"
    """
    from qingtian_adapters.acp.analysts import analyst_named
    from qingtian_core.explore.service import Exploring

    analyst = analyst_named(Home.find(), agent)
    from qingtian_cli.analysis import Order, analyse

    with opened(**flags) as memory:
        choices = {name: value for name, value in (("model", model), ("mode", mode)) if value}
        order = Order(id, lines, " ".join(request) or DEFAULT_REQUEST, choices, yes)
        raise SystemExit(analyse(analyst, Exploring(memory.transport, memory.transport), order))
