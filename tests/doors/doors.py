"""Asks one question through each front door, and returns the answer as JSON data."""

import json
from uuid import uuid4

import anyio
import mcp

from qingtian_adapters import open_memory, to_json
from qingtian_adapters.mcp.server import build_server
from qingtian_adapters.mcp.tools import QUERY_TOOL
from qingtian_cli.command import EXIT_CODES
from tests.conftest import Qt
from tests.http.servers import api, client_of, new_token


def by_library(location, now, question, **options):
    with open_memory(location, now=now) as memory:
        return json.loads(to_json(memory.query(question, **options)))


def by_command(location, now, question, **options):
    flags = [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", value)]
    result = Qt()("query", question, "--from", location, "--now", now, "--json", *flags)
    answer = json.loads(result.stdout)
    assert result.exit_code == EXIT_CODES[answer["status"]]
    return answer


def by_mcp(location, now, question, **options):
    async def call(transport):
        async with mcp.Client(build_server(lambda context: transport)) as client:
            return await client.call_tool(QUERY_TOOL, {"query": question, **options})

    with open_memory(location, now=now) as memory:
        result = anyio.run(call, memory.transport)
    assert json.loads(result.content[0].text) == result.structured_content
    assert result.is_error == (result.structured_content["status"] in ("failed", "refused"))
    return result.structured_content


def by_http(location, now, question, **options):
    with api(location, now=now) as url, client_of(url, new_token(uuid4().hex, "--from", location)) as client:
        return client.post("/v1/query", json={"query": question, **options}).json()


DOORS = {"library": by_library, "command": by_command, "mcp": by_mcp, "http": by_http}
