"""`qt doctor` on folders and on our own files. Its SMB links are in `test_smb.py`, and mounts in `test_mounts.py`."""

import pytest

from tests.samples import write


def troubles(qt, *arguments):
    report = qt.json("doctor", *arguments)
    return [(check["check"], check["status"], check["code"]) for check in report["checks"] if check["status"] != "ok"]


def test_a_healthy_folder_passes_every_check_in_order_and_its_reads_are_audited(qt, nas):
    result = qt("doctor", "--from", nas)
    checks = " ".join(line.split()[1] for line in result.stdout.splitlines() if line.startswith("ok"))
    assert (result.exit_code, checks) == (0, "configuration zone folder mount listing read newest gaps index audit")
    assert [call["admission"]["operation"] for call in qt.json("audit", "list")["calls"]] == ["index", "query"]


@pytest.mark.parametrize(
    ("own_files", "trouble", "code"),
    [
        ({"config.toml": "stores = ["}, ("configuration", "failed", "config_invalid"), 1),
        ({"config.toml": 'timezone = "KL"'}, ("zone", "failed", "unknown_zone"), 1),
        ({"credentials.json": "{"}, ("configuration", "failed", "credentials_unavailable"), 1),
        ({"index": "in the way"}, ("index", "warning", "index_unavailable"), 3),
        ({"audit.jsonl/in the way": ""}, ("audit", "failed", "audit_unavailable"), 1),
    ],
)
def test_a_fault_in_our_own_files_is_named(qt, nas, home, own_files, trouble, code):
    write(home, own_files)
    assert (troubles(qt, "--from", nas), qt("doctor", "--from", nas).exit_code) == ([trouble], code)


@pytest.mark.parametrize(
    ("files", "trouble"),
    [
        (None, ("folder", "failed", "store_missing")),
        ({}, ("listing", "failed", "store_empty")),
        ({"undated.md": "text"}, ("newest", "warning", None)),
        ({"2026-09-12.md": "text", "report.pdf": "%PDF"}, ("gaps", "warning", "document_broken")),
    ],
)
def test_a_fault_in_a_store_is_named_and_another_store_is_still_checked(qt, nas, tmp_path, files, trouble):
    store = tmp_path / "other" if files is None else write(tmp_path / "other", files)
    assert troubles(qt, "--from", store, "--from", nas) == [trouble]
    assert "Glaze_Line" in qt("doctor", "--from", store, "--from", nas).stdout


def test_without_a_store_it_says_how_to_add_one(qt):
    assert troubles(qt) == [("configuration", "failed", "no_store")]
    assert "qt store add" in qt("doctor").stdout
