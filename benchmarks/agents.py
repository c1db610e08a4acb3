"""Discovery, a large export and a growing transcript: `python -m benchmarks.agents [EXPORT_MIB]`."""

import json
import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from time import perf_counter, sleep
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.corpus import NOW, lines_of
from benchmarks.timing import QT, milliseconds, resident_megabytes, scratch_folder
from qingtian_adapters import discover_agents, open_memory
from tests.agents.homes import furnish
from tests.agents.transcripts import claude, conversation, lines, node

MIB = 1 << 20
TURNS = 20


def run(*arguments: object) -> tuple[float, float, float]:
    """A new process's seconds, and its peak megabytes with mapped files and without."""
    started, peaks = perf_counter(), (0.0, 0.0)
    with subprocess.Popen([*QT, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as qt:
        while qt.poll() is None:
            with suppress(OSError):
                peaks = (
                    max(peaks[0], resident_megabytes(qt.pid)),
                    max(peaks[1], resident_megabytes(qt.pid, mapped=False)),
                )
            sleep(0.02)
    assert qt.returncode == 0
    return perf_counter() - started, *peaks


def memory_files(user: Path) -> None:
    furnish(user)
    sleep(3)
    print(f"discovery of every host, with 265 Codex files: {milliseconds(discover_agents, 20):.0f} ms")
    print(f"qt store add --agents: {run('store', 'add', '--agents')[0]:.2f} s")
    with open_memory(now=NOW, served=True) as memory:
        for question in ("last night", "thermocouple"):
            taken = milliseconds(lambda question=question: memory.query(question).items[0], 100)
            print(f"{question}, warm, over 7 agents' stores: {taken:.1f} ms")


def export(path: Path, size: int) -> None:
    """Nearly all of it is what was said, which is the most work."""
    chance = random.Random(size)
    with (
        ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("conversations.json", "w", force_zip64=True) as file,
    ):
        written = file.write(b"[")
        while written < size:
            day = f"2026-{chance.randint(1, 9):02}-{chance.randint(1, 28):02}T10:00Z"
            turns = [("user", 3), ("assistant", 20)] * (TURNS // 2)
            nodes = [node(str(at - 1), who, lines_of(chance, n, ""), time=day) for at, (who, n) in enumerate(turns)]
            text = json.dumps(conversation(f"c{written}", *nodes), ensure_ascii=False)
            written += file.write(("," * (written > 1) + text).encode())
        file.write(b"]")
    sleep(3)
    seconds, peak, own = run("index", "--from", path)
    asked = run("query", "2026-09-14", "--from", path)[0]
    print(f"export of {size // MIB} MiB: indexed in {seconds:.0f} s, then qt query in {asked:.2f} s", flush=True)
    print(f"  peak {peak:.0f} MB, and {own:.0f} MB without mapped files", flush=True)


def transcript(user: Path) -> None:
    chance, path, number = random.Random(1), user / ".claude/projects/-big/a.jsonl", 0
    path.parent.mkdir()
    with path.open("w", encoding="utf-8") as file:
        while file.tell() < 200_000_000:
            output = [{"type": "tool_result", "content": lines_of(chance, 1, "") * 100}]
            for role, content in (("user", lines_of(chance, 2, "")), ("user", output), ("assistant", "好的")):
                number += 1
                file.write(lines(claude(f"{number:036}", f"{number - 1:036}", role, content)))
    sleep(3)
    print(f"transcript of 200 MB: first read in {run('store', 'add', '--agents', '--chats')[0]:.1f} s")
    with open_memory(now=NOW, served=True) as memory:
        memory.query("backup")
        with path.open("a") as file:
            file.write(lines(claude("last", f"{number:036}", "user", "appendedword")))
        started = perf_counter()
        assert memory.query("appendedword").items
        print(f"the first answer after a line is appended: {perf_counter() - started:.2f} s")


if __name__ == "__main__":
    with scratch_folder() as scratch:
        memory_files(scratch)
        transcript(scratch)
        largest = int(sys.argv[1]) if sys.argv[1:] else 1024
        for mebibytes in (largest // 8, largest):
            export(scratch / f"export{mebibytes}.zip", mebibytes * MIB)
