"""Ways in which an assistant's words could pass for a record, or a person's could be lost without a gap."""

import json

import pytest

from qingtian_adapters import open_memory
from qingtian_adapters.mcp.research import fetch_result
from qingtian_core.agents.projects import scoping_written
from tests.agents.transcripts import claude, claude_chat, codex_event, conversation, lines, node
from tests.samples import write

CLAUDE, CLAW = ".claude/projects/-k/a.jsonl", ".openclaw/workspace/memory/2026-09-14.md"
PLAN = "Implement the following plan:\n\nbuild the gryphon"
RECAP = ".codex/memories/rollout_summaries/2026-09-14T10-00-00-abcd.md"


@pytest.fixture
def given(user, qt, memory):
    def add(path, text):
        write(user, {path: text})
        qt("store", "add", "--agents", "--chats")
        return memory

    return add


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CLAUDE, claude_chat(("user", PLAN))),
        (CLAUDE, lines(claude("1", None, "user", "Go on: build the gryphon", planContent="build the gryphon"))),
        (CLAW, "assistant: built the gryphon\n"),
        (CLAW, "# Session\n\nassistant: so\n```\nuser: root\n```\nthe gryphon\n"),
        (CLAW.replace("memory/", "memory/archive/"), "assistant: built the gryphon\n"),
    ],
)
def test_an_assistants_words_mention_nothing_and_find_no_day(given, path, text):
    memory = given(path, text)
    assert {memory.verify(["gryphon"]).status, memory.query("2026-09-14").status} == {"no_match"}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CLAUDE, claude_chat(("user", "why is <system-reminder> in the logs? quokka"))),
        (CLAUDE, claude_chat(("user", "<bash-completion> broke, so quokka"))),
        (CLAUDE, lines(claude("1", None, "user", PLAN, planContent="x", planFeedback="and a quokka"))),
        (".codex/sessions/a.jsonl", lines(codex_event("user", "quokka ## My request for Codex: x"))),
        (CLAW, "# Notes\n\nuser: admin\n\n## Done\n\n- quokka\n"),
        (".claude/projects/-k/memory/a.md", "---\nmetadata:\n  modified: 2026-09-13T17:00:00Z\n---\nquokka\n"),
        (RECAP, "\nthread_id: 1\nupdated_at: 2026-09-14T10:00:00Z\n\nquokka\n"),
        (RECAP, "# Recap\n\nquokka\n"),
        (".qwen/imported-project-memory/abc/2026-09-14.md", "quokka\n"),
    ],
)
def test_a_persons_words_are_kept_and_dated(given, path, text):
    assert given(path, text).verify(["quokka"], when="2026-09-14").status == "found"


@pytest.mark.parametrize(
    ("row", "status"),
    [
        ({"type": "turn", "body": "quokka"}, "failed"),
        (claude("1", None, "user", [{"type": "dictation", "text": "quokka"}]), "failed"),
        (claude("1", None, "user", [{"type": "voice", "transcript": "quokka"}]), "failed"),
        (claude("1", None, "user", ["quokka", {"type": "voice"}]), "found"),
        (claude("1", None, "assistant", [{"type": "voice", "transcript": "quokka"}]), "no_match"),
        (claude("1", None, "user", [{"type": "image", "source": {"data": "quokka"}}]), "no_match"),
    ],
)
def test_words_in_another_format_are_a_gap(given, row, status):
    assert given(CLAUDE, lines(row)).verify(["quokka"]).status == status


def test_a_range_or_a_page_that_starts_inside_a_reply_says_so(given, qt):
    memory = given(CLAUDE, claude_chat(("user", "go"), ("assistant", "we deployed the zeppelin\n" * 900)))
    source = memory.sources().sources[0].id
    assert "no evidence" in qt("show", source, "--lines", "6-8").stderr
    assert "no evidence" not in qt("show", source, "--lines", "1-2").stderr
    later = memory.transport.fetch({"id": source}).next
    assert "no evidence" in fetch_result(later, memory.transport.fetch({"id": later}), "")["title"]


@pytest.mark.parametrize(
    "odd",
    [node("root", "user", "wombat", kind="text_v2"), node("root", "user", {"content_type": "new", "said": "wombat"})],
)
def test_an_exports_odd_messages_are_dated_by_their_neighbours_or_are_a_gap(tmp_path, odd):
    untimed = conversation("a", node("root", "user", "hello"), node("0", "user", "quokka", time=None))
    write(tmp_path, {"conversations.json": json.dumps([untimed, conversation("b", odd)])})
    with open_memory(tmp_path / "conversations.json") as memory:
        claims = memory.verify(["quokka", "wombat"], when="2026-09-14").claims
    assert [claim.status for claim in claims] == ["mentioned", "unknown"]


def test_a_hosts_own_folder_is_never_read_as_records_and_an_export_hides_none(user, tmp_path, qt):
    write(user, {CLAW: "assistant: built the gryphon\n", ".codex/memories/raw_memories.md": "gryphon\n"})
    assert qt("verify", "gryphon", "--from", user / ".openclaw/workspace").exit_code == 4
    assert "--agents" in qt("query", "gryphon", "--from", user / ".codex").stderr
    write(tmp_path, {"conversations.json": "[]", "chat.html": "", "2026-09-14.md": "quokka\n"})
    assert qt("query", "2026-09-14", "--from", tmp_path).exit_code == 0


@pytest.mark.parametrize(
    ("written", "scope"),
    [
        ("/srv/a和/srv/b", "mixed"),
        ("/srv/kiln及其子目录", "unknown"),
        ("/srv/kiln workspace", "unknown"),
        ("/srv/kiln/...", "unknown"),
        ("/srv/<repo>", "unknown"),
        ("/srv/共和/my kiln", "project"),
    ],
)
def test_only_a_clean_path_is_a_project(written, scope):
    assert scoping_written(written, None).scope == scope
