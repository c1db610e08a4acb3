"""What goes wrong. Each lasts for a few questions, and gives a check of its own for their answers."""

import shutil
import signal
import subprocess
import threading
from contextlib import contextmanager, suppress

from tests.conftest import Qt
from tests.http.servers import new_token
from tests.samples import QT, ROOT

_AGAIN_AND_AGAIN = """
import contextlib, qingtian_adapters.crew, qingtian_cli.app
qingtian_adapters.crew.WORTH_SHARING = 0
while True:
    with contextlib.suppress(SystemExit):
        qingtian_cli.app.main()
"""


def _anything(door, stores, answer):
    return True


def _never_whole_from(name):
    return lambda door, stores, answer: name not in stores or answer["status"] != "no_match"


@contextmanager
def the_folder_vanishes(soak):
    shelf, leaves_a_mount_point = soak.shelves["disk"], soak.chance.random() < 0.5
    with shelf.lock:
        away = shelf.folder.rename(shelf.folder.with_name("away"))
        if leaves_a_mount_point:
            shelf.folder.mkdir()
        yield _never_whole_from("disk")
        away.replace(shelf.folder)


@contextmanager
def samba_is_killed(soak):
    soak.samba.kill()
    yield _never_whole_from("nas")
    soak.samba.start()


@contextmanager
def samba_freezes(soak):
    soak.samba.send(signal.SIGSTOP)
    try:
        yield _never_whole_from("nas")
    finally:
        soak.samba.send(signal.SIGCONT)


@contextmanager
def the_index_is_damaged(soak):
    files = [path for path in sorted((soak.home / "index").rglob("*")) if path.is_file()]
    how = soak.chance.choice(("overwritten", "overwritten", "deleted", "all deleted"))
    for path in soak.chance.sample(files, min(len(files), 4)):
        with suppress(FileNotFoundError), path.open("r+b") as file:
            file.seek(soak.chance.randrange(path.stat().st_size + 1))
            file.write(soak.chance.randbytes(200)) if how == "overwritten" else path.unlink()
    if how == "all deleted":
        shutil.rmtree(soak.home / "index", ignore_errors=True)
    yield _anything


@contextmanager
def tokens_are_revoked(soak):
    for name in ("http", "stdio"):
        Qt()("token", "revoke", name)
    yield lambda door, stores, answer: door not in ("http", "stdio") or answer["status"] == "refused"
    soak.doors.token = new_token("http")
    new_token("stdio")


@contextmanager
def the_audit_disk_is_full(soak):
    log = soak.home / "audit.jsonl"
    kept = log.rename(log.with_name("kept"))
    (link := log.with_name("link")).symlink_to("/dev/full")
    link.replace(log)
    yield lambda door, stores, answer: answer["status"] == "failed"
    kept.replace(log)


@contextmanager
def an_indexer_is_killed(soak):
    with subprocess.Popen(
        [QT[0], "-c", _AGAIN_AND_AGAIN, "index", "--rebuild"], cwd=ROOT, stdout=subprocess.PIPE
    ) as indexer:
        try:
            indexer.stdout.readline()  # It has been round once, so it now spends all its time writing.
            yield _anything
        finally:
            indexer.kill()


@contextmanager
def the_server_is_killed(soak):
    killer = threading.Timer(soak.chance.random() / 20, soak.doors.server.kill)
    killer.start()
    yield _anything
    killer.join()
    soak.doors.start_http()


TROUBLES = {
    the_folder_vanishes: 12,
    samba_is_killed: 12,
    samba_freezes: 3,
    the_index_is_damaged: 12,
    tokens_are_revoked: 8,
    the_audit_disk_is_full: 8,
    an_indexer_is_killed: 8,
    the_server_is_killed: 12,
}
"""With the number of questions that each lasts."""
