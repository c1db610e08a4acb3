"""The links beyond the stores: the API, the token, the adapter, its tools, a real question, and the tunnel."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from httpx import Client

from qingtian_adapters.api.addresses import TOKEN_VARIABLE, safe_for_a_token
from qingtian_adapters.api.client import exchange, http_client
from qingtian_adapters.deployment.units import ADAPTER, environment_file
from qingtian_adapters.doctor.findings import Check, Health, failed, passed
from qingtian_adapters.home import Home
from qingtian_adapters.mcp.tools import HINTS, QUERY_TOOL
from qingtian_adapters.wire import MALFORMED, from_data
from qingtian_core import Answer, Code, Fault, Problem, QingtianError
from qingtian_core.masking import mask_name

Ask = Callable[..., tuple[int, bytes]]
_START = {"api": "Start `qt serve`", "adapter": "Start `qt mcp --http`", "tunnel": "Start `tunnel-client run`"}


def chain_checks(home: Home, addresses: Mapping[str, str], seconds: float) -> Iterator[Check]:
    """Stops at the first that fails, since each link needs the one before."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip() or _adapters_token(home)
    steps = [("api", "api", _alive), ("api", "token", _accepted), ("adapter", "adapter", _alive)]
    steps += ("adapter", "hints", _hints), ("adapter", "query", _query), ("tunnel", "tunnel", _ready)
    with http_client(seconds) as client:
        for server, name, step in (each for each in steps if each[0] in addresses):
            try:
                url = safe_for_a_token(addresses[server]).removesuffix("/mcp")
                yield passed(name, None, mask_name(step(partial(_ask, client, seconds, url), token)))
            except QingtianError as error:
                yield failed(name, None, error.problem if name == "query" else _for(server, error.problem))
                return
            except MALFORMED:
                yield Check(
                    name, None, Health.FAILED, "The reply is not Qingtian's. Check the address.", Code.API_GARBLED
                )
                return


def _ask(client: Client, seconds: float, url: str, path: str, token: str, body: Any = None) -> tuple[int, bytes]:
    return exchange(client, seconds, url + path, token, body)


def _for(server: str, problem: Problem) -> Problem:
    if problem.code is Code.API_UNREACHABLE:
        return Problem(problem.code, f"Nothing answers at its address. {_START[server]}, or correct the address.")
    return (
        Problem(problem.code, "It did not answer in time. Restart it.")
        if problem.code is Code.API_TIMED_OUT
        else problem
    )


def _adapters_token(home: Home) -> str:
    path = environment_file(home, ADAPTER)
    given = (
        re.search(rf"^{TOKEN_VARIABLE}=[\"']?([\w-]*)", path.read_text(errors="replace"), re.MULTILINE | re.ASCII)
        if os.access(path, os.R_OK)
        else None
    )
    return given[1] if given else ""


def _reply(status: int, content: bytes) -> Any:
    if status == 401:
        message = f"The token is missing or not accepted. Put a current one in {TOKEN_VARIABLE}; see `qt token list`."
        raise Fault(Code.UNAUTHENTICATED, message)
    if status != 200:
        raise Fault(Code.API_REFUSED, f"It answered with HTTP status {status}. Check the address, and --allow-host.")
    return json.loads(content)


def _alive(ask: Ask, token: str) -> str:
    if _reply(*ask("/healthz", "")) != {"status": "ok"}:
        raise ValueError("not ours")
    return "It is running"


def _accepted(ask: Ask, token: str) -> str:
    return f"The API, version {_reply(*ask('/openapi.json', token))['info']['version']}, accepts it"


def _rpc(ask: Ask, token: str, method: str, **params: object) -> Any:
    return _reply(*ask("/mcp", token, {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))["result"]


def _hints(ask: Ask, token: str) -> str:
    tools = _rpc(ask, token, "tools/list")["tools"]
    wrong = [tool["name"] for tool in tools if not tool.get("annotations", {}).items() >= HINTS.items()]
    if wrong or not tools:
        raise Fault(
            Code.API_GARBLED, "A tool lacks its safety hints, so ChatGPT may block it. Run this version's adapter."
        )
    return f"All {len(tools)} tools are sent as read-only, idempotent, not destructive and closed-world"


def _query(ask: Ask, token: str) -> str:
    result = _rpc(ask, token, "tools/call", name=QUERY_TOOL, arguments={"query": "latest", "max_items": 1})
    answer = from_data(result["structuredContent"], Answer).raise_for_failure()
    return f"{answer.summary} Receipt {answer.receipt}"


def _ready(ask: Ask, token: str) -> str:
    if ask("/readyz", "")[0] != 200:
        raise Fault(Code.API_REFUSED, "It is running, but not ready. Run `tunnel-client doctor --explain`.")
    return "It is ready. That does not prove that its key may poll, or that ChatGPT will call"
