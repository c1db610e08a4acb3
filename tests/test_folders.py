"""A long-lived process on a real folder, which changes just before each question."""

import errno
import os
import shutil
from pathlib import Path

import pytest

from qingtian_adapters import open_memory
from qingtian_adapters.readers.folder import FolderReader
from qingtian_core import Code, Status, limits
from tests.samples import KILN, ON_THE_15TH, quoted, write

OLD, NEW = "---\ndate: 2026-09-01\n---\ntext", "---\ndate: 2026-09-14\n---\ntext"


@pytest.fixture
def store(tmp_path):
    return write(tmp_path / "parent" / "nas", {"sub/note.md": OLD, "2026-09-12.md": KILN})


@pytest.fixture(params=["watched", "listed"])
def status(request, store, settled, monkeypatch):
    """Asks about last night, in a process that has already asked."""
    if request.param == "listed":
        monkeypatch.setattr("qingtian_adapters.readers.watch.mount_of", lambda descriptor: None)
    with open_memory(store, now=ON_THE_15TH) as memory:
        assert [memory.query("昨晚").status for _ in range(3)] == [Status.NO_MATCH] * 3
        yield lambda: memory.query("昨晚").status


def _edit_keeping_size_and_time(store):
    before = (store / "sub/note.md").stat()
    while (store / "sub/note.md").stat().st_ctime_ns == before.st_ctime_ns:  # `settled` leaves no time for a tick.
        write(store, {"sub/note.md": NEW})
    os.utime(store / "sub/note.md", ns=(before.st_atime_ns, before.st_mtime_ns))


def _replace_an_ancestor(store):
    store.parent.rename(store.parent.with_name("before"))
    write(store, {"2026-09-14.md": "text"})


def _overflow_the_queue(store):
    for n in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 1):
        os.utime(store / ("2026-09-12.md", "sub/note.md")[n % 2])
    write(store, {"2026-09-14.md": "text"})


CHANGES = {
    "a new file": lambda store: write(store, {"sub/2026-09-14.md": "text"}),
    "a new subfolder": lambda store: write(store, {"a/b/c/2026-09-14.md": "text"}),
    "a folder moved in": lambda store: write(store.parent / "x", {"2026-09-14.md": "text"}).rename(store / "x"),
    "a renamed file": lambda store: (store / "2026-09-12.md").rename(store / "sub/2026-09-14.md"),
    "a renamed folder": lambda store: write(store / "sub", {"a.md": "text"}).rename(store / "2026-09-14"),
    "an atomic save": lambda store: (write(store, {"a.tmp": NEW}) / "a.tmp").replace(store / "sub/note.md"),
    "an edit that keeps size and time": _edit_keeping_size_and_time,
    "a replaced ancestor": _replace_an_ancestor,
    "more events than the queue holds": _overflow_the_queue,
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_change_is_seen_at_once(store, status, change):
    change(store)
    assert status() is Status.FOUND


def test_a_deleted_folder_is_gone_at_once(store, status):
    write(store, {"sub/2026-09-14.md": "text"})
    assert status() is Status.FOUND
    shutil.rmtree(store / "sub")
    assert status() is Status.NO_MATCH


def test_a_file_that_its_writer_holds_open_is_seen(store, status):
    with open(store / "2026-09-14.md", "wb", buffering=0) as file:
        status()
        file.write(b"text")
        assert status() is Status.FOUND


def test_an_edit_through_a_hard_link_elsewhere_is_seen(store, status):
    outside = write(store.parent, {"outside.md": OLD}) / "outside.md"
    os.link(outside, store / "linked.md")
    assert status() is Status.NO_MATCH
    outside.write_text(NEW + " more")
    assert status() is Status.FOUND


def test_a_vanished_or_emptied_store_fails_every_time_until_it_returns(store, status):
    away = store.rename(store.with_name("away"))
    assert [status(), status()] == [Status.FAILED] * 2
    away.rename(store)
    assert status() is Status.NO_MATCH
    for path in list(store.rglob("*.md")):
        path.unlink()
    assert [status(), status()] == [Status.FAILED] * 2
    write(store, {"2026-09-14.md": "text"})
    assert status() is Status.FOUND


def test_a_watched_folder_is_not_listed_again_while_nothing_is_in_doubt(store, monkeypatch):
    with open_memory(store, now=ON_THE_15TH) as memory:
        memory.query("昨晚"), memory.query("昨晚")
        write(store, {"2026-09-14.md": "text"})
        with monkeypatch.context() as patched:
            patched.setattr(os, "scandir", None)
            assert memory.query("昨晚").status is Status.FOUND


def test_links_and_pipes_are_skipped_unless_named_for_the_day(store, status):
    os.mkfifo(store / "pipe.md")
    (store / "loop").symlink_to(store)
    assert status() is Status.NO_MATCH
    (store / "2026-09-14.md").symlink_to(store / "2026-09-12.md")
    assert status() is Status.FAILED


def test_a_folder_swapped_for_a_link_after_the_listing_is_not_followed(store):
    outside = write(store.parent / "outside", {"note.md": "beyond the root"})
    shutil.rmtree(store / "sub")
    (store / "sub").symlink_to(outside)
    assert dict(FolderReader(str(store)).read(["sub/note.md"]))["sub/note.md"].code is Code.FILE_VANISHED


def test_many_files_are_each_read_from_their_own_folder_and_none_stays_open(store):
    paths = [f"{folder}{number}.md" for number in range(4) for folder in ("a/b/", "a/", "b/a/", "", "a/b/c/")]
    write(store, {path: path for path in paths})
    os.mkfifo(store / "a/pipe.md")
    before, absent = os.listdir("/proc/self/fd"), ["a/b/gone/0.md", "a/pipe.md"]
    read = dict(FolderReader(str(store)).read([*paths[:7], *absent, *paths[7:]]))
    assert [read[path].data.decode() for path in paths] == paths
    assert [read[path].code for path in absent] == [Code.FILE_VANISHED] * 2
    assert len(os.listdir("/proc/self/fd")) <= len(before)


@pytest.mark.parametrize("name", ["sub", b"note.md"])
def test_a_folder_or_file_that_is_denied_is_a_gap_until_it_is_allowed(store, monkeypatch, name):
    def denying(path, *arguments, real=os.open, **keywords):
        if path == name:
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, *arguments, **keywords)

    with open_memory(store, now=ON_THE_15TH) as memory:
        with monkeypatch.context() as patched:
            patched.setattr(os, "open", denying)
            assert [memory.query("昨晚").error.code for _ in range(3)] == [Code.DENIED] * 3
        assert memory.query("昨晚").status is Status.NO_MATCH


def test_a_file_or_folder_past_a_cap_is_a_gap(store):
    write(store, {"d/" * limits.FOLDER_DEPTH + "2026-09-14.md": "deep", "e/" * (limits.FOLDER_DEPTH + 1) + "a.md": ""})
    with open(store / "huge.md", "wb") as file:
        file.truncate(limits.RECORD_BYTES + 1)
    with open_memory(store, now=ON_THE_15TH) as memory:
        answer = memory.query("昨晚")
    assert (quoted(answer), {gap.code for gap in answer.gaps}) == ("deep", {Code.FILE_TOO_LARGE, Code.FOLDER_TOO_DEEP})


def test_our_own_folder_inside_a_store_is_not_part_of_it(home):
    with open_memory(write(home.parent, {"2026-09-14.md": "text"}), now=ON_THE_15TH) as memory:
        assert [memory.query("昨晚").skipped_total for _ in range(2)] == [0, 0]


def test_an_index_that_cannot_be_saved_changes_no_answer(store, home):
    write(home, {"index": "a file where the folder should be"})
    with open_memory(store, now=ON_THE_15TH) as memory:
        assert memory.query("昨晚").fallback.status is Status.FOUND
        assert memory.index().error.code is Code.INDEX_UNAVAILABLE
