"""Serves the transport port over MCP."""

import asyncio
import json
from collections.abc import Callable
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from qingtian_adapters.api.addresses import USUAL_API
from qingtian_adapters.mcp.research import fetch_result, search_result
from qingtian_adapters.mcp.tools import COMPARE_TOOL, INSTRUCTIONS, QUERY_TOOL, TOOLS, VERIFY_TOOL
from qingtian_adapters.threads import on_a_thread
from qingtian_adapters.wire import to_data
from qingtian_core import Answer, Problem, Shown
from qingtian_core.arguments import quoted
from qingtian_core.ports import Transport
from qingtian_core.version import __version__

_HANDSHAKE_SECONDS = 0.1
"""Work in the background would slow it."""
_OPERATIONS = {
    QUERY_TOOL: "query",
    VERIFY_TOOL: "verify",
    COMPARE_TOOL: "compare",
    "search": "search",
    "fetch": "fetch",
}


def build_server(transport_of: Callable[[ServerRequestContext[Any]], Transport], links: str = USUAL_API) -> Server[Any]:
    """Over HTTP each request has its own caller, and so its own transport."""
    tools = [types.Tool.model_validate(tool) for tool in TOOLS]

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in _OPERATIONS:
            # A use case refuses this argument, so that the call is audited and is not taken for a blocked one.
            await on_a_thread(transport_of(context).query, {"(an unknown tool)": None})
            raise MCPError(types.INVALID_PARAMS, f"There is no tool “{quoted(params.name)}”. List the tools again.")
        arguments = params.arguments or {}
        reply = await on_a_thread(getattr(transport_of(context), _OPERATIONS[params.name]), arguments)
        if isinstance(reply, Shown):
            return _research_result(fetch_result(arguments.get("id", ""), reply, links), reply)
        if params.name == "search" and isinstance(reply, Answer):
            return _research_result(search_result(reply, links), reply)
        return _result(to_data(reply), failed=reply.error is not None)

    return Server(
        "qingtian", version=__version__, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


def serve_stdio(transport: Transport, links: str, once_started: Callable[[], None]) -> None:
    server = build_server(lambda context: transport, links)

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            asyncio.get_running_loop().call_later(_HANDSHAKE_SECONDS, once_started)
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)


def _result(data: dict[str, Any], *, failed: bool = False, structured: bool = True) -> types.CallToolResult:
    """Hosts show a model one form or the other, so each is whole. Some cut text between lines, so it has many."""
    text = types.TextContent(type="text", text=json.dumps(data, ensure_ascii=False, separators=(",\n", ":")))
    return types.CallToolResult(content=[text], structured_content=data if structured else None, is_error=failed)


def _research_result(result: dict[str, Any] | Problem, reply: Answer | Shown) -> types.CallToolResult:
    """A failure has no structured part, since any that fitted the schema would look like an empty result."""
    if isinstance(result, Problem):
        failure = {"status": reply.status, "error": result, "receipt": reply.receipt}
        return _result(to_data(failure), failed=True, structured=False)
    return _result(result)
