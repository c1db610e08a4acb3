"""Serves the transport port over MCP."""

import json
from threading import Thread
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from qingtian_adapters.mcp.tools import INSTRUCTIONS, QUERY_TOOL, TOOLS
from qingtian_adapters.wire import to_data
from qingtian_core import Answer, Code
from qingtian_core.arguments import quoted
from qingtian_core.ports import Transport
from qingtian_core.version import __version__


class BackgroundIndexing:
    """Reads the stores while the server is already answering. Until it ends, an unread file is a gap."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._thread: Thread | None = None

    def start(self) -> None:
        if self._thread is None or not self._thread.is_alive():
            self._thread = Thread(target=self._transport.index, args=({},), name="indexing", daemon=True)
            self._thread.start()


def build_server(transport: Transport, indexing: BackgroundIndexing) -> Server[Any]:
    tools = [types.Tool.model_validate(tool) for tool in TOOLS]

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name != QUERY_TOOL:
            raise MCPError(types.INVALID_PARAMS, f"There is no tool “{quoted(params.name)}”. Use {QUERY_TOOL}.")
        answer = await anyio.to_thread.run_sync(transport.query, params.arguments or {})
        if any(gap.code is Code.INDEXING for gap in answer.gaps):
            indexing.start()
        return _result(answer)

    return Server(
        "qingtian", version=__version__, instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


def serve_stdio(transport: Transport) -> None:
    indexing = BackgroundIndexing(transport)
    server = build_server(transport, indexing)

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            indexing.start()
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)


def _result(answer: Answer) -> types.CallToolResult:
    """Hosts show a model one form or the other, so each is whole. Some cut text between lines, so it has many."""
    data = to_data(answer)
    text = types.TextContent(type="text", text=json.dumps(data, ensure_ascii=False, separators=(",\n", ":")))
    return types.CallToolResult(content=[text], structured_content=data, is_error=answer.error is not None)
