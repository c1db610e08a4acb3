import io
import json
import os
import shlex
import stat
import subprocess
import sys
from contextlib import redirect_stdout

import pytest
from rich.cells import cell_len

from qingtian_cli.app import main
from tests.samples import KILN, LAST_NIGHT, ON_THE_15TH, ON_THE_16TH, QT, ROOT, write


def test_a_person_gets_the_verdict_then_the_checkpoint_then_cited_quotes(qt, nas):
    lines = qt("query", "last", "night", "--from", nas, "--now", ON_THE_16TH).stdout.splitlines()
    assert lines[0] == "FOUND  Found 1 record in nas for 2026-09-15."
    checkpoint = lines[lines.index("Checkpoint") + 1 :][:3]
    assert [row.split()[0] for row in checkpoint] == ["Next", "Open", "Done"]
    assert len({cell_len(row[: row.rindex("[")]) for row in checkpoint}) == 1
    assert any(line.startswith("[1] 2026-09-15  nas/Glaze_Line_2026-09-15.md:") for line in lines[7:])


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["2026-09-12"], 0, "FOUND"),
        (["2026-09-14"], 4, "not from the days asked"),
        (["2026-09-01 to 2026-09-12"], 3, "2026-09-01.pdf was not read"),
        (["2026-09-01"], 1, "--exclude"),
        (["tunnel token"], 1, "2026-09-01.pdf"),
        (["?"], 2, "no time and no topic"),
        (["2026-02-30"], 2, "no such date"),
        (["03/04/2026"], 2, "date_order"),
        (["today", "--max-chars", 99999], 2, "24,000"),
        (["today", "--tz", "Mars/Olympus"], 2, "IANA"),
        (["today", "--tz", "../etc"], 2, "IANA"),
        (["today", "--now", "yesterday"], 2, "2026-09-15T21:00"),
    ],
)
def test_each_outcome_has_its_exit_code_and_says_what_to_do(qt, nas, arguments, code, words):
    write(nas, {"2026-09-01.pdf": "%PDF"})
    command = "query", "--from", nas, "--now", ON_THE_15TH, "--fallback-days", 3, *arguments
    result = qt(*command)
    assert (result.exit_code, words in result.output) == (code, True)
    assert qt.json(*command)["status"] == ["found", "failed", "refused", "partial", "no_match"][code]


def test_without_a_store_it_says_how_to_add_one(qt):
    result = qt("query", "last-night")
    assert (result.exit_code, "qt store add" in result.output) == (2, True)


def test_a_crash_is_a_failure_without_a_traceback(qt, nas, monkeypatch):
    monkeypatch.setattr("qingtian_cli.asking.answer_view", lambda answer: 1 / 0)
    result = qt("query", "2026-09-14", "--from", nas)
    assert (result.exit_code, "QINGTIAN_DEBUG" in result.output) == (1, True)


def test_verify_and_compare_print_their_verdicts_and_cite(qt, nas):
    verified = qt("verify", "更换温度探头", "1731 张素材", "--from", nas)
    assert (verified.exit_code, "not_mentioned" in verified.stdout, "kiln.md:7-9" in verified.stdout) == (4, True, True)
    compared = qt("compare", "2026-09-12", "2026-09-15", "--from", nas)
    assert (compared.exit_code, "Dropped\n  | - 更换温度探头" in compared.stdout) == (0, True)
    assert qt.json("compare", "2026-09-12", "2026-09-13", "--from", nas)["candidate"] == {"found": False}


def test_when_gives_the_reading(qt):
    assert qt.json("when", "9月14日、12日", "--now", ON_THE_15TH) == {
        "kind": "dates",
        "interpreted_as": "days",
        "date_range": {"start": "2026-09-12", "end": "2026-09-14"},
        "days": ["2026-09-14", "2026-09-12"],
    }
    assert qt("when", "today", "--now", "2026-09-15T20:00Z", "--tz", "Asia/Tokyo").stdout == "today: 2026-09-16\n"
    assert qt("when", "03/04/2026").exit_code == 2


def test_adding_a_store_fails_if_its_index_cannot_be_saved(qt, nas, home):
    write(home, {"index": "in the way"})
    assert (qt("store", "add", nas).exit_code, qt("query", "2026-09-12").exit_code) == (1, 0)


def test_show_prints_the_text_alone_and_ids_survive_a_rebuild(qt, nas):
    qt("store", "add", nas)
    source = qt.json("sources")["sources"][0]
    assert qt.json("index", "--rebuild")["stores"][0]["parsed"] == 2
    assert qt("show", source["id"]).stdout == KILN
    assert qt("show", source["entries"][-1]["id"]).stdout == "## 下一步\n\n- 更换温度探头\n"
    assert qt("show", source["id"], "--lines", "1-1").stdout == "# 窑炉\n"
    assert [qt("show", *bad).exit_code for bad in (["s" + "0" * 16], ["a.md"], [source["id"], "--lines", "9-2"])] == [
        4,
        2,
        2,
    ]


@pytest.mark.parametrize("name", ["report.docx", "it's [a] *scan*; rm.pdf", "\udcb4\udcf3.pdf", "a\nb.pdf"])
def test_the_command_named_for_a_standing_gap_removes_it(qt, nas, name):
    write(nas, {name: "x"})
    assert "--exclude" in qt("store", "add", nas).stdout
    command = qt.json("query", "2026-09-14")["error"]["message"].split("`")[-2]
    assert qt(*shlex.split(command)[1:]).exit_code == 0
    assert qt.json("query", "2026-09-14")["fallback"]["status"] == "found"


def test_a_record_cannot_drive_the_terminal_or_pass_for_a_verdict(qt, tmp_path):
    store = write(tmp_path / "nas", {"2026-09-14\x1b[2J.md": "\x1b]0;title\x07\nNO MATCH  forged\n"})
    for command in (["query", "2026-09-14"], ["sources"]):
        output = io.StringIO()
        output.isatty = lambda: True
        with redirect_stdout(output), pytest.raises(SystemExit):
            main([*command, "--from", str(store)])
        assert not any(bad in output.getvalue() for bad in ("\x1b[2J", "\x1b]", "\x07", "\nNO MATCH"))


def test_the_entry_point_can_be_called_again_and_again(nas, monkeypatch):
    for day, code in (("2026-09-12", 0), ("2026-09-14", 4), ("2026-09-12", 0)):
        monkeypatch.setattr(sys, "argv", ["qt", "query", day, "--from", str(nas), "--json"])
        with redirect_stdout(io.StringIO()) as output, pytest.raises(SystemExit) as ended:
            main()
        assert (ended.value.code, json.loads(output.getvalue())["date_range"]["end"]) == (code, day)


def test_a_query_loads_no_server_or_smb_library(nas):
    command = [sys.executable, "-X", "importtime", *QT[1:], "query", "2026-09-12", "--from", nas, "--json"]
    run = subprocess.run(command, capture_output=True, cwd=ROOT, check=True)
    loaded = {line.rpartition("|")[2].strip().split(".")[0] for line in run.stderr.decode().splitlines()}
    assert "click" in loaded
    assert not loaded & {"mcp", "anyio", "starlette", "uvicorn", "httpx", "smbprotocol", "rich", "tomlkit"}


def test_output_to_a_full_disk_is_a_failure_without_a_traceback(nas):
    with open("/dev/full", "wb") as full:
        command = [*QT, "query", "2026-09-14", "--from", nas, "--json"]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, cwd=ROOT, text=True)
    assert (run.returncode, run.stderr) == (1, "Error: The output could not be written (No space left on device).\n")


def test_long_work_shows_progress_on_stderr(qt, nas, monkeypatch):
    monkeypatch.setattr("qingtian_cli.progress._QUIET_SECONDS", 0)
    result = qt("index", "--from", nas, "--json")
    assert (result.stderr, json.loads(result.stdout)["status"]) == ("Reading nas: 1 of 2 files\n", "found")


def test_audit_lists_calls_and_does_not_know_an_invented_receipt(qt, nas):
    receipts = [qt.json("query", day, "--from", nas)["receipt"] for day in ("2026-09-12", "2026-09-14", "?")]
    calls = qt.json("audit", "list", "--limit", 2)["calls"]
    assert [(c["receipt"], c["outcome"]["status"]) for c in calls] == [
        (receipts[1], "no_match"),
        (receipts[2], "refused"),
    ]
    assert receipts[0] in qt("audit", "list").stdout
    assert qt("audit", "show", "r7k2invented").exit_code == 4


def test_without_an_audit_log_nothing_is_quoted(qt, nas, home):
    (home / "audit.jsonl").mkdir(parents=True)
    answer = qt.json("query", "2026-09-12", "--from", nas)
    assert (answer["error"]["code"], answer["items"], answer["receipt"]) == ("audit_unavailable", [], None)


@pytest.mark.parametrize("one_folder", [True, False], ids=["QINGTIAN_HOME", "the usual folders"])
def test_our_files_are_for_the_owner_alone(qt, nas, home, monkeypatch, one_folder):
    if not one_folder:
        monkeypatch.delenv("QINGTIAN_HOME")
    qt("store", "add", nas)
    qt("query", "today")
    made = list(home.parent.rglob("*"))
    assert {"config.toml", "credentials.json", "audit.jsonl", "audit.key"} <= {path.name for path in made}
    assert {stat.S_IMODE(path.stat().st_mode) for path in made} == {0o600, 0o700}


def test_many_processes_share_one_new_home(qt, nas, tmp_path):
    write(nas, {f"old/2020-01-01-{n}.md": KILN for n in range(300)})
    commands = [["query", f"{LAST_NIGHT} 探头", "--from", nas, "--now", ON_THE_16TH]] * 4 + [
        ["index", "--rebuild", "--from", nas]
    ]
    commands += [["store", "add", write(tmp_path / name, {"a.md": "text"})] for name in "abc"]
    running = [
        subprocess.Popen([*QT, *c, "--json"], stdout=subprocess.PIPE, cwd=ROOT, env=os.environ) for c in commands
    ]
    replies = [json.loads(process.communicate(timeout=120)[0]) for process in running]
    assert [process.returncode for process in running] == [0] * len(commands)
    assert all(reply["items"] == replies[0]["items"] for reply in replies[:4])
    assert sorted(store["name"] for store in qt.json("store", "list")["stores"]) == ["a", "b", "c"]
    assert [call["outcome"]["status"] for call in qt.json("audit", "list")["calls"]] == ["found"] * len(commands)
