"""Everything under /memory. Anyone but the signed-in owner gets the sign-in page, and what that needs."""

from collections.abc import Mapping
from functools import cached_property
from hashlib import blake2s
from importlib.resources import files
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Scope

from qingtian_adapters.acp.analysts import analyst_named
from qingtian_adapters.api.guard import TRANSPORT, Visitor, json_response
from qingtian_adapters.api.routes import arguments_in
from qingtian_adapters.background import Background
from qingtian_adapters.explorer.signing_in import SESSION_SECONDS, Door
from qingtian_adapters.home import Home
from qingtian_adapters.threads import on_a_thread
from qingtian_core import Code, QingtianError, Refusal, Status
from qingtian_core.explore.service import Exploring
from qingtian_core.outcomes import outcome_of

if TYPE_CHECKING:
    from qingtian_adapters.explorer.calls import Calls
    from qingtian_adapters.explorer.panels import Panel

ANALYSES_AT_ONCE = 3
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types sanitised"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-dns-prefetch-control": "off",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}
_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_FOR_ANYONE = ("sign-in.js", "preferences.js", "theme.css", "icon.svg")


class Site:
    def __init__(self, home: Home, door: Door, exploring: Exploring, background: Background) -> None:
        self._home, self._door, self._exploring, self._background = home, door, exploring, background
        self._panels: dict[str, Panel] = {}

    def routes(self) -> list[Route]:
        return [
            Route("/memory/api/analysis", self._start_analysis, methods=["POST"]),
            Route("/memory/api/analysis/{key}", self._order, methods=["POST"]),
            Route("/memory/api/{name}", self._call, methods=["POST"]),
        ]

    def owner(self, scope: Scope) -> Visitor | None:
        """The cookie acts as the credential that the server was started with, so revoking that ends it."""
        if not self._door.admits(Request(scope).cookies.get(self._door.cookie, "")):
            return None
        service = self._exploring.asking
        credential = service.gate.credentials.find(service.caller)
        return Visitor(service.caller, credential, service) if credential and not credential.revoked else None

    def page(self, scope: Scope, is_owner: bool) -> Response | None:
        """The response to anything but a call."""
        request = Request(scope)
        path = scope["path"].removeprefix("/memory").strip("/")
        if request.method != "GET":
            return None
        if path == "sign-in":
            return self._sign_in(request, is_owner)
        if path == "session":
            return json_response({"signed_in": is_owner})
        if not path:
            return Response(self._html(is_owner), 200, _HEADERS, _TYPES["html"])
        version, _, name = path.partition("/")
        if version == self._version and name in self._files and (is_owner or name in _FOR_ANYONE):
            kept = {**_HEADERS, "cache-control": "private, max-age=31536000, immutable"}
            return Response(self._files[name], 200, kept, _TYPES[name.rpartition(".")[2]])
        return None

    def close(self) -> None:
        for panel in self._panels.values():
            panel.end()

    def _sign_in(self, request: Request, is_owner: bool) -> Response:
        secret = self._door.redeem(request.query_params.get("code", ""))
        response = RedirectResponse("/memory" if secret or is_owner else "/memory?expired", 303, _HEADERS)
        if secret:
            secure = request.headers.get("x-forwarded-proto") == "https"
            response.set_cookie(
                self._door.cookie,
                secret,
                SESSION_SECONDS,
                path="/memory",
                secure=secure,
                httponly=True,
                samesite="strict",
            )
        return response

    def _html(self, is_owner: bool) -> bytes:
        html = self._files["index.html" if is_owner else "sign-in.html"].replace(b"{version}", self._version.encode())
        return html.replace(b"{today}", self._calls.today().encode()) if is_owner else html

    @cached_property
    def _files(self) -> dict[str, bytes]:
        folder = files("qingtian_adapters.explorer") / "static"
        return {each.name: each.read_bytes() for each in folder.iterdir() if each.name.rpartition(".")[2] in _TYPES}

    @cached_property
    def _version(self) -> str:
        return blake2s(b"".join(data for _, data in sorted(self._files.items())), digest_size=6).hexdigest()

    @cached_property
    def _calls(self) -> "Calls":
        """A server that nobody browses loads no renderer."""
        from qingtian_adapters.explorer.calls import Calls

        return Calls(self._home, self._exploring, self._background)

    async def _call(self, request: Request) -> Response:
        call = self._calls.by_name.get(request.path_params["name"])
        if call is None:
            return Response(status_code=404)
        arguments = await _arguments(request)
        try:
            return await on_a_thread(lambda: json_response(call(arguments)))
        except QingtianError as error:
            return _unanswered(error)

    async def _start_analysis(self, request: Request) -> ASGIApp:
        subject = dict(await _arguments(request))
        try:
            analyst = analyst_named(self._home, str(subject.pop("agent", "")))
            if not subject.get("sha256"):
                raise Refusal(Code.INVALID_ARGUMENT, "The argument sha256 is missing. Give it.")
            if len(self._panels) >= ANALYSES_AT_ONCE:
                raise Refusal(Code.TOO_MANY_CALLS, f"{ANALYSES_AT_ONCE} analyses are open. Close one.")
        except QingtianError as error:
            return _unanswered(error)
        from qingtian_adapters.explorer.panels import Panel

        return Panel(analyst, self._exploring, subject, self._panels)

    async def _order(self, request: Request) -> Response:
        panel = self._panels.get(request.path_params["key"])
        try:
            if panel is None:
                raise Refusal(Code.AGENT_CRASHED, "That analysis has ended. Start again.")
            await panel.order(await _arguments(request))
        except QingtianError as error:
            return _unanswered(error)
        return json_response({"status": Status.FOUND})


async def _arguments(request: Request) -> Mapping[str, object]:
    request.scope[TRANSPORT]()
    return await arguments_in(request)


def _unanswered(error: QingtianError) -> Response:
    """With 200: a browser reports any other status as an error of the page."""
    return json_response({"status": outcome_of(error).status, "error": error.problem})
