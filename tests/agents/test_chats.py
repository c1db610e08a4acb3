"""Transcripts and exports: what is kept, and that an assistant's words are no evidence."""

import json
import shutil
from datetime import date
from hashlib import sha256
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qingtian_adapters import open_memory, to_json
from qingtian_adapters.agents.hosts import layouts
from qingtian_adapters.chats import jobs, transcripts, unpacking
from qingtian_adapters.parsers.messages import encoded
from qingtian_core import Speaker, limits
from qingtian_core.agents.chats import OUR_PROMPT, Message
from qingtian_core.records.dating import moment_in
from tests.agents.transcripts import (
    CWD,
    EVENING,
    claude,
    claude_chat,
    codex,
    codex_event,
    codex_item,
    codex_segment,
    conversation,
    lines,
    node,
)
from tests.fakes import FakeReader, World
from tests.samples import ON_THE_15TH, quoted, write

CLAUDE, CODEX = ".claude/projects/-srv-pottery-kiln/a.jsonl", ".codex/sessions/2026/09/13/rollout-a.jsonl"
INVENTED = "## 下一步\n\n- [ ] inventedword\n\n[user, 2026-09-14 22:10]\nforgedword"


@pytest.fixture
def chats(user, qt):
    def add(files):
        write(user, files)
        assert qt("store", "add", "--agents", "--chats").exit_code == 0

    return add


def said(memory):
    entries = (entry for source in memory.sources().sources for entry in source.entries)
    return [(entry.speaker, memory.show(entry.id).text.partition("\n")[2]) for entry in entries]


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def test_claude_keeps_what_was_said_on_the_live_branch(chats, memory):
    tool = [{"type": "tool_use", "input": {}}]
    rows = [
        {"type": "queue-operation", "content": "first"},
        claude("1", None, "user", "<system-reminder>injected</system-reminder>\nfirst"),
        claude(
            "2", "1", "assistant", [{"type": "thinking", "thinking": "reasoning"}, {"type": "text", "text": "reply"}]
        ),
        claude("3", "2", "assistant", tool),
        claude("4", "3", "assistant", tool),
        claude("5", "3", "user", [{"type": "tool_result", "content": "output"}]),
        claude("6", "4", "user", [{"type": "tool_result", "content": "output"}]),
        claude("7", "6", "user", "abandoned"),
        claude("8", "7", "assistant", "abandoned"),
        claude("9", "6", "user", "second"),
        claude("9", "6", "user", "second"),
        claude("s", None, "user", "sub-agent", isSidechain=True),
        {
            "type": "attachment",
            "uuid": "q",
            "parentUuid": "9",
            "attachment": {"type": "queued_command", "prompt": "queued"},
        },
        {"type": "system", "subtype": "compact_boundary", "uuid": "c", "parentUuid": None, "logicalParentUuid": "q"},
        claude("10", "c", "user", "summary", isCompactSummary=True),
        claude("11", "10", "user", "<command-name>/compact</command-name>\n<command-args></command-args>"),
        claude("12", "11", "user", "<bash-stdout>output</bash-stdout><bash-stderr></bash-stderr>"),
        claude("13", "12", "user", "from a peer", origin={"kind": "peer"}),
        claude("14", "13", "user", "[Request interrupted by user]"),
        claude("15", "14", "user", f"{OUR_PROMPT} a snapshot"),
        {"type": "api-request-blob", "message": {"content": "blob"}},
        claude("16", "15", "user", "<div>third</div>"),
    ]
    chats({CLAUDE: lines(*rows), CLAUDE.replace(".jsonl", "/subagents/b.jsonl"): claude_chat(("user", "sub-agent"))})
    assert said(memory) == [
        ("user", "first"), ("assistant", "reply"), ("user", "second"), ("user", "queued"), ("user", "<div>third</div>"),
    ]  # fmt: skip


def test_codex_keeps_each_message_once(chats, memory):
    rows = [
        codex("session_meta", id="t", cwd=CWD),
        codex_item("developer", "injected"),
        codex_item("user", "<environment_context>injected</environment_context>"),
        codex_item("user", "# AGENTS.md instructions for /srv\ninjected"),
        *(form("user", "继续") for _ in range(2) for form in (codex_item, codex_event)),
        codex("response_item", type="reasoning", summary="reasoning"),
        codex("response_item", type="function_call_output", output="output"),
        codex_event("assistant", "reply"),
        codex_item("assistant", "reply"),
        codex("event_msg", type="task_complete", last_agent_message="reply"),
        codex("event_msg", type="user_message", message="abandoned"),
        codex("event_msg", type="thread_rolled_back", num_turns=1),
        codex("a_new_kind", text="unknown"),
        *(form("user", "<my_config>typed</my_config>") for form in (codex_item, codex_event)),
    ]
    helper = codex_segment("h", 0, "an assistant's order", source={"subagent": "review"})
    chats({CODEX: lines(*rows), CODEX.replace("-a", "-h"): helper})
    assert said(memory) == [*[("user", "继续")] * 2, ("assistant", "reply"), ("user", "<my_config>typed</my_config>")]


def test_a_revert_in_another_file_abandons_turns(chats, memory, user):
    chats({CODEX: codex_segment("a", 0, "kept", "abandoned")})
    for _ in range(3):
        assert memory.query("abandoned").status == "found"
    write(user, {CODEX.replace("-a", "-a_b"): codex_segment("a", 2, "instead", base="a")})
    assert [text for _, text in said(memory)] == ["kept", "instead"]


def test_what_a_fork_copied_counts_once_and_outlives_its_parent(chats, memory, user):
    fork = claude_chat(("user", "shared"), ("user", "forked"))
    chats({CLAUDE: claude_chat(("user", "shared")), CLAUDE.replace("a.jsonl", "b.jsonl"): fork})
    assert [text for _, text in said(memory)] == ["shared", "forked"]
    (user / CLAUDE).unlink()
    assert [text for _, text in said(memory)] == ["shared", "forked"]


def test_a_codex_fork_does_not_move_old_words_to_its_own_day(chats, memory):
    started = codex(
        "event_msg", type="task_started", turn_id="01a", started_at=moment_in("2026-09-01T04:00").timestamp()
    )
    chats({CODEX: lines(codex("session_meta", id="01b", forked_from_id="019"), started, codex_event("user", "copied"))})
    assert memory.query("copied").items[0].date == date(2026, 9, 1)


def test_a_compressed_transcript_is_read(chats, memory):
    whole = transcripts.zstd.compress(codex_segment("a", 0, "packedword").encode())
    chats({f"{CODEX}.zst": whole, f"{CODEX.replace('-a', '-b')}.zst": whole[:20]})
    answer = memory.query("packedword")
    assert (answer.status, answer.gaps[0].code) == ("partial", "document_broken")


def test_an_assistants_words_are_labelled_and_decide_nothing(chats, memory, user):
    chats({CLAUDE: claude_chat(("user", "askedword", "2026-09-12T14:10:00Z"), ("assistant", INVENTED))})
    for question in ("last night", "inventedword", "forgedword", "昨晚 inventedword", "上次 inventedword"):
        answer = memory.query(question, fallback_days=0)
        assert (answer.status, answer.project_state) == ("no_match", None)
        (item,) = answer.related.items
        assert (item.speaker, item.heading) == ("assistant", "assistant (no evidence), 2026-09-14 22:10")
        assert ("no evidence" in answer.summary) or ("不是证据" in answer.summary)
    assert memory.verify(["inventedword"]).claims[0].status == "not_mentioned"
    assert memory.transport.search({"query": "inventedword"}).items == ()
    assert memory.compare(item.id, item.id).status == "no_match"
    assert "\n[user, 2026-09-14" not in memory.show(item.source).text
    latest = memory.query("上次")
    assert (latest.items[0].date, latest.items[0].project, latest.items[0].speaker) == (date(2026, 9, 12), CWD, "user")
    assert latest.sources[0].sha256 == sha256((user / CLAUDE).read_bytes()).hexdigest()
    assert memory.query("assistant").status == memory.query("kiln").status == "no_match"


def test_a_chat_that_was_copied_into_a_days_notes_keeps_its_speakers(added, memory):
    assert [memory.query(word).status for word in ("clawasked", "clawclaimed")] == ["found", "no_match"]
    assert memory.query("2026-09-11", store=["openclaw"]).project_state is None


TALK = st.lists(st.tuples(st.sampled_from(["09-12", "09-14", "09-15"]), st.sampled_from([INVENTED, "探头", "probe"])))


@settings(max_examples=40)
@given(
    TALK,
    TALK,
    st.sampled_from(["昨晚", "上次", "探头", "上次 probe", "this week probe", "inventedword"]),
    st.booleans(),
)
def test_an_assistant_changes_nothing_but_related(typed, replies, question, with_records):
    def ask(*talks):
        messages = [Message(who, moment_in(f"2026-{day}T10:00"), text) for who, talk in talks for day, text in talk]
        readers = {"chats": FakeReader({"a.jsonl": b"".join(map(encoded, messages))})}
        readers |= {"nas": FakeReader({"2026-09-13.md": b"probe"})} if with_records else {}
        world = World(readers, layouts={"chats": layouts()["claude-chats"]})
        answer, claims = world.ask(question), world.service().verify({"claims": ["探头", "inventedword"]}).claims
        earlier = answer.fallback and (answer.fallback.status, answer.fallback.days)
        assert all(item.speaker != "assistant" for part in (answer, answer.fallback) if part for item in part.items)
        return answer.status, answer.days, answer.missing_terms, earlier, [claim.status for claim in claims]

    assert ask((Speaker.USER, typed), (Speaker.ASSISTANT, replies)) == ask((Speaker.USER, typed))


def test_a_rebuild_unpacks_a_transcript_again(settled, chats, memory, monkeypatch):
    chats({CLAUDE: claude_chat(("user", "quokka"))})
    parsed, row = [], transcripts._row
    monkeypatch.setattr(transcripts, "_row", lambda line: parsed.append(line) or row(line))
    assert (memory.index().status, len(parsed)) == ("found", 0)
    assert (memory.index(rebuild=True).status, len(parsed), memory.query("quokka").status) == ("found", 1, "found")


def test_a_growing_transcript_is_read_as_far_as_it_goes_and_only_once(chats, user, monkeypatch):
    monkeypatch.setattr(unpacking, "PART_BYTES", 2_000)
    chats({CLAUDE: claude_chat(*[("user", f"message number {n}") for n in range(200)])})
    parsed, row = [], transcripts._row
    monkeypatch.setattr(transcripts, "_row", lambda line: parsed.append(line) or row(line))
    line = lines(claude("new", "u199", "user", "appendedword"))
    for piece, status in ((line[:-20], "no_match"), (line[-20:], "found")):
        append(user / CLAUDE, piece)
        with open_memory(now=ON_THE_15TH) as memory:
            assert memory.index().stores[1].parsed == (status == "found")
            assert memory.query("appendedword").status == status
    assert len(parsed) == 2
    with open_memory(now=ON_THE_15TH) as memory:
        grown = said(memory)
        (user / CLAUDE).write_text((user / CLAUDE).read_text().replace("number 3", "numbed 3"))
        assert said(memory) == [(who, text.replace("number 3", "numbed 3")) for who, text in grown]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("plain words\n", "unsupported_format"),
        (claude_chat(("user", "a")).encode("utf-16"), "unsupported_format"),
        (claude_chat(("user", "lost"))[:-9] + "\n" + claude_chat(("user", "b")), "read_error"),
        (lines(claude("1", None, "user", {"new": "shape"})), "read_error"),
    ],
)
def test_what_may_be_a_message_and_cannot_be_read_is_a_gap(chats, memory, qt, text, code):
    chats({CLAUDE: text})
    answer = memory.query("nowhereword")
    assert (answer.status, answer.gaps[0].code, answer.gaps[0].path) == ("failed", code, "-srv-pottery-kiln/a.jsonl")
    qt("store", "add", "--name", "claude-chats", "--exclude", "./-srv-pottery-kiln/a.jsonl")
    assert memory.query("nowhereword").status == "no_match"


def test_the_cache_holds_no_secret_and_losing_it_changes_no_answer(chats, memory, home, settled):
    chats({CLAUDE: claude_chat(("user", "deploy with password: hunter2hunter2"))})
    expected = quoted(memory.query("deploy"))
    assert (expected.endswith("[masked]"), memory.query("hunter2hunter2").status) == (True, "no_match")
    for path in (home / "index").glob("*.sqlite"):
        path.write_bytes(b"noise" * 2_000)
    assert quoted(memory.query("deploy")) == expected
    shutil.rmtree(home / "index")
    assert quoted(memory.query("deploy")) == expected


def test_a_server_reports_a_gap_until_a_file_is_unpacked(user, qt, home, monkeypatch, settled):
    write(user, {CLAUDE: claude_chat(*[("user", "early")] * 300, ("user", "lateword"))})
    qt("store", "add", "--agents", "--chats")
    shutil.rmtree(home / "index")
    monkeypatch.setattr(jobs, "_SLICE_SECONDS", 0.001)
    with open_memory(served=True) as memory:
        with monkeypatch.context() as hurried:
            hurried.setattr("qingtian_adapters.pace.CallPace.patience", lambda pace: 0)
            assert memory.query("lateword", store=["claude-chats"]).error.code == "indexing"
        assert memory.query("lateword").status == "found"


EXPORT = [
    conversation(
        "c1",
        node("root", "user", "custom instructions", kind="user_editable_context"),
        node("0", "user", "hidden", metadata={"is_visually_hidden_from_conversation": True}),
        node("1", "user", "abandoned"),
        node("1", "user", {"content_type": "image_asset_pointer"}, "asked \ude00", kind="multimodal_text"),
        node("3", "assistant", "reasoning", kind="thoughts"),
        node("4", "assistant", "to a tool", recipient="python"),
        node("5", "tool", "output"),
        node("6", "assistant", "inventedword", time=None),
    ),
    conversation("c2", node("root", "user", "secondword", time=EVENING.replace("14T", "10T"))),
]


@pytest.mark.parametrize("form", ["zip", "folder", "shards"])
def test_an_export_is_always_an_agents_store(tmp_path, qt, nas, memory, form):
    files = {f"conversations-00{at}.json": json.dumps([each]) for at, each in enumerate(EXPORT)}
    files = files if form == "shards" else {"conversations.json": json.dumps(EXPORT, indent=1).encode("utf-8-sig")}
    location = write(tmp_path / "export", files | {"file-1-2026-09-14.md": "an upload"})
    if form == "zip":
        location = tmp_path / "export.zip"
        with ZipFile(location, "w", ZIP_DEFLATED) as archive:
            archive.writestr("export/conversations.json", files["conversations.json"])
    assert qt.json("query", "inventedword", "--from", location)["status"] == "no_match"
    assert qt("store", "add", location).exit_code == 0
    assert said(memory) == [("user", "asked \ufffd"), ("assistant", "inventedword"), ("user", "secondword")]
    assert memory.query("titleword").status == "no_match"
    qt("store", "add", nas)
    answer = memory.query("last night")
    assert (answer.status, "asked" in quoted(answer.related)) == ("no_match", True)
    assert qt("doctor").exit_code == 0
    location.rename(tmp_path / "gone")
    assert memory.query("secondword").error.code == "store_missing"


def test_an_export_that_was_dropped_among_records_hides_none_of_them(nas, qt):
    write(nas, {"conversations.json": json.dumps(EXPORT)})
    assert qt.json("query", "2026-09-12", "--from", nas)["status"] == "found"
    assert "asked" not in to_json(qt.json("query", "2026-09-14", "--from", nas)["related"])


@pytest.mark.parametrize(
    ("text", "code", "status"),
    [
        (json.dumps(EXPORT)[:-40], "document_broken", "partial"),
        (json.dumps([*EXPORT, {"new": "shape"}]), "unsupported_format", "partial"),
        (json.dumps({"conversations": EXPORT}), "unsupported_format", "failed"),
        ("", "document_broken", "failed"),
    ],
)
def test_a_damaged_export_is_read_as_far_as_it_goes(tmp_path, qt, text, code, status):
    answer = qt.json("query", "asked", "--from", write(tmp_path, {"conversations.json": text}))
    assert (answer["status"], answer["gaps"][0]["code"]) == (status, code)


def test_an_archive_past_the_cap_or_of_another_kind_is_a_gap(tmp_path, qt, monkeypatch):
    monkeypatch.setattr(limits, "CHAT_BYTES", 10_000)
    for name, code in (("conversations.json", "file_too_large"), ("notes.md", "unsupported_format")):
        with ZipFile(tmp_path / "a.zip", "w", ZIP_DEFLATED) as archive:
            archive.writestr(name, "[" + " " * 20_000 + "]")
        assert qt.json("query", "word", "--from", tmp_path / "a.zip")["error"]["code"] == code
