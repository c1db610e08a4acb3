"""Qingtian beside qmd and an empty MCP server, in one run: `python -m benchmarks.peer NODE QMD_JS [SHAPE:FILES]...`.

Each has its own home and its own copy of the files. They are called in turn, so a busy moment slows all alike.
"""

import os
import random
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import anyio
import mcp
from mcp.client.stdio import stdio_client

from benchmarks.corpus import NOW
from benchmarks.shapes import SHAPES, generate
from benchmarks.timing import EMPTY_SERVER, QT, children, p50_p95, resident_megabytes, scratch_folder, times
from qingtian_adapters import open_memory
from qingtian_adapters.mcp.tools import QUERY_TOOL

RUNS = (*(f"{shape}:{size}" for shape in SHAPES for size in (200, 2_000, 20_000)), "journals:200000")
MOST_FOR_QMD = 20_000
CALLS, RESULTS, COMMANDS = 100, 10, 7
RANKS = {"common": range(100), "rare": range(3_000, 10_000)}
THREE_WORDS = re.compile(r"(?<= )[a-z]{4,} [a-z]{4,} [a-z]{4,}(?= )|(?<=，)[\u4e00-\u9fff]{6}")


def into_the_page_cache(folder: Path) -> None:
    """Or else it would depend on chance which side has to wait for the disk."""
    for path in folder.rglob("*.md"):
        path.read_bytes()


class Run:
    def __init__(self, shape: str, size: int, scratch: Path, qmd: list[str]) -> None:
        self.words, self.chance = SHAPES[shape].vocabulary(), random.Random(size)
        self.qmd = qmd if size <= MOST_FOR_QMD else None
        self.ours, self.theirs = generate(shape, scratch / "ours", size), scratch / "theirs"
        if self.qmd:
            shutil.copytree(self.ours, self.theirs)
        os.environ.update(HOME=str(scratch), QINGTIAN_HOME=str(scratch / "home"), QMD_FORCE_CPU="1", DO_NOT_TRACK="1")
        self.taken = defaultdict(lambda: defaultdict(list))
        self.files = sorted(self.ours.rglob("*.md"))
        os.sync()
        sleep(2.5)

    def word(self, kind: str) -> str:
        """A made-up word can happen to be a filler or a date, which would be no search."""
        if kind in RANKS:
            word = self.words[self.chance.choice(RANKS[kind])]
        else:
            word = self.chance.choice(THREE_WORDS.findall(self.chance.choice(self.files).read_text()) or ["today"])
        with open_memory() as memory:
            reading = memory.when(word)
        return word if reading.kind == "none" and reading.subject == word else self.word(kind)

    def command(self, measure: str, who: str, *arguments: object) -> None:
        program = QT if who == "ours" else self.qmd

        def run():
            assert subprocess.run([*program, *arguments], capture_output=True, check=False).returncode in (0, 4)

        self.taken[measure][who] += times(run, 1) if program else []

    def by_command(self) -> None:
        into_the_page_cache(self.theirs)
        self.command("first index", "qmd", "collection", "add", self.theirs, "--name", "notes")
        into_the_page_cache(self.ours)
        self.command("first index", "ours", "store", "add", self.ours)
        for word in (self.word("common") for _ in range(COMMANDS if self.qmd else 2)):
            self.command("CLI search", "qmd", "search", word, "-n", str(RESULTS))
            self.command("CLI search", "ours", "query", word, "--max-items", str(RESULTS))
            self.command("CLI date question", "ours", "query", "last-night", "--now", NOW)
        self.taken["CLI date question"]["qmd"] = self.taken["CLI search"]["qmd"]

    async def started(self, stack: AsyncExitStack, who: str, command: list[str]) -> tuple[mcp.Client, str]:
        before, started = set(children()), perf_counter()
        server = mcp.StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
        client = await stack.enter_async_context(mcp.Client(stdio_client(server, subprocess.DEVNULL), mode="legacy"))
        self.taken["handshake"][who].append((perf_counter() - started) * 1000)
        await client.list_tools()
        return client, (set(children()) - before).pop()

    async def ask(self, client: mcp.Client, who: str, text: str, measure: str | None):
        tool, arguments = {
            "ours": (QUERY_TOOL, {"query": text, "max_items": RESULTS}),
            "qmd": ("query", {"searches": [{"type": "lex", "query": text}], "rerank": False, "limit": RESULTS}),
            "empty": ("nothing", {}),
        }[who]
        started = perf_counter()
        result = await client.call_tool(tool, arguments)
        if measure:
            self.taken[measure][who].append((perf_counter() - started) * 1000)
            assert not result.is_error, result.content
            if "search" in measure:
                hits = result.structured_content["results" if who == "qmd" else "items"]
                self.taken[f"{measure}: results"][who].append(len(hits))
        return result.structured_content

    async def over_mcp(self) -> None:
        commands = {"empty": EMPTY_SERVER, "ours": [*QT, "mcp", "--now", NOW]}
        commands |= {"qmd": [*self.qmd, "mcp"]} if self.qmd else {}
        for who, command in [*commands.items()] * 2:
            async with AsyncExitStack() as stack:
                await self.started(stack, who, command)
        async with AsyncExitStack() as stack:
            servers = {
                who: await self.started(stack, who, commands[who]) for who in sorted(commands, key="ours".__eq__)
            }
            ours = servers["ours"][0]
            for question in ("昨晚", "昨晚", self.word("common")):
                while (await self.ask(ours, "ours", question, None))["status"] != "found":
                    pass
            for words in [{kind: self.word(kind) for kind in (*RANKS, "three")} for _ in range(CALLS)]:
                await self.ask(ours, "ours", "昨晚", "warm date question")
                await self.ask(servers["empty"][0], "empty", "", "warm date question")
                for kind, word in words.items():
                    for who in sorted(servers.keys() - {"empty"}):
                        await self.ask(servers[who][0], who, word, f"warm search, {kind}")
            self.taken["memory, MB"] |= {who: [resident_megabytes(pid)] for who, (_, pid) in servers.items()}
            self.taken["memory without mapped files, MB"] |= {
                who: [resident_megabytes(pid, mapped=False)] for who, (_, pid) in servers.items()
            }
            await self.after_a_change(servers, "axolotl", "after the first change")
            for word in ("zebrafish", "quokka", "narwhal", "gryphon", "wombat"):
                await self.after_a_change(servers, word, "after a later change")

    async def after_a_change(self, servers: dict, word: str, measure: str) -> None:
        for folder in (self.ours, self.theirs) if self.qmd else (self.ours,):
            with (folder / self.files[0].relative_to(self.ours)).open("a") as file:
                file.write(f"\n{word}\n")
        assert (await self.ask(servers["ours"][0], "ours", word, measure))["items"]
        if self.qmd:
            self.command("update", "qmd", "update")
            assert (await self.ask(servers["qmd"][0], "qmd", word, measure))["results"]
            self.taken[measure]["qmd"][-1] += self.taken.pop("update")["qmd"][0]

    def report(self) -> None:
        for measure, by_whom in self.taken.items():
            ours, others = by_whom["ours"], {who: each for who, each in by_whom.items() if who != "ours" and each}
            shown = {who: p50_p95(each) if each[1:] else f"{each[0]:.0f}" for who, each in by_whom.items() if each}
            beside = (
                f"{who} {shown[who]} ({median(each) / (median(ours) or 1):.2f}x ours)" for who, each in others.items()
            )
            print(f"  {measure}: {'; '.join([shown['ours'], *beside])}", flush=True)


if __name__ == "__main__":
    numbers = count()
    print("Milliseconds, as p50 / p95")
    with scratch_folder() as scratch:
        for named in sys.argv[3:] or RUNS:
            print(named, flush=True)
            shape, _, size = named.partition(":")
            run = Run(shape, int(size), folder := scratch / str(next(numbers)), sys.argv[1:3])
            run.by_command()
            anyio.run(run.over_mcp)
            run.report()
            shutil.rmtree(folder)
