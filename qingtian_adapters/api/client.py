"""The transport port, bound to a Memory API elsewhere. Whatever goes wrong on the way is `failed`."""

import json
from collections.abc import Callable, Mapping
from time import monotonic
from typing import Any, TypeVar

import httpx
from attrs import evolve, field, fields_dict, frozen

from qingtian_adapters.api.addresses import TOKEN_VARIABLE
from qingtian_adapters.api.openapi import OPERATIONS
from qingtian_adapters.readers.deadline import within
from qingtian_adapters.wire import MALFORMED, from_data
from qingtian_core import Answer, Code, Comparison, Fault, Problem, QingtianError, Shown, Status, Verification
from qingtian_core.arguments import FETCH, check, subject_in
from qingtian_core.credentials import Operation
from qingtian_core.outcomes import Failed, Refused, outcome_of
from qingtian_core.service import unanswered_call

R = TypeVar("R", Answer, Verification, Comparison, Shown)
A = TypeVar("A", Answer, Verification, Comparison)
_LONGEST_REPLY = 8 * 1024 * 1024
_EXPECTED = {200: (Status.FOUND, Status.NO_MATCH, Status.PARTIAL), 400: (Status.REFUSED,), 503: (Status.FAILED,)}
_NO_SUCH_ID = (Status.NO_MATCH, Status.REFUSED)
_UNREACHABLE = Problem(Code.API_UNREACHABLE, "The Memory API cannot be reached. Check that `qt serve` is running.")
_TIMED_OUT = Problem(Code.API_TIMED_OUT, "The Memory API did not answer in time. Check it with `qt doctor`.")
_GARBLED = Problem(
    Code.API_GARBLED, "The reply is not the Memory API's. Check the address, and that the versions agree."
)
_REFUSALS = {
    401: f"It does not accept the token. Put a current one in {TOKEN_VARIABLE}, and restart the adapter.",
    403: "It does not allow this token that operation. Ask the owner.",
    413: "The request is too large. Send less.",
    421: "It does not answer to that host name. Start it with --allow-host.",
    429: "There are too many calls. Wait, and ask again.",
}


def http_client(seconds: float) -> httpx.Client:
    """The token goes to the given address and nowhere else: through no proxy, and after no redirect."""
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=64, keepalive_expiry=30)
    return httpx.Client(
        trust_env=False, follow_redirects=False, timeout=seconds, limits=limits, headers={"accept-encoding": "identity"}
    )


def exchange(client: httpx.Client, seconds: float, url: str, token: str, body: object = None) -> tuple[int, bytes]:
    """Raises `Fault`. httpx times each read apart, so a reply that trickles needs the deadline around it."""
    headers = {"content-type": "application/json", "accept": "application/json, text/event-stream"}
    headers |= {"authorization": f"Bearer {token}"} if token else {}
    content = None if body is None else json.dumps(body, ensure_ascii=False).encode(errors="surrogatepass")
    ends = monotonic() + seconds

    def send() -> tuple[int, bytes]:
        data = bytearray()
        with client.stream("GET" if body is None else "POST", url, headers=headers, content=content) as response:
            for piece in response.iter_raw():
                data += piece
                if len(data) > _LONGEST_REPLY or monotonic() > ends:
                    raise Fault.of(_GARBLED)
        return response.status_code, bytes(data)

    try:
        return within(seconds, send)
    except Fault as fault:
        raise Fault.of(_TIMED_OUT if fault.problem.code is Code.TIMED_OUT else fault.problem) from fault
    except httpx.TimeoutException as error:
        raise Fault.of(_TIMED_OUT) from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        lost = isinstance(error, httpx.NetworkError) or "disconnected" in str(error)
        raise Fault.of(_UNREACHABLE if lost else _GARBLED) from error


@frozen
class RemoteTransport:
    client: httpx.Client
    url: str
    token: str = field(repr=False)
    seconds: float
    timezone: str
    record: Callable[[Operation, str, Failed | Refused], str | None]
    """Audits a call that got no answer from the API, and gives its receipt."""

    def query(self, arguments: Mapping[str, object]) -> Answer:
        return self._post("query", arguments, Answer)

    def search(self, arguments: Mapping[str, object]) -> Answer:
        return self._post("search", arguments, Answer)

    def verify(self, arguments: Mapping[str, object]) -> Verification:
        return self._post("verify", arguments, Verification)

    def compare(self, arguments: Mapping[str, object]) -> Comparison:
        return self._post("compare", arguments, Comparison)

    def fetch(self, arguments: Mapping[str, object]) -> Shown:
        subject = subject_in(FETCH, arguments)
        try:
            id = check(FETCH, arguments)["id"]
            # Anything but letters and digits is no id, and must not become a part of the path.
            return self._ask(
                f"/v1/sources/{id if id.isascii() and id.isalnum() and len(id) < 99 else '-'}", None, Shown
            )
        except QingtianError as error:
            outcome = outcome_of(error)
            return Shown(
                status=outcome.status, error=error.problem, receipt=self.record(Operation.SHOW, subject, outcome)
            )

    def _post(self, operation: str, arguments: Mapping[str, object], reply: type[A]) -> A:
        try:
            return self._ask(f"/v1/{operation}", dict(arguments), reply)
        except Fault as fault:
            subject, outcome = subject_in(OPERATIONS[operation][0], arguments), Failed(fault.problem)
            receipt = self.record(Operation.QUERY if reply is Answer else Operation(operation), subject, outcome)
            return evolve(unanswered_call(reply, subject, self.timezone, outcome), receipt=receipt)

    def _ask(self, path: str, body: object, kind: type[R]) -> R:
        status, content = exchange(self.client, self.seconds, self.url + path, self.token, body)
        if status in _REFUSALS or 300 <= status < 400:
            why = _REFUSALS.get(status, "It redirects, which is not followed. Give its final address.")
            raise Fault(Code.API_REFUSED, f"The Memory API turned the adapter away ({status}). {why}")
        try:
            data: Any = json.loads(content)
            json.dumps(data, ensure_ascii=False).encode()  # A lone surrogate would end a stdio server.
            if status == 503 and data.keys() == {"status", "error", "receipt"}:
                raise Fault.of(from_data(data["error"], Problem))
            whole, reply = data.keys() >= fields_dict(kind).keys(), from_data(data, kind)
        except MALFORMED as error:
            raise Fault.of(_UNREACHABLE if status in (502, 503, 504) else _GARBLED) from error
        expected = _NO_SUCH_ID if status == 404 and kind is Shown else _EXPECTED.get(status, ())
        if not (
            whole
            and reply.status in expected
            and bool(reply.error) == (reply.status in (Status.FAILED, Status.REFUSED))
        ):
            raise Fault.of(_GARBLED)
        return reply
