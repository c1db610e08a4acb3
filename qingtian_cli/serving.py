"""qt mcp and serve."""

import os
from collections.abc import Callable, Collection
from functools import partial
from importlib.util import find_spec
from typing import Any

import click

from qingtian_adapters import open_memory
from qingtian_adapters.api.addresses import (
    ADAPTER_PORT,
    API_PORT,
    TOKEN_VARIABLE,
    USUAL_API,
    is_loopback,
    safe_for_a_token,
)
from qingtian_adapters.background import Background
from qingtian_adapters.config import ConfigFile
from qingtian_adapters.credentials import bearer_of
from qingtian_adapters.home import Home
from qingtian_cli import terminal
from qingtian_cli.command import TEXT, Command, F, reading_flags
from qingtian_cli.launch import collect_garbage_as_usual_once_started
from qingtian_core import Code, Fault, Refusal
from qingtian_core.admission import Gate
from qingtian_core.credentials import LOCAL
from qingtian_core.ports import Transport


def _listening_flags(default_port: int) -> Callable[[F], F]:
    def add(command: F) -> F:
        for flag in (
            click.option("--allow-host", metavar="NAME", multiple=True, help="Another name that callers use for it."),
            click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on."),
            click.option(
                "--port",
                type=click.IntRange(0, 65535),
                default=default_port,
                show_default=True,
                help="0 takes a free one.",
            ),
        ):
            command = flag(command)
        return command

    return add


@click.command(cls=Command)
@_listening_flags(API_PORT)
@reading_flags
def serve(port: int, host: str, allow_host: tuple[str, ...], locations: tuple[str, ...], **flags: Any) -> None:
    """Serve the Memory API, with MCP at /mcp and the explorer at /memory.

    A call needs a token from `qt token create`, and `qt ui` signs you in to the explorer.

    \b
      qt serve --port 8766
    """
    prepare_to_serve()
    from qingtian_adapters.api.server import HttpServer, build_app, listening
    from qingtian_adapters.api.visitors import by_token
    from qingtian_adapters.explorer.opening import explorer_at

    with open_memory(*locations, **flags, served=True) as memory, listening(host, port) as (listener, url):
        background, gate = Background(memory.transport), memory.transport.gate
        identify = by_token(gate.credentials, lambda caller, _: background.transport(caller))
        with explorer_at(url, memory, background) as explorer:
            server = HttpServer(build_app(gate, identify, _names(host, allow_host), url, explorer), explorer)
            _announce(url, host)
            background.start()
            server.run([listener])


@click.command(cls=Command)
@click.option("--as", "credential", type=TEXT, metavar="NAME", help="Act as this credential. Default: local.")
@click.option("--api", metavar="URL", help=f"Pass calls on to a Memory API, with the token in {TOKEN_VARIABLE}.")
@click.option("--http", is_flag=True, help="Serve at /mcp over HTTP, in place of stdio.")
@click.option("--no-auth", is_flag=True, help="Ask for no token. Only on loopback, and with --as or --api.")
@_listening_flags(ADAPTER_PORT)
@reading_flags
def mcp(
    credential: str | None,
    api: str | None,
    http: bool,
    no_auth: bool,
    port: int,
    host: str,
    allow_host: tuple[str, ...],
    locations: tuple[str, ...],
    **flags: Any,
) -> None:
    """Serve the records to a chat or a coding agent over MCP. `qt connect CLIENT` prints each client's set-up.

    \b
      qt mcp
      qt mcp --http --port 8765
    """
    if api and (credential or locations or any(flags.values())):
        raise click.UsageError("With --api the Memory API decides: leave out --as, --from, --now and --tz.")
    if no_auth and not (http and (credential or api) and is_loopback(host)):
        raise click.UsageError("--no-auth needs --http, a loopback --host, and --as NAME or --api URL.")
    if http and credential and not no_auth:
        raise click.UsageError("Over HTTP each caller's token decides. Leave out --as, or add --no-auth.")
    prepare_to_serve()
    from qingtian_adapters.mcp.server import serve_stdio

    with open_memory(*locations, **flags, credential=credential or LOCAL, served=True) as memory:
        background = Background(memory.transport)
        remote, own_token = (_remote(api, memory.transport.gate), _own_token()) if api else (None, "")
        transport = remote(own_token) if remote else background.transport()
        links = (api or ConfigFile(Home.find().config).read().chain.get("api", USUAL_API)).rstrip("/")
        if not http:
            serve_stdio(transport, links, (lambda: None) if remote else background.start)
            return
        from qingtian_adapters.api.server import HttpServer, build_app, listening
        from qingtian_adapters.api.visitors import as_one, by_token, or_the_adapters_own

        credentials = memory.transport.gate.credentials
        if no_auth:
            identify = as_one(credential or "(adapter)", transport)
        elif remote:
            identify = or_the_adapters_own(own_token, transport, by_token(credentials, lambda _, token: remote(token)))
        else:
            identify = by_token(credentials, lambda caller, _: background.transport(caller))
        with listening(host, port) as (listener, url):
            server = HttpServer(build_app(memory.transport.gate, identify, _names(host, allow_host), links))
            _announce(f"{url}/mcp", host)
            if not remote:
                background.start()
            server.run([listener])


def prepare_to_serve() -> None:
    if not (find_spec("mcp") and find_spec("httpx") and find_spec("nh3")):
        raise Fault(Code.MISSING_EXTRA, "Servers need the mcp extra. In Qingtian's folder, run: pip install '.[mcp]'")
    collect_garbage_as_usual_once_started()


def _own_token() -> str:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise Refusal(Code.UNAUTHENTICATED, f"Set {TOKEN_VARIABLE} to a token from `qt token create`.")
    return token


def _remote(api: str, gate: Gate) -> Callable[[str], Transport]:
    from qingtian_adapters.api.client import RemoteTransport, http_client

    url, config = safe_for_a_token(api), ConfigFile(Home.find().config).read()
    seconds = config.deadline_seconds * 0.97  # The API gives up on a store sooner, and says why.
    client = click.get_current_context().with_resource(http_client(seconds))
    return lambda token: RemoteTransport(
        client, url, token, seconds, config.timezone, partial(gate.give_up, bearer_of(token))
    )


def _names(host: str, allowed: Collection[str]) -> list[str]:
    return [*allowed] if host in ("0.0.0.0", "::") else [host, *allowed]


def _announce(url: str, host: str) -> None:
    caution = [] if is_loopback(host) else [f"It is open on {host} as plain HTTP: use a VPN, or a TLS proxy."]
    terminal.print_lines([f"Listening on {url}", *caution], to_stderr=True)
