"""How a share is named, and where its password comes from."""

import os
import stat
import subprocess

import pytest

from qingtian_adapters.smb_address import smb_address
from tests.samba import PASSWORD, USER
from tests.samples import KILN, QT, ROOT, write


@pytest.fixture
def nas(samba):
    return write(samba.folder / "nas", {"2026/2026-09-12.md": KILN})


def test_a_saved_password_is_for_the_owner_alone_and_goes_with_its_store(qt, samba, nas, home, monkeypatch):
    added = qt("store", "add", samba.location("nas"), "--save-password")
    monkeypatch.delenv("QINGTIAN_SMB_PASSWORD")
    assert (added.exit_code, qt("query", "2026-09-12").exit_code) == (0, 0)
    saved = home / "passwords.json"
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    others = [path.read_bytes() for path in home.rglob("*") if path.is_file() and path != saved]
    assert not any(b"Zq7xT2" in data for data in [*others, added.output.encode()])
    saved.chmod(0o644)
    assert "chmod 600" in qt("query", "2026-09-12").output
    saved.chmod(0o600)
    qt("store", "remove", "nas")
    assert "Zq7xT2" not in saved.read_text()


def test_a_password_is_asked_for_at_a_terminal_without_being_echoed(qt, samba, nas, monkeypatch):
    monkeypatch.delenv("QINGTIAN_SMB_PASSWORD")
    ours, theirs = os.openpty()
    command = [*QT, "store", "add", samba.location("nas")]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=ROOT, start_new_session=True) as add:
        shown = b""
        while b"Password for tester@" not in shown:
            shown += os.read(ours, 999)
        os.write(ours, PASSWORD.encode() + b"\n")
    shown += os.read(ours, 9999)
    os.close(ours), os.close(theirs)
    assert (add.returncode, b"Zq7xT2" in shown, qt("query", "2026-09-12").exit_code) == (0, False, 0)


def test_every_spelling_of_a_share_is_the_same_store(qt, samba, nas, monkeypatch):
    monkeypatch.setenv("QINGTIAN_SMB_USER", USER)
    server = f"127.0.0.1:{samba.port}"
    for typed in (f"\\\\{server}\\notes\\nas\\", f"SMB://{server}/notes//n%61s/", f"\\\\{USER}@{server}\\notes\\nas"):
        assert qt("store", "add", typed).exit_code == 0
    assert [store["location"] for store in qt.json("store", "list")["stores"]] == [samba.location("nas")]
    assert qt.json("query", "2026-09-12")["sources"][0]["path"] == "2026/2026-09-12.md"


@pytest.mark.parametrize(
    "location",
    [
        *(
            f"smb://{user}:{password}@nas/notes"
            for user in ("me", "me@corp.example")
            for password in ("Zq7x", "1Zq7x@")
        ),
        *("smb://me:Zq7x/a@nas/notes", r"\\me:Zq7x@nas\notes", "smb://nas", "smb://me@/notes", "smb://nas:99999/notes"),
        *("smb://nas/notes/../other", "smb://nas/notes/%00", "ftp://me:Zq7x@nas/notes"),
    ],
)
def test_a_bad_location_is_refused_without_being_repeated(qt, home, location):
    result = qt("store", "add", location)
    assert (result.exit_code, "Zq7x" in result.output, home.exists()) == (2, False, False)


@pytest.mark.parametrize("text", ["smb://WORK;me@nas/a b/100%25/记录", "smb://me@corp.example@[::1]:1445/notes"])
def test_an_address_reads_back_as_itself(text):
    assert str(smb_address(text)) == text
