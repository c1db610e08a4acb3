"""Serves MCP, the Memory API and the explorer, over HTTP."""

import signal
import socket
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread

import uvicorn
from starlette.applications import Starlette
from starlette.types import ASGIApp

from qingtian_adapters.api.guard import TRANSPORT, Explorer, Guard
from qingtian_adapters.api.routes import routes
from qingtian_adapters.api.visitors import Identify, nobody
from qingtian_adapters.home import cause
from qingtian_core import Code, Fault
from qingtian_core.admission import Gate

_KEEP_ALIVE_SECONDS = 75  # Longer than a client keeps a connection, so that it never writes to a closed one.
_SHUTDOWN_SECONDS = 3


def build_app(
    gate: Gate, identify: Identify, allowed_hosts: Collection[str], links: str, explorer: Explorer | None = None
) -> ASGIApp:
    """MCP, whose results link to the explorer at `links`. With an explorer of its own it is also the Memory API."""
    from mcp.server.transport_security import TransportSecuritySettings

    from qingtian_adapters.mcp.server import build_server

    server = build_server(lambda context: getattr(context.request, "scope", {})[TRANSPORT](), links)
    app = server.streamable_http_app(
        stateless_http=True,
        json_response=True,
        # The SDK checks only its own route. The guard checks them all.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        custom_starlette_routes=[*routes(), *explorer.routes()] if explorer else None,
    )
    app.router.redirect_slashes = False
    return Guard(app, gate, identify, allowed_hosts, explorer)


def explorer_alone(gate: Gate, explorer: Explorer) -> ASGIApp:
    return Guard(Starlette(routes=explorer.routes()), gate, nobody, (), explorer)


@contextmanager
def listening(host: str, port: int) -> Iterator[tuple[socket.socket, str]]:
    """The socket, and the address at which this machine reaches it."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        message = (
            f"Port {port} cannot be opened ({cause(error).partition(' (')[0]}). Stop what uses it, or give --port."
        )
        raise Fault(Code.CANNOT_LISTEN, message) from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets of its own.
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        yield listener, f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"


class HttpServer(uvicorn.Server):
    def __init__(self, app: ASGIApp, explorer: Explorer | None = None) -> None:
        self._explorer = explorer
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        super().__init__(config)

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        # An agent has a session of its own, and would outlive a terminal that is closed.
        if current_thread() is main_thread() and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
            signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
        super().run(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self._explorer:  # An analysis would otherwise go on until it is cut off.
            self._explorer.close()
        await super().shutdown(sockets)
