"""Every fault against a real Samba server: what an answer says, and what `qt doctor` says."""

import json
import os
import signal
import socket
import subprocess
import threading
import time
import uuid
from collections import deque
from contextlib import contextmanager

import pytest
from smbprotocol.connection import Connection
from smbprotocol.open import Open, SMB2LockElement
from smbprotocol.session import Session
from smbprotocol.tree import TreeConnect

from qingtian_adapters import open_memory
from qingtian_adapters.readers.smb import jobs, messages
from qingtian_adapters.readers.smb.share import Reply, Share
from qingtian_adapters.smb_address import smb_address
from qingtian_core import Code, Status
from tests.documents import pdf, word
from tests.doors.test_mcp import ask, served
from tests.samba import PASSWORD, USER, Proxy, Samba, free_port
from tests.samples import KILN, ON_THE_15TH, QT, ROOT, quoted, snapshot, write


@pytest.fixture
def nas(samba):
    return write(samba.folder / "nas", {"2026/2026-09-12.md": KILN})


@pytest.fixture
def own_server(samba):
    """One to kill or freeze."""
    with Samba() as server:
        write(server.folder, {"2026-09-12.md": KILN})
        yield server


def last_night(location):
    with open_memory(location, now=ON_THE_15TH) as memory:
        return memory.query("昨晚")


def named_by_both(qt, location, check, code, status="failed"):
    answer = qt.json("query", "昨晚", "--from", location, "--now", ON_THE_15TH)
    assert (answer["status"], answer["error"]["code"]) == ("failed", code)
    report = qt.json("doctor", "--from", location)
    assert [(c["check"], c["status"], c["code"]) for c in report["checks"] if c["status"] != "ok"] == [
        (check, status, code)
    ]
    assert PASSWORD not in json.dumps([answer, report], ensure_ascii=False)
    return [c["check"] for c in report["checks"]]


def test_a_name_without_an_address(qt, samba, monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)  # Tests ask no real name server.
    assert "port" not in named_by_both(qt, "smb://tester@nas.invalid/notes", "name", "name_not_resolved")


def test_a_closed_port(qt, samba):
    assert "login" not in named_by_both(qt, samba.location(port=free_port()), "port", "port_closed")


@pytest.mark.parametrize("reply", [b"", b"\0\0\0\x04junk"])
def test_a_port_that_speaks_something_else(qt, samba, reply):
    def answer_each():
        for _ in ("the question", "the doctor's listing", "the doctor's probe"):
            with listener.accept()[0] as client:
                client.recv(9999)
                client.sendall(reply)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer_each, daemon=True).start()
        named_by_both(qt, samba.location(port=listener.getsockname()[1]), "port", "protocol_error")


@pytest.mark.parametrize(("password", "code"), [("wrong", "login_failed"), ("", "password_required")])
def test_a_wrong_or_missing_password(qt, samba, nas, monkeypatch, password, code):
    assert last_night(samba.location("nas")).status is Status.NO_MATCH
    monkeypatch.setenv("QINGTIAN_SMB_PASSWORD", password)
    assert "share" not in named_by_both(qt, samba.location("nas"), "login", code)


def test_an_unknown_user_is_not_let_in_as_a_guest(qt, samba, nas):
    named_by_both(qt, samba.location("nas").replace(USER, "stranger"), "login", "login_failed")


@pytest.mark.parametrize(
    ("share", "folder", "check", "code"),
    [
        ("nothing", "", "share", "share_unknown"),
        ("forbidden", "", "share", "denied"),
        ("notes", "typo", "listing", "store_missing"),
        ("notes", "typo/deeper", "listing", "store_missing"),
        ("notes", "nas/2026/2026-09-12.md", "listing", "store_missing"),
    ],
)
def test_a_share_or_folder_that_cannot_be_had(qt, samba, nas, share, folder, check, code):
    named_by_both(qt, samba.location(folder, share), check, code)


@pytest.mark.parametrize("mode", [0o000, 0o444], ids=["unreadable", "readable but not searchable"])
def test_a_denied_folder_is_a_gap_and_a_denied_root_a_failure(qt, samba, nas, mode):
    write(nas, {"private/2026-09-14.md": "text", "@Recycle/2026-09-14.md": "text"})
    for folder in ("private", "@Recycle"):
        (nas / folder).chmod(mode)
    named_by_both(qt, samba.location("nas"), "gaps", "denied", "warning")
    named_by_both(qt, samba.location("nas/private"), "listing", "denied")


def test_a_denied_file(qt, samba, nas):
    (write(nas, {"2026-09-14.md": "text"}) / "2026-09-14.md").chmod(0)
    named_by_both(qt, samba.location("nas"), "gaps", "denied", "warning")


@contextmanager
def editor(samba, path, *, sharing):
    """Another client, with the file open for writing."""
    connection = Connection(uuid.uuid4(), "127.0.0.1", samba.port)
    connection.connect()
    try:
        session = Session(connection, USER, PASSWORD, require_encryption=False)
        session.connect()
        tree = TreeConnect(session, r"\\127.0.0.1\writable")
        tree.connect()
        (samba.folder / path).chmod(0o666)
        file = Open(tree, path.replace("/", "\\"))
        file.create(2, 0x3, 0, sharing, 1, 0)
        yield file
    finally:
        connection.disconnect()


@pytest.mark.parametrize("sharing", [0, 7], ids=["held exclusively", "a locked range"])
def test_a_locked_file_is_a_gap_until_it_is_closed(qt, samba, nas, sharing):
    write(nas, {"2026-09-14.md": "text"})
    with editor(samba, "nas/2026-09-14.md", sharing=sharing) as file:
        lock = SMB2LockElement()
        lock["offset"], lock["length"], lock["flags"] = 0, 4, 0x12
        file.lock([lock])
        named_by_both(qt, samba.location("nas"), "gaps", "file_locked", "warning")
    assert last_night(samba.location("nas")).status is Status.FOUND


def test_the_owner_can_save_a_file_while_we_have_it_open(samba, nas):
    def hold_open():
        (opened,) = yield [messages.open_for_reading("nas/2026/2026-09-12.md", folder=False)]
        with editor(samba, "nas/2026/2026-09-12.md", sharing=7) as file:
            file.write(b"saved")
        return opened.status

    share = Share(smb_address(samba.location()))
    list(share.connect(lambda: PASSWORD))
    assert list(share.run(deque([hold_open()]))) == [0]
    share.close()
    assert (nas / "2026/2026-09-12.md").read_bytes().startswith(b"saved")


def test_an_edit_that_the_listing_does_not_show_is_seen_in_a_recent_file(samba, nas, settled):
    path = write(nas, {"note.md": "# 2026-09-01\n\ntext"}) / "note.md"
    with open_memory(samba.location("nas"), now=ON_THE_15TH) as memory:
        assert memory.query("昨晚").status is Status.NO_MATCH
        before = path.stat()
        path.write_text("# 2026-09-14\n\ntext")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert memory.query("昨晚").status is Status.FOUND


def test_a_file_that_is_saved_again_and_again_is_never_taken_for_no_record(samba, nas):
    path, done = write(nas, {"2026-09-14.md": "text"}) / "2026-09-14.md", threading.Event()

    def save():
        while not done.wait(0.02):
            backup = path.rename(path.with_suffix(".md~"))
            time.sleep(0.002)
            path.write_text("text")
            backup.unlink()

    with open_memory(samba.location("nas"), now=ON_THE_15TH) as memory:
        memory.index()
        saver = threading.Thread(target=save)
        saver.start()
        try:
            statuses = [memory.query("昨晚").status for _ in range(60)]
        finally:
            done.set()
            saver.join()
    assert Status.FOUND in statuses
    assert Status.NO_MATCH not in statuses


def test_a_whole_share_swapped_under_a_live_connection_is_noticed(own_server):
    with open_memory(own_server.location(), now=ON_THE_15TH) as memory:
        assert memory.query("昨晚").status is Status.NO_MATCH
        own_server.folder.rename(own_server.folder.with_name("before"))
        write(own_server.folder, {"2026-09-14.md": "text"})
        assert memory.query("昨晚").status is Status.FOUND


def test_a_writable_share_is_untouched_and_a_missing_file_is_not_created(qt, samba, nas):
    write(nas, {"empty.md": "", "2026-09-13 long.md": "长长的记录\n" * 200_000})
    for path in (nas, *nas.rglob("*")):
        path.chmod(0o777)
    before = snapshot(samba.folder)
    for command in (["query", "2026-09"], ["sources"], ["index", "--rebuild"], ["doctor"]):
        assert qt(*command, "--from", samba.location("nas", "writable")).exit_code == 0
    assert qt("index", "--from", samba.location("absent", "writable")).exit_code == 1
    assert snapshot(samba.folder) == before


@pytest.mark.parametrize(
    ("share", "account", "privacy"),
    [("notes", "yes", "signed"), ("writable", "no", "signed"), ("sealed", "yes", ", encrypted")],
)
def test_the_doctor_reports_the_whole_chain_and_three_levels_of_read_only(qt, samba, nas, share, account, privacy):
    report = qt.json("doctor", "--from", samba.location("nas", share))
    checks = {check["check"]: check["message"] for check in report["checks"] if check["status"] == "ok"}
    assert " ".join(checks) == "configuration zone name port login share listing read newest gaps index audit"
    assert (privacy in checks["share"], "2026-09-12" in checks["newest"]) == (True, True)
    levels = {level["level"]: level["read_only"] for level in report["read_only"]}
    assert levels == {"qingtian": "yes", "account": account, "mount": "unknown"}


def test_a_mangled_name_is_dated_by_its_content_or_else_is_a_gap(samba, nas):
    write(nas, {"2026-09-14 22:46.md": "# 2026-09-14\n\ninside", "what?.markdown": "# 2026-09-14\n\nlong extension"})
    answer = last_night(samba.location("nas"))
    assert (answer.status, len(answer.sources)) == (Status.FOUND, 2)
    write(nas, {"2026-09-14 22:46.md": "no date inside", "what?.markdown": "# 2026-09-01\n\ntext"})
    answer = last_night(samba.location("nas"))
    assert (answer.error.code, quoted(answer.related)) == (Code.DATE_UNCERTAIN, "no date inside")


def test_a_mangled_document_is_read_a_picture_is_skipped_and_a_scan_is_a_gap(samba, nas):
    write(nas, {"a 22:46.docx": word("# 2026-09-14", "text"), "Screenshot 10:22.jpeg": b"\xff\xd8\xff\xe0\0\0"})
    assert last_night(samba.location("nas")).status is Status.FOUND
    write(nas, {"2026-09-14 22:46.pdf": pdf([])})
    assert [gap.code for gap in last_night(samba.location("nas")).gaps] == [Code.NO_TEXT]


def test_an_unknown_user_is_a_failed_login_where_encryption_is_required_too(qt, samba):
    with Samba("smb encrypt = required") as server:
        named_by_both(qt, server.location().replace(USER, "stranger"), "login", "login_failed")


def test_links_to_folders_are_skipped_so_loops_end_and_nothing_beyond_the_root_is_quoted(samba, nas):
    write(nas, {"2026/09/2026-09-14.md": "once", "@Recently-Snapshot/1/2026-09-14.md": "stale"})
    for link, target in {"2026/09/up": "..", "2026/self": ".", "2026/top": "..", "out": "../other"}.items():
        (nas / link).symlink_to(target)
    write(samba.folder, {"other/2026-09-14.md": "beyond the root"})
    answer = last_night(samba.location("nas"))
    assert (answer.status, quoted(answer), answer.skipped_total) == (Status.FOUND, "once", 4)


def test_links_between_sibling_folders_cannot_multiply_without_end(samba, nas):
    for depth in range(12):
        write(nas, {"d/" * (depth + 1) + "a.png": ""})
        for twin in "efg":
            (nas / ("d/" * depth) / twin).symlink_to("d")
    assert last_night(samba.location("nas")).error.code is Code.LINK


def test_a_referral_is_not_followed(samba, nas):
    (nas / "elsewhere").symlink_to(f"msdfs:127.0.0.1:{free_port()}\\other")
    answer = last_night(samba.location("nas", "dfs"))
    assert [(gap.path, gap.code) for gap in answer.gaps] == [("elsewhere", Code.REFERRAL)]
    assert answer.fallback.items


@pytest.mark.parametrize(
    "settings", ["", "smb2 max credits = 20", "server max protocol = SMB2_02", "server max protocol = SMB3_02"]
)
def test_wide_trees_long_folders_and_long_files_come_whole_over_a_slow_link(samba, settings):
    files = {f"wide/{n}/2026-01-01.md": "a" for n in range(150)} | {"2026-09-14.md": "一行记录\n" * 170_000}
    files |= {f"long/{n:0200}.png": "" for n in range(4500)}
    with Samba(settings) as server, Proxy(server.port, 0.01) as proxy:
        write(server.folder, files)
        with open_memory(server.location(port=proxy.port), now=ON_THE_15TH) as memory:
            inventory = memory.sources()
            assert (inventory.status, len(inventory.sources), len(inventory.skipped)) == (Status.FOUND, 151, 4500)
            assert memory.show(inventory.sources[0].id).text + "\n" == files["2026-09-14.md"]


def test_a_connection_cut_at_any_point_fails_and_the_next_call_recovers(qt, samba, nas):
    write(nas, {f"{n}/2026-09-14.md": "记录\n" * 200 for n in range(3)})
    with Proxy(samba.port, 0) as proxy:
        for budget in range(600, 99_999, 600):
            with open_memory(samba.location("nas", port=proxy.port), now=ON_THE_15TH) as memory:
                proxy.budget = budget
                answer = memory.query("昨晚")
                if answer.status is Status.FOUND:
                    assert budget > 6000
                    break
                assert answer.error.code in (Code.CONNECTION_LOST, Code.PROTOCOL_ERROR)
                proxy.budget = None
                assert len(memory.query("昨晚").sources) == 3
        proxy.budget = 2000
        report = qt.json("doctor", "--from", samba.location("nas", port=proxy.port))
        assert report["status"] == "failed"


def test_a_killed_server_fails_and_a_restarted_one_is_reconnected_to_unnoticed(own_server):
    with open_memory(own_server.location(), now=ON_THE_15TH) as memory:
        assert memory.query("昨晚").status is Status.NO_MATCH
        own_server.kill()
        assert [memory.query("昨晚").error.code for _ in range(2)] == [Code.PORT_CLOSED] * 2
        for _ in range(2):
            own_server.start()
            assert memory.query("昨晚").fallback.status is Status.FOUND
            own_server.kill()


def test_a_frozen_server_fails_by_the_deadline_without_holding_up_another_store(qt, own_server, home, tmp_path):
    write(home, {"config.toml": "deadline_seconds = 3"})
    local = write(tmp_path / "local", {"2026-09-14.md": "text"})

    async def talk(client):
        assert (await ask(client))["status"] == "found"
        own_server.send(signal.SIGSTOP)
        for _ in ("on the live connection", "on a new one"):
            answer = await ask(client)
            assert (answer["status"], answer["gaps"][0]["code"]) == ("partial", "timed_out")
        own_server.send(signal.SIGCONT)
        assert (await ask(client))["status"] == "found"
        own_server.send(signal.SIGSTOP)

    served(["--from", own_server.location(), "--from", local], talk)
    command = [*QT, "query", "昨晚", "--from", own_server.location()]
    assert subprocess.run(command, cwd=ROOT, capture_output=True, timeout=30).returncode == 1
    write(home, {"config.toml": "deadline_seconds = 1"})
    named_by_both(qt, own_server.location(), "port", "timed_out")


def test_a_handle_is_closed_even_if_the_server_fails_the_rest_of_a_chain():
    """As Windows does after reading an empty file. Samba does not, so the replies are given here."""
    opened = Reply(0, bytes(64) + b"H" * 16)
    job = jobs.read_file("empty.md", 65536)
    next(job)
    assert job.send([opened, Reply(0xC0000011, b""), Reply(0xC0000011, b"")])[0]["file_id"].get_value() == b"H" * 16
    with pytest.raises(StopIteration) as done:
        job.send([Reply(0, bytes(60))])
    assert done.value.value.data == b""
