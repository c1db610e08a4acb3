"""`qt serve` and `qt mcp --http`: as processes, or on a thread where a test needs to reach inside."""

import os
import subprocess
import threading
from contextlib import contextmanager

import anyio
import httpx
import httpx2
import mcp
from mcp.client.streamable_http import streamable_http_client

from qingtian_adapters import open_memory
from qingtian_adapters.api.server import HttpServer, build_app, listening
from qingtian_adapters.api.visitors import by_token
from qingtian_adapters.background import Background
from qingtian_adapters.explorer.opening import explorer_at
from qingtian_adapters.mcp.tools import QUERY_TOOL
from tests.conftest import Qt
from tests.samples import LAST_NIGHT, ON_THE_15TH, QT, ROOT


def new_token(name, *flags):
    return Qt().json("token", "create", name, *flags)["token"]


def bearing(token):
    return {"authorization": f"Bearer {token}"} if token else {}


def client_of(url, token=None):
    return httpx.Client(base_url=url, headers=bearing(token), trust_env=False, timeout=30)


@contextmanager
def process(*arguments, **environment):
    command = [*QT, *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = server.stderr.readline()
            assert said.startswith("Listening on "), said
            server.url = said.split()[-1]
            yield server
        finally:
            server.kill()


@contextmanager
def api(*locations, now=ON_THE_15TH, hosts=()):
    with open_memory(*locations, now=now, served=True) as memory, listening("127.0.0.1", 0) as (listener, url):
        gate, background = memory.transport.gate, Background(memory.transport)
        identify = by_token(gate.credentials, lambda caller, _: background.transport(caller))
        with explorer_at(url, memory, background) as explorer:
            server = HttpServer(build_app(gate, identify, hosts, url, explorer), explorer)
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            try:
                yield url
            finally:
                server.should_exit = True
                thread.join()


def over_mcp(url, token, question=LAST_NIGHT, **revision):
    async def call():
        async with (
            httpx2.AsyncClient(headers=bearing(token), trust_env=False, timeout=30) as http,
            mcp.Client(streamable_http_client(url, http_client=http), **revision) as client,
        ):
            return await client.call_tool(QUERY_TOOL, {"query": question})

    result = anyio.run(call)
    assert result.is_error == (result.structured_content["status"] in ("failed", "refused"))
    return result.structured_content
