"""A date question over HTTP, beside an empty MCP server: `python -m benchmarks.over_http`."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import anyio
import httpx2
import mcp
from mcp.client.streamable_http import streamable_http_client

from benchmarks.corpus import NOW, generate
from benchmarks.timing import QT
from qingtian_adapters.mcp.tools import QUERY_TOOL

QUESTION = "晴天，昨晚我们做到哪里？"
SIZES, CALLS = (2_000, 20_000), 500
CROWD, CROWD_CALLS = 32, 1_600


async def ask(client: mcp.Client, name: str, question: str):
    result = await client.call_tool("nothing" if name == "empty" else QUERY_TOOL, {"query": question})
    return result.structured_content


def start(stack: ExitStack, *command) -> str:
    server = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
    stack.callback(server.terminate)
    return server.stderr.readline().split()[-1].removesuffix("/mcp")


async def connect(stack: AsyncExitStack, url: str) -> mcp.Client:
    headers = {"authorization": f"Bearer {os.environ['QINGTIAN_MEMORY_TOKEN']}"}
    http = await stack.enter_async_context(httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60))
    client = await stack.enter_async_context(mcp.Client(streamable_http_client(f"{url}/mcp", http_client=http)))
    await client.list_tools()
    return client


async def in_turn(urls: dict[str, str]) -> None:
    async with AsyncExitStack() as stack:
        clients, times = {name: await connect(stack, url) for name, url in urls.items()}, {name: [] for name in urls}
        for _ in range(CALLS):
            for name, client in clients.items():
                started = perf_counter()
                answer = await ask(client, name, QUESTION)
                times[name].append((perf_counter() - started) * 1000)
                assert name == "empty" or answer["status"] == "found"
    for name, each in times.items():
        print(f"  {name}: {median(each):.2f} ms, {median(each) / median(times['empty']):.2f}x")


async def at_once(name: str, url: str, callers: int, log: Path) -> None:
    answers = []

    async def call(client):
        answers.extend([await ask(client, name, QUESTION) for _ in range(CROWD_CALLS // callers)])

    async with AsyncExitStack() as stack:
        clients = [await connect(stack, url) for _ in range(callers)]
        started = perf_counter()
        async with anyio.create_task_group() as group:
            for client in clients:
                group.start_soon(call, client)
        rate = CROWD_CALLS / (perf_counter() - started)
    assert {answer["status"] for answer in answers} == {"found"}
    rows = Counter(json.loads(line)["receipt"] for line in log.read_bytes().splitlines())
    lost = sum(2 - rows[answer["receipt"]] for answer in answers)
    print(f"  {name}, {callers} at once: {rate:.0f} calls a second, {lost} audit rows lost")


def main() -> None:
    for size in map(int, sys.argv[1:] or SIZES):
        with tempfile.TemporaryDirectory(dir=".", prefix=".benchmark-") as folder, ExitStack() as stack:
            home, store = Path(folder, "home").absolute(), generate(Path(folder, "store").absolute(), size)
            os.environ["QINGTIAN_HOME"] = str(home)
            sleep(2)
            subprocess.run([*QT, "query", QUESTION, "--now", NOW, "--from", store], check=True, capture_output=True)
            created = subprocess.run([*QT, "token", "create", "b", "--from", store], check=True, capture_output=True)
            os.environ["QINGTIAN_MEMORY_TOKEN"] = created.stdout.decode().strip()
            urls = {"empty": start(stack, sys.executable, "-m", "benchmarks.empty_server", "--http")}
            urls["API"] = start(stack, *QT, "serve", "--port", "0", "--now", NOW, "--from", store)
            urls["adapter"] = start(stack, *QT, "mcp", "--http", "--port", "0", "--api", urls["API"])
            sleep(4)
            print(f"{size:,} files")
            anyio.run(in_turn, urls)
            for name in ("API", "adapter"):
                for callers in (1, CROWD):
                    anyio.run(at_once, name, urls[name], callers, home / "audit.jsonl")


if __name__ == "__main__":
    main()
