"""What every HTTP request passes before any route sees it: host, origin, credential, rate, room and size."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import Protocol
from urllib.parse import urlsplit

import anyio
from attrs import frozen
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from qingtian_adapters.api.addresses import is_loopback
from qingtian_adapters.bucket import Bucket
from qingtian_adapters.threads import on_a_thread
from qingtian_adapters.wire import to_json
from qingtian_core import Code, Fault, Problem, Status
from qingtian_core.admission import UNAUTHENTICATED, Gate
from qingtian_core.credentials import Bearer, Caller, Credential
from qingtian_core.ports import Transport

BODY_BYTES = 1024 * 1024
BODY_SECONDS = 10
CALLS_AT_ONCE, CALLS_AT_ONCE_EACH = 256, 64
CALLS_A_MINUTE = 12_000
TRANSPORT = "qingtian.transport"
"""The key under which a route finds, in the request's scope, a function that gives its caller's transport."""

_FOREIGN = Problem(Code.FOREIGN_HOST, "This server does not answer to that host or origin. See --allow-host.")
_NOT_THE_OWNER = Problem(Code.UNAUTHENTICATED, "The explorer is for the owner, and takes no token. Run `qt ui`.")
_TOO_MANY = Problem(
    Code.TOO_MANY_CALLS, f"The limit is {CALLS_A_MINUTE:,} calls a minute and {CALLS_AT_ONCE_EACH} at once. Wait."
)
_TOO_LONG = Problem(Code.LIMIT_EXCEEDED, f"The body is past the cap of {BODY_BYTES >> 20} MiB. Send less.")
_TOO_SLOW = Problem(Code.INVALID_ARGUMENT, f"The body did not arrive within {BODY_SECONDS} seconds. Send it again.")
_HEADERS = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "1"}, 413: {"connection": "close"}}
_NOBODY = Bearer("none")


@frozen
class Visitor:
    caller: Caller
    credential: Credential | None
    transport: Transport | None
    """None if the visitor is not let in."""


class Explorer(Protocol):
    """What is served under /memory, where no token counts."""

    def routes(self) -> list[Route]: ...

    def owner(self, scope: Scope) -> Visitor | None: ...

    def page(self, scope: Scope, is_owner: bool) -> Response | None: ...

    def close(self) -> None: ...


def json_response(value: object, status: int = 200) -> Response:
    headers = {"cache-control": "no-store", "x-content-type-options": "nosniff", **_HEADERS.get(status, {})}
    return Response(to_json(value), status, headers, "application/json")


def error_response(http_status: int, problem: Problem, receipt: str | None = None) -> Response:
    status = Status.FAILED if http_status >= 500 else Status.REFUSED
    return json_response({"status": status, "error": problem, "receipt": receipt}, http_status)


class Guard:
    def __init__(
        self,
        app: ASGIApp,
        gate: Gate,
        identify: Callable[[str], Visitor],
        allowed_hosts: Collection[str],
        explorer: Explorer | None,
    ) -> None:
        """`identify` is given the bearer token, or an empty one."""
        self._app, self._gate, self._identify, self._explorer = app, gate, identify, explorer
        self._allowed_hosts = {host.lower().strip("[]") for host in allowed_hosts}
        self._rates: dict[str, Bucket] = {}
        self._running = Counter[str]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "http" and (response := await self._pass_on(scope, receive, send)):
            await response(scope, receive, send)

    async def _pass_on(self, scope: Scope, receive: Receive, send: Send) -> Response | None:
        """Returns the response if the request goes no further."""
        headers, stranger = Headers(scope=scope), Visitor(_NOBODY, None, None)
        if foreign := self._foreign(headers):
            return await self._turn_away(stranger, foreign, _FOREIGN)
        if scope["path"] == "/healthz":
            reads = scope["method"] in ("GET", "HEAD")
            return json_response({"status": "ok"}) if reads else Response(None, 405, {"allow": "GET, HEAD"})
        if "/.well-known/" in scope["path"]:  # A 401 here would tell a tunnel to wait for OAuth.
            return Response(status_code=404)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        try:
            if self._explorer and f"{scope['path']}/".startswith("/memory/"):
                owner = self._explorer.owner(scope)
                if page := self._explorer.page(scope, owner is not None):
                    return page
                if owner is None or "origin" not in headers:  # A browser names it in every POST.
                    return await self._turn_away(stranger, 401, _NOT_THE_OWNER)
                visitor = owner
            else:
                visitor = self._identify(token.strip() if scheme.lower() == "bearer" else "")
        except Fault as fault:
            return error_response(503, fault.problem)
        if visitor.transport is None:
            return await self._turn_away(visitor, 401, UNAUTHENTICATED)

        if scope["path"] == "/mcp" and scope["method"] != "POST":  # There is nothing to stream, and no session to end.
            return Response(None, 405, {"allow": "POST"})

        name = visitor.credential.name if visitor.credential else ""
        crowded = self._running[name] >= CALLS_AT_ONCE_EACH or self._running.total() >= CALLS_AT_ONCE
        if crowded or not self._rates.setdefault(name, Bucket(CALLS_A_MINUTE, CALLS_A_MINUTE)).take():
            return await self._turn_away(visitor, 429, _TOO_MANY)
        self._running[name] += 1
        try:
            body = await _body(headers, receive)
            if isinstance(body, Problem):
                return await self._turn_away(visitor, 413 if body is _TOO_LONG else 408, body)
            await self._route(visitor, scope, _replaying(body, receive), send)
        finally:
            self._running[name] -= 1
        return None

    async def _route(self, visitor: Visitor, scope: Scope, receive: Receive, send: Send) -> None:
        """A request that is rejected before any use case sees it is audited here."""
        used = False

        def transport() -> Transport | None:
            nonlocal used
            used = True
            return visitor.transport

        async def watching(message: Message) -> None:
            if message.get("status", 0) >= 400 and not used:
                await self._record(visitor, Code.INVALID_ARGUMENT)
            await send(message)

        await self._app({**scope, TRANSPORT: transport}, receive, watching)

    def _foreign(self, headers: Headers) -> int | None:
        """A page on another site can reach loopback through the owner's browser, but cannot forge these."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            named = urlsplit(f"//{host}")
            ours = named.netloc == host and "@" not in host and named.port != 0 and named.hostname
            if not (ours and (is_loopback(ours) or ours in self._allowed_hosts)):
                return 421
        except ValueError:
            return 421
        return None if origin is None or origin.lower() in (f"http://{host}", f"https://{host}") else 403

    async def _turn_away(self, visitor: Visitor, http_status: int, problem: Problem) -> Response:
        return error_response(http_status, problem, await self._record(visitor, problem.code))

    async def _record(self, visitor: Visitor, code: Code) -> str | None:
        try:
            return await on_a_thread(self._gate.turn_away, visitor.caller, visitor.credential, code)
        except Fault:  # It is refused all the same, and a stranger learns nothing of the disk.
            return None


async def _body(headers: Headers, receive: Receive) -> bytes | Problem:
    if int(headers.get("content-length", 0)) > BODY_BYTES:
        return _TOO_LONG
    body = bytearray()
    with anyio.move_on_after(BODY_SECONDS):
        while len(body) <= BODY_BYTES:
            message = await receive()
            if message["type"] != "http.request":
                break
            body += message.get("body", b"")
            if not message.get("more_body") and len(body) <= BODY_BYTES:
                return bytes(body)
    return _TOO_LONG if len(body) > BODY_BYTES else _TOO_SLOW


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
