"""Listing and reading a share, beside Samba's own client: `python -m benchmarks.smb`. It takes some minutes."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

from benchmarks.corpus import NOW, generate
from qingtian_adapters import open_memory
from qingtian_adapters.readers.deadline import DeadlineReader
from qingtian_adapters.readers.smb.reader import SmbReader
from qingtian_adapters.smb_address import smb_address
from tests.samba import PASSWORD, USER, Proxy, Samba

FILES, FILES_READ, MANY_FILES = 10_000, 1_000, 100_000
MEMORY_PROBE = """
import sys
from qingtian_adapters import open_memory
with open_memory(sys.argv[1], now=sys.argv[2]) as memory:
    for _ in range(3):
        memory.query("昨晚").raise_for_failure()
    print(*(line.split()[1] for line in open("/proc/self/status") if line.startswith(("VmHWM", "VmRSS"))))
"""


def seconds(work) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def _run_proxy(target, pipe):
    with Proxy(target) as proxy:
        pipe.send(proxy.port)
        pipe.recv()


@contextmanager
def delayed(port):
    """In a process of its own, so that it does not share our interpreter."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=_run_proxy, args=(port, theirs), daemon=True)
    process.start()
    yield ours.recv()
    ours.send(None)
    process.join()


def reader_of(location):
    return closing(DeadlineReader(lambda: SmbReader(smb_address(location), lambda: PASSWORD)))


def listed(reader, expected):
    paths = [found.path for found in reader.list(False, lambda: 60).found]
    assert len(paths) == expected
    return paths


def compare(server: Samba, port: int, scratch: Path) -> None:
    def smbclient(commands):
        command = ["smbclient", "//127.0.0.1/notes", "-p", str(port), "-U", USER, "--client-protection=sign", "-c"]
        environment = {**os.environ, "PASSWD": PASSWORD}
        return subprocess.run(
            [*command, commands], env=environment, cwd=scratch, check=True, capture_output=True
        ).stdout

    def their_listing():
        assert smbclient("cd all; recurse; ls").count(b".md") == FILES

    def their_reading():
        smbclient("prompt; recurse; mget some")
        assert len(list(scratch.glob("some/*/*/*.md"))) == FILES_READ

    def our_listing():
        with reader_of(server.location("all", port=port)) as reader:
            listed(reader, FILES)

    def our_reading():
        with reader_of(server.location("some", port=port)) as reader:
            assert all(content.data for _, content in reader.read(listed(reader, FILES_READ), lambda: 60))

    for label, theirs, ours in (("list", their_listing, our_listing), ("read", their_reading, our_reading)):
        slow, fast = seconds(theirs), median(seconds(ours) for _ in range(5))
        print(f"  {label}: smbclient {slow:.2f} s, Qingtian {fast:.2f} s, {slow / fast:.1f} times faster")
    shutil.rmtree(scratch / "some")

    location = server.location("all", port=port)
    with open_memory(location, now=NOW) as memory, reader_of(location) as reader:
        print(f"  first index: {seconds(memory.index):.1f} s")
        works = (lambda: listed(reader, FILES), lambda: memory.query("昨晚").raise_for_failure())
        listing, question = map(median, zip(*([seconds(work) for work in works] for _ in range(21)), strict=True))
    print(f"  connected: listing {listing:.3f} s, warm last night {question:.3f} s, {question / listing:.2f} times")


def memory_at_scale(server: Samba) -> None:
    generate(server.folder / "many", MANY_FILES, a_day=10)
    for label in ("first index", "from the index"):
        started = perf_counter()
        command = [sys.executable, "-c", MEMORY_PROBE, server.location("many"), NOW]
        peak, after = (int(size) / 1000 for size in subprocess.check_output(command).split())
        print(f"  {label}, 3 questions: {perf_counter() - started:.0f} s, peak {peak:.0f} MB, then {after:.0f} MB")


def main() -> None:
    os.umask(0o022)
    with Samba() as server, tempfile.TemporaryDirectory(dir=".", prefix=".benchmark-") as name:
        scratch = Path(name).absolute()
        os.environ |= {"QINGTIAN_HOME": str(scratch / "home"), "QINGTIAN_SMB_PASSWORD": PASSWORD}
        generate(server.folder / "all", FILES), generate(server.folder / "some", FILES_READ)
        sleep(3)
        print("Through a 20 ms proxy")
        with delayed(server.port) as port:
            compare(server, port, scratch)
        print("On loopback")
        compare(server, server.port, scratch)
        print(f"{MANY_FILES:,} files, on loopback")
        memory_at_scale(server)


if __name__ == "__main__":
    main()
