"""Inputs of the kinds that users of similar tools have reported. The server's are in `doors/test_mcp.py`."""

import json
import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import pytest

from qingtian_adapters import open_memory
from qingtian_core import Status
from qingtian_core.ports import Content
from tests.fakes import World
from tests.samples import KILN, LAST_NIGHT, ON_THE_16TH, QT, ROOT, quoted, write


def answer_from(folder, files, question, **options):
    with open_memory(write(folder, files), now="2031-04-10T09:00") as memory:
        return memory.query(question, **options)


def test_a_store_swapped_for_an_empty_one_and_back_needs_no_new_index(qt, nas):
    qt("store", "add", nas)
    away = nas.rename(nas.with_name("away"))
    nas.mkdir()
    assert [qt.json("query", "2026-09-12")["status"] for _ in range(2)] == ["failed"] * 2
    away.replace(nas)
    assert qt.json("index")["stores"][0]["parsed"] == 0
    assert qt.json("query", "2026-09-12")["status"] == "found"


@pytest.mark.parametrize("question", ["2026-09-12", "温度探头"])
def test_an_index_overwritten_with_noise_is_rebuilt_silently(qt, nas, home, question):
    qt("store", "add", nas)
    with open_memory() as running:
        running.query("釉面")
        for index in filter(Path.is_file, home.glob("index/**/*")):
            index.write_bytes(bytes(range(256)) * 99)
        assert running.query(question).status is Status.FOUND
    for index in filter(Path.is_file, home.glob("index/**/*")):
        index.write_bytes(bytes(range(256)))
    result = qt("query", question)
    assert (result.exit_code, result.stderr, qt.json("index")["stores"][0]["parsed"]) == (0, "", 0)


@pytest.mark.parametrize(
    ("record", "question", "missing"),
    [
        ("核对客户地址失败", "客户地址", ()),
        ("重启了kiln-ctl之后", "kiln-ctl", ()),
        ("kiln 校准", "kiln 温度校准", ("温度",)),
        ("kiln 校准", "为什么校准", ()),
    ],
)
def test_a_topic_is_found_inside_chinese_and_despite_words_that_are_absent(tmp_path, record, question, missing):
    answer = answer_from(tmp_path, {"2031-04-01.md": record, "2031-04-02.md": "别的事"}, question)
    assert (answer.status, quoted(answer), answer.missing_terms) == (Status.FOUND, record, missing)


@pytest.mark.parametrize("line_end", ["\n\n", "\n", ""])
def test_an_answer_in_the_last_lines_of_a_long_chinese_file_is_the_first_item(tmp_path, line_end):
    text = "# 记录\n\n" + f"例行检查没有发现异常情况。{line_end}" * 3000 + "最后更换了热电偶。"
    assert "更换了热电偶" in answer_from(tmp_path, {"2031-04-01.md": text}, "热电偶").items[0].text


def test_an_edit_and_a_deletion_show_at_once(tmp_path):
    answer_from(tmp_path, {"2031-04-09-a.md": "old", "2031-04-09-b.md": "deleted"}, "old")
    (tmp_path / "2031-04-09-b.md").unlink()
    assert quoted(answer_from(tmp_path, {"2031-04-09-a.md": "new"}, "昨天")) == "new"
    statuses = [answer_from(tmp_path, {}, word).status for word in ("new", "old", "deleted")]
    assert statuses == [Status.FOUND, Status.NO_MATCH, Status.NO_MATCH]


def test_one_failed_read_leaves_the_others_quoted():
    world = World.of({"2026-09-14-a.md": "read", "2026-09-14-b.md": "unread"})
    world.reader.unreadable = {"2026-09-14-b.md"}
    answer = world.ask("昨天")
    assert (answer.status, quoted(answer), answer.gaps[0].path) == (Status.PARTIAL, "read", "2026-09-14-b.md")


def test_a_time_in_utc_is_dated_in_the_users_zone(qt, tmp_path, settled):
    write(tmp_path, {"a.md": "---\ndate: 2031-04-08T16:30:00Z\n---\ntext"})
    zones = ["Asia/Kuala_Lumpur", "UTC", "Asia/Kuala_Lumpur"]
    days = [qt.json("sources", "--from", tmp_path, "--tz", zone)["sources"][0]["date"] for zone in zones]
    assert days == ["2031-04-09", "2031-04-08", "2031-04-09"]


def test_a_modification_time_is_no_evidence(tmp_path):
    with open_memory(write(tmp_path, {"2030-01-05.md": "copied", "undated.md": "loose"})) as memory:
        now = datetime.now(UTC).timestamp()
        for path in tmp_path.iterdir():
            os.utime(path, (now, now))
        answer = memory.query("today and yesterday")
    assert (answer.status, quoted(answer.related)) == (Status.NO_MATCH, "loose")


@pytest.mark.parametrize("front", ["title: 2031-04-09", "title: 2031-04-09\ntags: [a, b\n  x: : y"])
def test_a_title_in_front_matter_dates_a_file_even_in_invalid_yaml(tmp_path, front):
    answer = answer_from(tmp_path, {"a.md": f"---\n{front}\n---\nthe body"}, "昨天")
    assert (answer.sources[0].date_basis, answer.items[-1].text) == ("title", "the body")


def test_a_byte_order_mark_and_crlf_give_the_clean_files_answer(tmp_path):
    clean = "---\ndate: 2031-04-09\n---\n" + KILN
    saved = "\ufeff" + clean.replace("\n", "\r\n")
    assert (
        answer_from(tmp_path, {"a.md": saved}, "昨天").items
        == answer_from(tmp_path, {"a.md": clean}, "昨天").items
        != ()
    )


@pytest.mark.parametrize("character", ["釉", "👩‍👩‍👧", "🇲🇾", "e\u0301", "👍🏽"])
def test_the_budget_ends_at_a_line_end_or_a_whole_character(character):
    lines, huge = World.of({"2026-09-14.md": f"{character * 9}\n" * 99}), World.of({"2026-09-14.md": character * 999})
    for most in range(100, 106):
        assert set(quoted(lines.ask("昨天", max_chars=most)).split("\n")) == {character * 9}
        assert quoted(huge.ask("昨天", max_chars=most)) == character * (most // len(character))


def test_a_trailing_slash_names_the_same_store(qt, nas):
    for typed in (nas, f"{nas}/", f"{nas}/2026/../"):
        qt("store", "add", typed)
    assert qt.json("query", "2026-09-12")["stores_read"] == ["nas"]


@pytest.mark.parametrize(
    "environment", [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}]
)
def test_a_chinese_question_works_in_any_locale(qt, tmp_path, environment):
    qt("store", "add", write(tmp_path / "记录", {"九月/2026-09-15 窑炉.md": KILN}))
    command = "query", LAST_NIGHT, "--now", ON_THE_16TH

    def run(*more):
        return subprocess.run(
            [*QT, *command, *more], capture_output=True, cwd=ROOT, env=os.environ | environment
        ).stdout

    assert json.loads(run("--json"))["items"] == qt.json(*command)["items"] != []
    assert "更换温度探头" in run().decode()


def test_copies_in_recycle_bins_and_backups_are_never_quoted_and_never_a_gap(tmp_path):
    bins = ["@Recycle", "@Recently-Snapshot/GMT+08_2031-04-09_0000", "logseq/bak/journals"]
    copies = {f"{folder}/2031-04-09.{kind}": "stale" for folder in bins for kind in ("md", "pdf")}
    answer = answer_from(tmp_path, {"2031-01-01.md": "text", **copies}, "昨天")
    assert (answer.status, answer.gaps, answer.skipped, answer.related) == (Status.NO_MATCH, (), (), None)


def test_a_file_that_is_caught_empty_while_it_is_saved_is_read_again_even_with_no_index():
    world = World.of({"2026-09-14.md": b"saved", "2026-09-01.md": b"other"})
    read, caught = world.reader.read, []

    def mid_save(paths, timeout):
        caught.append(paths)
        return [
            (path, Content(b"", 0) if "14" in path and len(caught) == 1 else each)
            for path, each in read(paths, timeout)
        ]

    world.reader.read = mid_save
    assert world.ask("2026-09-14").status == "found"
