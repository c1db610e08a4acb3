"""Run by `test_mounts.py` inside a mount namespace: `python -m tests.mount_stories STORY FOLDER`."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from qingtian_adapters import open_memory
from tests.conftest import Qt
from tests.samples import ON_THE_15TH, QT, write

qt = Qt()
RECORD = {"2026-09-14.md": "text"}


def mount(folder, source="nas", options="rw"):
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, source, write(folder, {})], check=True)
    return folder


def unmount(folder):
    subprocess.run(["umount", "--lazy", folder], check=True)


def verdict(memory):
    answer = memory.query("昨晚")
    return answer.gaps[0].code if answer.gaps else answer.status


def troubles():
    return [(check["check"], check["code"]) for check in qt.json("doctor")["checks"] if check["status"] != "ok"]


def levels():
    return {level["level"]: level["read_only"] for level in qt.json("doctor")["read_only"]}


@contextmanager
def over_fuse(server, folder):
    options = "attr_timeout=0,entry_timeout=0"
    with subprocess.Popen(["bindfs", "-f", "--no-allow-other", "-o", options, server, write(folder, {})]) as daemon:
        try:
            while not os.path.ismount(folder) and daemon.poll() is None:
                time.sleep(0.02)
            yield daemon
        finally:
            daemon.kill()


def changed(place):
    nas = write(place / "nas", {"2026-01-01.md": "left under the mount point"})
    qt("store", "add", write(mount(nas), RECORD))
    with open_memory(now=ON_THE_15TH) as memory:
        assert [verdict(memory) for _ in range(3)] == ["found"] * 3
        unmount(nas)
        assert [verdict(memory) for _ in range(2)] == ["mount_changed"] * 2
        assert troubles() == [("mount", "mount_changed")]
        write(mount(nas), RECORD)  # As after a reboot: the same source, and a new device number.
        assert [verdict(memory) for _ in range(3)] == ["found"] * 3
        write(mount(nas, "another"), RECORD)
        qt("store", "add", "--name", "nas", "--exclude", "drafts")
        assert verdict(memory) == "mount_changed"
        qt("store", "add", nas)
        assert verdict(memory) == "found"


def inner(place):
    notes = write(place / "notes", {"2026-01-01.md": "text"})
    write(mount(notes / "from the nas"), RECORD)
    qt("store", "add", notes)
    with open_memory(now=ON_THE_15TH) as memory:
        assert [verdict(memory) for _ in range(3)] == ["found"] * 3
        unmount(notes / "from the nas")
        assert verdict(memory) == "mount_changed"


def read_only(place):
    qt("store", "add", write(mount(place / "nas"), RECORD))
    assert levels() == {"qingtian": "yes", "account": "no", "mount": "no"}
    subprocess.run(["mount", "-o", "remount,bind,ro", place / "nas"], check=True)
    assert (levels(), troubles()) == ({"qingtian": "yes", "account": "unknown", "mount": "yes"}, [])


def remote(place):
    server = write(place / "server", {"2026-09-12.md": "text"})
    with over_fuse(server, place / "nas") as daemon, open_memory(now=ON_THE_15TH) as memory:
        qt("store", "add", place / "nas")
        assert [verdict(memory) for _ in range(3)] == ["no_match"] * 3
        write(server, RECORD)  # Behind the mount's back, so no event is raised.
        assert (verdict(memory), levels()["account"]) == ("found", "unknown")
        daemon.kill()
        daemon.wait()
        assert (verdict(memory), troubles()) == ("connection_lost", [("folder", "connection_lost")])


def hung(place):
    write(Path(os.environ["QINGTIAN_HOME"]), {"config.toml": "deadline_seconds = 1"})
    server = write(place / "server", RECORD)
    with over_fuse(server, place / "nas") as daemon, open_memory(now=ON_THE_15TH, served=True) as memory:
        qt("store", "add", place / "nas")
        memory.index()
        daemon.send_signal(signal.SIGSTOP)
        assert [verdict(memory) for _ in range(2)] == ["timed_out"] * 2
        for command in (["query", "昨晚"], ["store", "add", place / "nas"]):
            assert subprocess.run([*QT, *command], capture_output=True, timeout=30).returncode == 1
        assert troubles() == [("folder", "timed_out")]
        daemon.send_signal(signal.SIGCONT)
        assert verdict(memory) == "found"


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]))
