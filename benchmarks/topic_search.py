"""Topic search over MCP beside qmd, in one run: `python -m benchmarks.topic_search NODE QMD_JS`.

Both servers are open at once and are called in turn. Each has its own home and its own copy of the files.
"""

import os
import random
import subprocess
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import anyio
import mcp

from benchmarks.corpus import CHINESE, ENGLISH, generate
from benchmarks.date_question import QT, SIZES
from qingtian_adapters.mcp.tools import QUERY_TOOL, VERIFY_TOOL

CALLS, RESULTS = 100, 10
chance = random.Random(2)
QUERIES = {
    "a rare number": lambda: str(chance.randrange(3_000, 10_000)),
    "a common English word": lambda: chance.choice(ENGLISH[:12]),
    "two common English words": lambda: " ".join(chance.sample(ENGLISH[:12], 2)),
    "a common Chinese word": lambda: chance.choice(CHINESE),
}


def claims(store: Path) -> list[str]:
    """Half are phrases from the records, and half are invented."""
    files = chance.sample(sorted(store.glob("*/*/*.md")), 25)
    lines = (
        chance.choice([line for line in path.read_text(encoding="utf-8").split("\n") if "，" in line]) for path in files
    )
    return [
        *(line[-24:].partition(" ")[2] for line in lines),
        *(f"{chance.choice(CHINESE)}了 {n} 张素材" for n in range(25)),
    ]


async def timed(client: mcp.Client, tool: str, arguments: dict) -> float:
    started = perf_counter()
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return (perf_counter() - started) * 1000


async def compare(size: int, scratch: Path, qmd: list[str]) -> None:
    ours, theirs = (generate(scratch / name / str(size), size) for name in ("ours", "theirs"))
    state = str(scratch / f"home-{size}")
    environment = {**os.environ, "QMD_FORCE_CPU": "1", "DO_NOT_TRACK": "1", "HF_HUB_OFFLINE": "1"}
    environment |= {"HOME": state, "XDG_CACHE_HOME": state, "XDG_CONFIG_HOME": state, "QINGTIAN_HOME": f"{state}/qt"}
    sleep(3)
    print(f"{size:,} files")
    for name, command in (
        ("qmd", [*qmd, "collection", "add", theirs, "--name", "notes"]),
        ("Qingtian", [*QT, "store", "add", ours]),
    ):
        started = perf_counter()
        subprocess.run(command, env=environment, check=True, capture_output=True)
        print(f"  first index, {name}: {perf_counter() - started:.1f} s")

    async with AsyncExitStack() as stack:
        servers = (mcp.StdioServerParameters(command=c[0], args=[*c[1:], "mcp"], env=environment) for c in (qmd, QT))
        peer, client = [await stack.enter_async_context(mcp.Client(server, mode="legacy")) for server in servers]
        searches = []
        for label, make in QUERIES.items():
            pairs = [
                (
                    await timed(
                        peer,
                        "query",
                        {"searches": [{"type": "lex", "query": query}], "rerank": False, "limit": RESULTS},
                    ),
                    await timed(client, QUERY_TOOL, {"query": query, "max_items": RESULTS}),
                )
                for query in (make() for _ in range(CALLS))
            ]
            slow, fast = map(median, zip(*pairs, strict=True))
            searches.append(fast)
            print(f"  {label}: qmd {slow:.1f} ms, Qingtian {fast:.1f} ms, {slow / fast:.1f} times faster")
        fifty = median([await timed(client, VERIFY_TOOL, {"claims": claims(ours)}) for _ in range(15)])
        print(f"  fifty claims: {fifty:.1f} ms, as much as {fifty / median(searches):.1f} searches")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=".", prefix=".benchmark-") as folder:
        for files in map(int, os.environ.get("SIZES", "").split() or SIZES):
            anyio.run(compare, files, Path(folder).absolute(), sys.argv[1:3])
