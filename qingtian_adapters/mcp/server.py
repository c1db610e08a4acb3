"""Serves the transport port over MCP."""

import json
from collections.abc import Callable
from threading import Thread
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from qingtian_adapters.mcp.research import fetch_result, search_result
from qingtian_adapters.mcp.tools import COMPARE_TOOL, INSTRUCTIONS, QUERY_TOOL, TOOLS, VERIFY_TOOL
from qingtian_adapters.wire import to_data
from qingtian_core import Answer, Code, Comparison, Problem, Shown, Verification
from qingtian_core.arguments import quoted
from qingtian_core.ports import Transport
from qingtian_core.version import __version__


class BackgroundIndexing:
    """Reads the stores while the server is already answering. Until it ends, an unread file is a gap."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._threads: dict[bool, Thread] = {}

    def start(self, *, search: bool) -> None:
        """The search index waits until a topic has been asked about: a server that answers only dates stays small."""
        if search not in self._threads or not self._threads[search].is_alive():
            self._threads[search] = Thread(target=self._transport.index, args=({"search": search},), daemon=True)
            self._threads[search].start()


def build_server(transport: Transport, indexing: BackgroundIndexing) -> Server[Any]:
    tools = [types.Tool.model_validate(tool) for tool in TOOLS]
    use_cases: dict[str, Callable[[dict[str, Any]], Answer | Verification | Comparison | Shown]] = {
        QUERY_TOOL: transport.query,
        VERIFY_TOOL: transport.verify,
        COMPARE_TOOL: transport.compare,
        "search": transport.search,
        "fetch": transport.fetch,
    }

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in use_cases:
            raise MCPError(types.INVALID_PARAMS, f"There is no tool “{quoted(params.name)}”. List the tools again.")
        arguments = params.arguments or {}
        reply = await anyio.to_thread.run_sync(use_cases[params.name], arguments)
        if isinstance(reply, Shown):
            return _research_result(fetch_result(arguments.get("id", ""), reply), reply)
        if any(gap.code is Code.INDEXING for gap in reply.gaps):
            indexing.start(search=not isinstance(reply, Comparison) and reply.date_range is None)
        if params.name == "search" and isinstance(reply, Answer):
            return _research_result(search_result(reply), reply)
        return _result(to_data(reply), failed=reply.error is not None)

    return Server(
        "qingtian", version=__version__, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


def serve_stdio(transport: Transport) -> None:
    indexing = BackgroundIndexing(transport)
    server = build_server(transport, indexing)

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            indexing.start(search=False)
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
