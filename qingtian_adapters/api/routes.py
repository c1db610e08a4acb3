"""The Memory API's routes. Each hands its arguments to the transport, unchecked, and its reply back."""

import json
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from qingtian_adapters.api.guard import TRANSPORT, json_response
from qingtian_adapters.api.openapi import OPERATIONS, document
from qingtian_adapters.threads import on_a_thread
from qingtian_core import Code, Shown, Status
from qingtian_core.answers import Reply

_BY_STATUS = {Status.REFUSED: 400, Status.FAILED: 503}
_BY_CODE = {Code.UNAUTHENTICATED: 401, Code.CREDENTIAL_CHANGED: 401, Code.FORBIDDEN: 403, Code.UNKNOWN_ID: 404}


def routes() -> list[Route]:
    return [
        *(Route(f"/v1/{name}", partial(_call, name), methods=["POST"], name=name) for name in OPERATIONS),
        Route("/v1/sources/{id:path}", _source),
        Route("/openapi.json", _openapi),
    ]


async def arguments_in(request: Request) -> dict[str, object]:
    """The use case refuses anything but an object, so that this refusal is audited like any other."""
    try:
        arguments = json.loads(await request.body())
    except (ValueError, RecursionError):
        arguments = None
    return arguments if isinstance(arguments, dict) else {"(a body that is no JSON object)": None}


async def _call(operation: str, request: Request) -> Response:
    return _response(await on_a_thread(getattr(request.scope[TRANSPORT](), operation), await arguments_in(request)))


async def _source(request: Request) -> Response:
    shown: Shown = await on_a_thread(request.scope[TRANSPORT]().fetch, {**request.query_params, **request.path_params})
    return json_response(shown, 404) if shown.status is Status.NO_MATCH else _response(shown)


async def _openapi(request: Request) -> Response:
    return json_response(document())


def _response(reply: Reply) -> Response:
    refusal = _BY_CODE.get(reply.error.code) if reply.error and reply.status is Status.REFUSED else None
    return json_response(reply, refusal or _BY_STATUS.get(reply.status, 200))
