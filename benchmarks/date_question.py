"""A date question through each front door, beside an empty MCP server: `python -m benchmarks.date_question`.

Every server is open at once and they are called in turn, so a busy moment slows all alike.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import AsyncExitStack
from datetime import timedelta
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import anyio
import mcp

from benchmarks.corpus import LAST_DAY, NOW, generate
from qingtian_adapters import open_memory
from qingtian_adapters.mcp.tools import QUERY_TOOL

SIZES = (2_000, 20_000)
CALLS = 500
QT = [sys.executable, "-m", "qingtian_cli"]
QUESTIONS = {
    "last night": lambda turn: "晴天，昨晚我们做到哪里？",
    "another day each time": lambda turn: f"{LAST_DAY - timedelta(days=turn + 1)} 做了什么？",
}


def resident_megabytes() -> dict[str, float]:
    """For each server that this process started, by its command line. Its own children count too."""

    def children(pid):
        return [
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        ]

    def resident(pid):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(map(resident, children(pid)))

    return {Path(f"/proc/{pid}/cmdline").read_text().split("\0")[-2]: resident(pid) for pid in children("self")}


async def over_mcp(stores: dict[int, Path], scratch: Path, **revision: str) -> None:
    commands = {"empty": [sys.executable, "-m", "benchmarks.empty_server"]}
    commands |= {f"{size:,}": [*QT, "mcp", "--now", NOW, "--from", str(store)] for size, store in stores.items()}
    environment = {**os.environ, "QINGTIAN_HOME": tempfile.mkdtemp(dir=scratch)}
    async with AsyncExitStack() as stack:
        clients = {}
        for name, command in commands.items():
            started = perf_counter()
            server = mcp.StdioServerParameters(command=command[0], args=command[1:], env=environment)
            client = clients[name] = await stack.enter_async_context(mcp.Client(server, **revision))
            tool = (await client.list_tools()).tools[0].name
            ready = perf_counter() - started
            while tool == QUERY_TOOL and (await ask(client, name, "昨晚"))["status"] != "found":
                pass
            print(f"  {name}: handshake after {ready:.2f} s, first whole answer after {perf_counter() - started:.1f} s")
        await anyio.sleep(3)

        for label, question in QUESTIONS.items():
            times = {name: [] for name in clients}
            for turn in range(CALLS):
                for name, client in clients.items():
                    started = perf_counter()
                    answer = await ask(client, name, question(turn))
                    times[name].append((perf_counter() - started) * 1000)
                    assert name == "empty" or answer["status"] == "found"
            floor, small, large = map(median, times.values())
            print(
                f"  {label}: empty {floor:.2f} ms, {SIZES[0]:,} files {small:.2f} ms ({small / floor:.2f}x), "
                f"{SIZES[1]:,} files {large:.2f} ms ({large / floor:.2f}x), growth {large / small:.2f}x"
            )
        memory = resident_megabytes()
        floor, *ours = (memory[command[-1]] for command in commands.values())
        print(f"  memory: empty {floor:.1f} MB, " + ", ".join(f"+{each - floor:.1f} MB" for each in ours))


async def ask(client: mcp.Client, name: str, question: str):
    return (
        await client.call_tool("nothing" if name == "empty" else QUERY_TOOL, {"query": question})
    ).structured_content


def milliseconds(work, repeats: int) -> float:
    def once():
        started = perf_counter()
        work()
        return (perf_counter() - started) * 1000

    return median(once() for _ in range(repeats))


def in_process_and_by_command(size: int, store: Path) -> None:
    command = [*QT, "query", "last-night", "--now", NOW, "--from", store]
    first, later = (milliseconds(lambda: subprocess.run(command, check=True, capture_output=True), n) for n in (1, 9))
    with open_memory(store, now=NOW) as memory:
        warm = milliseconds(lambda: memory.query("昨晚").raise_for_failure(), CALLS)
    print(
        f"  {size:,} files: first command {first / 1000:.1f} s, later ones {later:.0f} ms, warm library {warm:.2f} ms"
    )


def main() -> None:
    # Not /tmp, which may be in memory: the audit log has to be synced to a real disk.
    with tempfile.TemporaryDirectory(dir=".", prefix=".benchmark-") as name:
        scratch = Path(name).absolute()
        os.environ["QINGTIAN_HOME"] = str(scratch / "home")
        stores = {size: generate(scratch / str(size), size) for size in SIZES}
        os.sync()
        sleep(2)
        for label, revision in {"2026-07-28": {}, "2025-11-25": {"mode": "legacy"}}.items():
            print(f"MCP over stdio, revision {label}, from an empty index")
            anyio.run(lambda revision=revision: over_mcp(stores, scratch, **revision))
        print("Command and library")
        for size, store in stores.items():
            in_process_and_by_command(size, store)


if __name__ == "__main__":
    main()
