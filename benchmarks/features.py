"""Every feature through every interface that has it: `python -m benchmarks.features`."""

import os
import subprocess
from contextlib import ExitStack
from datetime import timedelta
from functools import partial
from time import sleep

import mcp
from anyio.from_thread import start_blocking_portal

from benchmarks.corpus import LAST_DAY, NOW
from benchmarks.shapes import english, generate
from benchmarks.timing import QT, p50_p95, scratch_folder, times
from qingtian_adapters import open_memory
from tests.agents.homes import codex_store
from tests.documents import pdf, word
from tests.http.servers import client_of, new_token, process
from tests.samba import PASSWORD, Samba
from tests.samples import write

SECONDS, FEWEST, MOST = 1.5, 4, 60


def sampled(work) -> str:
    """The first call warms it."""
    once = times(work, 2)[1] / 1000
    return p50_p95(times(work, min(max(int(SECONDS / once), FEWEST), MOST)))


def command(*arguments) -> None:
    assert subprocess.run([*QT, *arguments], capture_output=True, check=False).returncode in (0, 3, 4)


def calls_for(memory, topic: str) -> dict[str, tuple[str, dict, list[str]]]:
    """For each feature: its use case, its arguments, and its command."""
    id, days = memory.query("上次").sources[0].id, [str(LAST_DAY - timedelta(1)), str(LAST_DAY)]
    return {
        "date": ("query", {"query": "last-night"}, ["query", "last-night", "--now", NOW]),
        "topic": ("query", {"query": topic}, ["query", topic]),
        "verify": ("verify", {"claims": [topic, "1731 张素材"]}, ["verify", topic, "1731 张素材"]),
        "compare": ("compare", {"baseline": days[0], "candidate": days[1]}, ["compare", *days]),
        "show": ("fetch", {"id": id}, ["show", id]),
        "sources": ("sources", {}, ["sources"]),
        "doctor": (None, {}, ["doctor"]),
    }


def measure(label: str, location: object, topic: str, scratch) -> None:
    os.environ["QINGTIAN_HOME"] = str(scratch / f"home of {label}")
    command("store", "add", str(location))
    with ExitStack() as stack:
        memory = stack.enter_context(open_memory(now=NOW))
        http = stack.enter_context(client_of(stack.enter_context(process("serve", "--now", NOW)).url, new_token("b")))
        portal = stack.enter_context(start_blocking_portal())
        server = mcp.StdioServerParameters(command=QT[0], args=["mcp", "--now", NOW], env=dict(os.environ))
        stdio = stack.enter_context(portal.wrap_async_context_manager(mcp.Client(server)))

        def by_library(name, arguments):
            getattr(memory.transport, name)(arguments).raise_for_failure()

        def by_stdio(name, arguments):
            tool = name if name == "fetch" else f"qingtian_memory_{name}"
            assert not portal.call(stdio.call_tool, tool, arguments).is_error

        def by_http(name, arguments):
            is_get = name == "fetch"
            reply = http.get(f"/v1/sources/{arguments['id']}") if is_get else http.post(f"/v1/{name}", json=arguments)
            reply.raise_for_status()

        for feature, (name, arguments, typed) in calls_for(memory, topic).items():
            served = name not in (None, "sources")
            doors = [
                name and by_library,
                lambda *_, typed=typed: command(*typed),
                served and by_stdio,
                served and by_http,
            ]
            cells = [sampled(partial(door, name, arguments)) if door else "" for door in doors]
            print(f"| {label} | {feature} | {' | '.join(cells)} |", flush=True)


def documents(folder):
    days = [LAST_DAY - timedelta(back) for back in range(100)]
    lines = [[" ".join(english()[start + line : start + line + 9]) for line in range(30)] for start in range(100)]
    files = {f"{day}.docx": word(*each) for day, each in zip(days, lines, strict=True)}
    return write(folder, files | {f"{day}.pdf": pdf(each) for day, each in zip(days, lines, strict=True)})


if __name__ == "__main__":
    os.umask(0o022)
    print("Milliseconds, as p50 / p95\n| Store | Feature | Library | CLI | stdio | HTTP |\n|---|---|---|---|---|---|")
    with scratch_folder() as scratch, Samba() as samba:
        os.environ["QINGTIAN_SMB_PASSWORD"] = PASSWORD
        stores = {f"{size:,} files": generate("outlines", scratch / str(size), size) for size in (2_000, 20_000)}
        stores |= {
            f"{size:,} over SMB": samba.location(generate("outlines", samba.folder / str(size), size).name)
            for size in (200, 2_000)
        }
        agent, office = write(scratch / "codex", codex_store()), documents(scratch / "documents")
        shared = samba.location(documents(samba.folder / "documents").name)
        sleep(2.5)
        for label, location in stores.items():
            measure(label, location, english()[9], scratch)
        measure("Codex", agent, "thermocouple", scratch)
        for label, location in (("200 documents", office), ("200 documents over SMB", shared)):
            measure(label, location, english()[9], scratch)
