"""What an agent's memory applies to, through the command and the library. AC-n are the acceptance scenarios."""

import errno
import json
import re
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qingtian_adapters import open_memory, to_json
from qingtian_adapters.agents.hosts import layouts
from qingtian_adapters.readers.beneath import Beneath
from qingtian_core.agents.projects import scoping_written
from tests.agents.homes import KILN, OTHER_KILN, REGISTRY, first_line, group, recap
from tests.fakes import World
from tests.http.servers import new_token
from tests.samples import LAST_NIGHT, ON_THE_15TH, quoted, write


def source(inventory, path, store="codex"):
    return next(each for each in inventory["sources"] if (each["store"], each["path"]) == (store, path))


def scope_of(memory, word):
    item = memory.query(word).items[0]
    assert word in item.text
    return item.scope, item.project


def codex(files, **settings):
    return World.of(files, layouts={"nas": layouts()["codex"]}, **settings)


def test_ac1_ac2_one_global_file_holds_entries_of_every_scope(added, qt, memory, user):
    inventory = qt.json("sources")
    assert inventory | {"receipt": ""} == json.loads(to_json(memory.sources())) | {"receipt": ""}
    registry = source(inventory, "MEMORY.md")
    assert (registry["binding"]["kind"], registry["scope"], registry["format"]) == (
        "global",
        "mixed",
        "codex-registry/1",
    )
    assert [(e["scope"], e["project"]) for e in registry["entries"] if e["heading"] == "User preferences"] == [
        ("project", KILN),
        ("project", OTHER_KILN),
        ("mixed", None),
        ("unknown", None),
        ("project", f"{user}/dotfiles"),
        ("project", r"C:\work\glaze"),
    ]
    assert [entry["scope"] for entry in registry["entries"][:4]] == ["personal", "cross-project", "project", "task"]
    assert registry["entries"][2]["evidence"]["declared"].startswith(f"applies_to: cwd={KILN}")
    for entry in registry["entries"]:
        first, last = entry["lines"]
        assert memory.show(entry["id"]).text == "\n".join(REGISTRY.split("\n")[first - 1 : last])


def test_ac3_files_are_not_shown_as_memories(added, qt):
    listed = qt("sources", "--store", "codex").stdout
    assert re.findall(r"codex/(\S+)", listed)[1:3] == ["memory_summary.md", "MEMORY.md"]
    assert ("rollout_summaries" not in listed, "History: 256 files" in listed) == (True, True)
    assert qt("sources", "--store", "codex", "--all").stdout.count("rollout_summaries") == 256
    answer = qt.json("query", "thermocouple", "--store", "codex")
    roles = {each["id"]: each["role"] for each in answer["sources"]}
    is_history = [roles[item["source"]] == "episode" for item in answer["items"]]
    assert (is_history, is_history.count(False)) == (sorted(is_history), 7)


def test_ac4_ac8_a_scope_comes_from_what_is_declared(added, memory):
    expected = {
        "ceramicist": ("personal", None),
        "Bisect": ("cross-project", None),
        "offset": ("project", KILN),
        "sourdough": ("unknown", None),
        "timetable": ("project", OTHER_KILN),
        "potterykeys": ("task", KILN),
        "importedbaud": ("project", KILN),
        "Ramp": ("unknown", None),
        "claudebaud": ("project", KILN),
        "unboundrota": ("project", "unbound:claude/-srv-school-kiln"),
        "twinword": ("mixed", None),
        "qwenhabit": ("unknown", None),
        "qwenmain": ("project", KILN),
        "qwenworktree": ("project", f"{KILN}-fix"),
        "geminifact": ("personal", None),
        "geminipottery": ("project", KILN),
        "geminischool": ("project", OTHER_KILN),
        "meiself": ("personal", None),
        "meistack": ("unknown", None),
        "meikiln": ("project", "unbound:qoder/mei/srv-pottery-kiln"),
        "workkiln": ("project", "unbound:qoder/work/srv-pottery-kiln"),
        "clawprofile": ("personal", None),
        "clawcurated": ("unknown", None),
    }
    assert {word: scope_of(memory, word) for word in expected} == expected


def test_a_key_is_bound_as_soon_as_a_chat_ties_it_to_a_folder(added, memory, user):
    for _ in range(3):
        assert scope_of(memory, "unboundrota")[1].startswith("unbound")
    write(user, {".claude/projects/-srv-school-kiln/moved.jsonl": first_line("/elsewhere")})
    assert scope_of(memory, "unboundrota")[1].startswith("unbound")
    write(user, {".claude/projects/-srv-school-kiln/new.jsonl": first_line(OTHER_KILN)})
    assert scope_of(memory, "unboundrota") == ("project", OTHER_KILN)


def test_ac7_found_read_parsed_and_used_are_different_things(added, qt, user, monkeypatch):
    write(user / ".codex/memories", {"new_kind.md": "# User Profile\n\nnewkindword", "skills/locked.md": "x"})
    opening = Beneath.open

    def refusing(beneath, path):
        if path.endswith("locked.md"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return opening(beneath, path)

    monkeypatch.setattr(Beneath, "open", refusing)
    inventory = qt.json("sources")
    odd = source(inventory, "new_kind.md")
    assert (odd["state"], odd["format"], odd["role"], odd["scope"]) == ("read", "unknown", "unknown", "unknown")
    assert source(inventory, "MEMORY.md")["state"] == "parsed"
    assert [(gap["path"], gap["code"]) for gap in inventory["gaps"]] == [("skills/locked.md", "denied")]
    assert [store["name"] for store in inventory["stores"] if store["coverage"] == "partial"] == ["codex"]
    assert {(store["used_by_host"], store["shared"]) for store in inventory["stores"]} == {("unknown", "unknown")}
    assert [qt.json("query", word)["status"] for word in ("newkindword", "nowhereword")] == ["partial", "failed"]
    assert not re.search("in effect|active|生效|已使用", qt("sources").stdout)


def test_ac9_personal_and_project_entries_are_reached_apart(added, qt):
    personal = qt.json("query", "preferences", "--scope", "personal")
    assert [item["text"] for item in personal["items"]] == ["## User preferences\n\n- Replies in Chinese, terse."]
    assert {item["scope"] for item in personal["related"]["items"]} == {"mixed", "unknown"}
    assert qt.json("query", "potterytabs", "--scope", "personal")["status"] == "no_match"
    item = qt.json("query", "potterytabs", "--scope", "project")["items"][0]
    assert qt("show", item["id"]).stdout == item["text"] + "\n"


def test_a_projects_token_sees_its_entries_in_every_host_and_no_others(added, memory):
    hidden = memory.query("schooltabs").items[0].id
    new_token("pottery", "--project", KILN)
    with open_memory(credential="pottery", now=ON_THE_15TH) as limited:
        for word in ("potterytabs", "claudebaud", "qwenmain", "geminipottery", "importedbaud"):
            assert limited.query(word).status == "found"
        for word in ("schooltabs", "bothtabs", "ceramicist", "geminischool", "qwenworktree", "twinword", "meikiln"):
            answer = limited.query(word)
            assert (answer.status, answer.related, limited.verify([word]).status) == ("no_match", None, "no_match")
        whole = limited.query("potterytabs").sources[0].id
        assert limited.show(whole).text.strip() == group("kiln firmware", KILN, "pottery").strip()
        assert (limited.show(whole, lines="1-4").text.strip(), limited.show(hidden).status) == ("", "no_match")
        assert "school" not in to_json(limited.sources())


def test_working_material_is_quoted_only_by_its_id(added, memory):
    for word in ("rawdraft", "clawdream", "geminidraft"):
        assert (memory.query(word).status, memory.query(word).related) == ("no_match", None)
        assert memory.verify([word]).status == "no_match"
    assert "clawdream" not in to_json(memory.query("2026-09-10", store=["openclaw"]))
    raw = next(each for each in memory.sources().sources if each.path == "raw_memories.md")
    assert "rawdraft" in memory.show(raw.id).text


def test_a_recap_is_dated_by_its_last_activity_in_the_zone():
    world = codex({"rollout_summaries/2026-09-01T10-00-00-abcd.md": recap(datetime(2026, 9, 13, 16, 30, tzinfo=UTC))})
    assert [world.ask(day).status for day in ("2026-09-01", "2026-09-13", "2026-09-14")] == ["no_match"] * 2 + ["found"]
    world.reader.unreadable = set(world.reader.files)
    assert world.ask("2026-09-14").status == "failed"
    world.restart()
    world.indexes.clear()
    assert world.ask("2026-09-14").status == "failed"


def test_records_decide_a_day_and_the_summary_says_what_agents_hold(added, qt, nas, memory):
    qt("store", "add", nas)
    answer, alone = memory.query("last night"), memory.query("last night", store=["nas"])
    assert (answer.status, answer.days, answer.fallback) == ("no_match", alone.days, alone.fallback)
    assert answer.summary.startswith("No record in nas is dated 2026-09-14.")
    assert "agents hold something for the days asked in codex" in answer.summary
    assert ("board0x" in quoted(answer.related), "codex" in memory.query(LAST_NIGHT).summary) == (True, True)
    assert memory.query("last night", store=["codex"]).status == "found"
    assert memory.query("上次").date_range.start == date(2026, 9, 15)
    assert memory.compare("2026-09-12", "2026-09-14").status == "no_match"
    nas.rename(nas.with_name("gone"))
    assert memory.query("last night").status == "failed"


def test_an_agents_store_that_fails_does_not_fail_a_day(added, qt, nas, memory, user):
    qt("store", "add", nas)
    (user / ".codex").rename(user / "gone")
    answer = memory.query("last night")
    assert (answer.status, answer.gaps, answer.skipped[0].code) == ("no_match", (), "store_missing")
    assert "codex could not all be read" in answer.summary


@pytest.mark.parametrize(
    ("written", "scope", "project"),
    [
        ("/srv/kiln/", "project", "/srv/kiln"),
        ("`/srv/kiln and glaze`", "unknown", None),
        ("`/srv/kiln`", "project", "/srv/kiln"),
        ("~/kiln", "project", "/home/mei/kiln"),
        ("${HOME}/kiln", "project", "/home/mei/kiln"),
        ("/Users/mei/My Projects/窑 炉", "project", "/Users/mei/My Projects/窑 炉"),
        (r"\\?\c:\Program Files (x86)\kiln", "project", r"C:\Program Files (x86)\kiln"),
        (r"\\?\UNC\nas\work", "project", r"\\nas\work"),
        ("/a and /b", "mixed", None),
        ("`/a` plus `$HOME/b`", "mixed", None),
        (r"C:\a,D:\b", "mixed", None),
        ("/srv/kiln-*", "mixed", None),
        ("/srv/kiln and related checkouts", "unknown", None),
        ("/srv/kiln (and its worktrees)", "unknown", None),
        ("/srv/kiln 及相关仓库", "unknown", None),
        ("the checkout at /srv/kiln", "unknown", None),
        ("kiln", "unknown", None),
        ("", "unknown", None),
    ],
)
def test_one_path_is_a_project_several_are_mixed_and_prose_is_unknown(written, scope, project):
    scoping = scoping_written(written, "/home/mei")
    assert (scoping.scope, scoping.project) == (scope, project)


def test_fenced_code_and_other_titles_declare_nothing():
    text = "# Notes on kiln\n\n## User preferences\n\nalpha\n\n```\n## User Profile\napplies_to: cwd=/a\n```\n"
    (listed,) = codex({"MEMORY.md": text}).service().sources({}).sources
    assert ({entry.scope for entry in listed.entries}, listed.format, len(listed.entries)) == (
        {"unknown"},
        "unknown",
        2,
    )


@given(st.lists(st.text("/ab $~`\\:*and;=", max_size=12) | st.sampled_from(["/a", "/b"]), min_size=1, max_size=4))
def test_a_group_is_never_personal_and_a_token_sees_no_other_group(folders):
    files = {"MEMORY.md": "".join(group("g", cwd, f"w{at}x") for at, cwd in enumerate(folders))}
    entries = codex(files).service().sources({}).sources[0].entries
    assert not {entry.scope for entry in entries} & {"personal", "cross-project"}
    limited = codex(files, only_project="/a").service()
    shown = "".join(limited.show({"id": each.id}).text for each in limited.sources({}).sources)
    owners = [entry.project for entry in entries if entry.heading == "User preferences"]
    assert [f"w{at}x" in shown for at in range(len(folders))] == [owner == "/a" for owner in owners]


def test_a_chat_that_would_bind_a_project_and_cannot_be_read_is_a_gap(added, memory, monkeypatch):
    new_token("pottery", "--project", KILN)
    opening, binding = Beneath.open, "-srv-pottery-kiln/1.jsonl"
    locked = [binding, "-srv-pottery-kiln--claude-worktrees-fix/2.jsonl"]

    def refusing(beneath, path):
        if path in locked:
            raise PermissionError(errno.EACCES, "Permission denied")
        return opening(beneath, path)

    monkeypatch.setattr(Beneath, "open", refusing)
    with open_memory(credential="pottery", now=ON_THE_15TH) as limited:
        for _ in range(3):
            answer = limited.query("claudebaud")
            assert answer.status == "failed"
            assert {gap.code for gap in answer.gaps} == {"read_error"}
            assert ".jsonl" not in to_json(answer)
        gaps = memory.query("claudebaud").gaps
        assert [(gap.path, gap.code) for gap in gaps] == [(binding, "denied")]
        locked.remove(binding)  # The other is of a project with no memory, so it hides nothing.
        assert (limited.query("claudebaud").status, limited.query("schooltabs").status) == ("found", "no_match")
