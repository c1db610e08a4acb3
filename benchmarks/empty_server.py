"""The floor: the SDK's low-level server with one tool that does nothing."""

import sys

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server


async def list_tools(context, params):
    return types.ListToolsResult(tools=[types.Tool(name="nothing", input_schema={"type": "object"})])


async def call_tool(context, params):
    return types.CallToolResult(content=[types.TextContent(type="text", text="{}")])


server = Server("empty", on_list_tools=list_tools, on_call_tool=call_tool)


async def serve():
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


if __name__ == "__main__":
    if "--http" in sys.argv:
        from qingtian_adapters.api.server import HttpServer, listening

        app = server.streamable_http_app(stateless_http=True, json_response=True)
        with listening("127.0.0.1", 0) as (listener, url):
            print(f"Listening on {url}", file=sys.stderr, flush=True)
            HttpServer(app).run([listener])
    else:
        anyio.run(serve)
