"""Serves MCP, and perhaps the Memory API beside it, over HTTP."""

import socket
from collections.abc import Callable, Collection

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import ASGIApp

from qingtian_adapters.api.guard import TRANSPORT, Guard
from qingtian_adapters.api.routes import routes
from qingtian_adapters.api.visitors import Identify
from qingtian_adapters.home import cause
from qingtian_adapters.mcp.server import build_server
from qingtian_core import Code, Fault
from qingtian_core.admission import Gate

_KEEP_ALIVE_SECONDS = 75  # Longer than a client keeps a connection, so that it never writes to a closed one.
_SHUTDOWN_SECONDS = 3


def build_app(gate: Gate, identify: Identify, allowed_hosts: Collection[str], *, with_api: bool) -> ASGIApp:
    server = build_server(lambda context: getattr(context.request, "scope", {})[TRANSPORT]())
    app = server.streamable_http_app(
        stateless_http=True,
        json_response=True,
        # The SDK checks only its own route. The guard checks them all.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        custom_starlette_routes=routes() if with_api else None,
    )
    app.router.redirect_slashes = False
    return Guard(app, gate, identify, allowed_hosts)


def serve_http(app: ASGIApp, host: str, port: int, once_listening: Callable[[str], None]) -> None:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        message = (
            f"Port {port} cannot be opened ({cause(error).partition(' (')[0]}). Stop what uses it, or give --port."
        )
        raise Fault(Code.CANNOT_LISTEN, message) from error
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
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio sets it only on sockets of its own.
        once_listening(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        uvicorn.Server(config).run([listener])
