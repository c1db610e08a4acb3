"""Finding agents' stores, and opting in to them."""

import os
import shutil

import pytest

from qingtian_adapters import discover_agents
from qingtian_adapters.agents import discovery, hosts
from tests.agents.conftest import files_opened
from tests.agents.homes import SECRET, codex_store, everything, furnish
from tests.http.servers import api, client_of, new_token
from tests.samples import snapshot, write

NAMES = ["claude", "codex", "gemini", "openclaw", "qoder-mei", "qoder-work", "qwen"]


def found(**options):
    return {each.store.name: each for each in discover_agents(**options).stores}


def test_ac6_discovery_opens_no_file_and_writes_nothing(user):
    before = snapshot(furnish(user))
    with files_opened() as opened:
        stores = found(chats=True)
    assert set(opened).isdisjoint(path.rpartition("/")[2] for path in everything())
    assert snapshot(user) == before
    codex = stores["codex"].store
    assert (codex.files, codex.entries, stores["codex"].state) == (265, None, "discovered")
    assert codex.roles == {"summary": 1, "registry": 1, "episode": 256, "skill": 2, "extension": 4, "working": 1}


def test_ac4_every_hosts_projects_are_found_from_any_folder(user, monkeypatch):
    everywhere = found() if furnish(user) else None
    monkeypatch.chdir(user / ".qwen")
    assert found() == everywhere
    assert sorted(everywhere) == NAMES
    assert {name: len(each.projects) for name, each in everywhere.items() if each.projects} == {
        "claude": 3, "codex": 1, "gemini": 2, "qoder-mei": 1, "qoder-work": 1, "qwen": 2,
    }  # fmt: skip


def test_adding_and_asking_opens_no_credential_setting_or_database(user, qt):
    furnish(user)
    with files_opened() as opened:
        qt("store", "add", "--agents", "--chats")
        assert qt.json("query", "canary credential")["status"] == "no_match"
    private = {path.rpartition("/")[2] for path, text in everything().items() if text == SECRET} - {"config.toml"}
    assert private.isdisjoint(opened)


def test_nothing_is_seen_until_it_is_added_and_never_by_an_earlier_token(user, qt, nas):
    furnish(user)
    qt("store", "add", nas)
    token = new_token("before")
    assert "codex" in qt("store", "list", "--agents").stdout
    assert qt.json("query", "potterytabs")["status"] == "no_match"
    assert qt.json("store", "add", "--agents")["added"] == NAMES
    assert qt.json("query", "potterytabs")["status"] == "found"
    assert qt.json("query", "chatword")["status"] == "no_match"
    with api() as url, client_of(url, token) as client:
        assert client.post("/v1/query", json={"query": "potterytabs"}).json()["status"] == "no_match"
    assert len(qt.json("store", "add", "--agents", "--chats")["added"]) == len(NAMES) + 2
    assert len(qt.json("store", "list")["stores"]) == len(NAMES) + 3
    assert qt.json("query", "chatword")["status"] == "found"


@pytest.mark.parametrize(
    ("variable", "path", "name"),
    [
        ("CODEX_HOME", "memories_v2/memory_summary.md", "codex-v2"),
        ("CLAUDE_CONFIG_DIR", "projects/-a/memory/a.md", "claude"),
        ("QWEN_HOME", "memories/a.md", "qwen"),
        ("QWEN_RUNTIME_DIR", "projects/-a/memory/a.md", "qwen"),
        ("QWEN_CODE_MEMORY_BASE_DIR", "memories/a.md", "qwen"),
        ("GEMINI_CLI_HOME", ".gemini/GEMINI.md", "gemini"),
        ("QODER_CONFIG_DIR", "memory/a.md", "qoder"),
        ("OPENCLAW_WORKSPACE_DIR", "MEMORY.md", "openclaw"),
        ("OPENCLAW_STATE_DIR", "workspace-coder/MEMORY.md", "openclaw-coder"),
    ],
)
def test_a_hosts_own_variable_moves_its_store(tmp_path, monkeypatch, variable, path, name):
    monkeypatch.setenv(variable, str(write(tmp_path, {path: "words"})))
    assert {name: each.store.files for name, each in found().items()} == {name: 1}


def test_no_link_is_followed(user, tmp_path, qt):
    outside = write(tmp_path, {"memory/a.md": "outside", "MEMORY.md": "outside"})
    write(user, {".claude/projects/-a/memory/a.md": "inside", ".codex/x": "", ".qoder/x": ""})
    for link in (".claude/projects/-b", ".codex/memories", ".qoder/memories"):
        (user / link).symlink_to(outside)
    coverage = {each.host: each.coverage for each in discover_agents().hosts}
    assert coverage == dict.fromkeys(coverage, "unavailable") | {"claude": "partial"}
    assert qt.json("store", "add", "--agents")["added"] == ["claude"]
    assert qt.json("query", "outside")["items"] == []


def test_discovery_is_bounded(user, monkeypatch):
    furnish(user)
    monkeypatch.setattr(discovery, "FILES_COUNTED", 100)
    assert (found()["codex"].store.coverage, found()["codex"].store.files <= 100) == ("partial", True)


def test_with_no_agent_nothing_is_added(qt, home):
    assert (qt("store", "add", "--agents").exit_code, (home / "config.toml").exists()) == (4, False)
    assert qt("store", "add", "--chats").exit_code == qt("store", "add", "--agents", "x").exit_code == 2


def test_a_store_that_its_host_has_pruned_is_no_gap(user, added, memory):
    assert memory.query("potterytabs").status == "found"
    shutil.rmtree(user / ".codex/memories")
    shutil.rmtree(user / ".claude/projects/-srv-pottery-kiln")
    assert memory.query("potterytabs").status == memory.query("claudebaud").status == "no_match"
    shutil.rmtree(user / ".codex")
    assert memory.query("potterytabs").error.code == "store_missing"


def test_a_copy_is_read_by_its_layout(tmp_path, qt):
    copy = write(tmp_path / "copy", codex_store())
    assert qt.json("query", "rawdraft", "--from", copy)["status"] == "no_match"
    assert qt.json("query", "hometabs", "--from", copy)["items"][0]["project"] == "~/dotfiles"
    moved = write(tmp_path / "moved", {"a.md": "movedword"})
    assert "claude-folder" in qt("store", "add", moved, "--layout", "nonesuch").stderr
    assert qt("store", "add", moved, "--layout", "claude-folder").exit_code == 0
    assert qt.json("sources")["sources"][0]["binding"]["kind"] == "unknown"


def test_a_seventh_host_is_one_module(user, tmp_path, monkeypatch, qt, request):
    module = """
from qingtian_adapters.agents.host import Host, HostLayout, Place
from qingtian_core.agents.layouts import memory_folder

NOTES = HostLayout("seventh", "seventh", memory_folder(""))
HOST = Host("seventh", (NOTES,), lambda around: [Place("seventh", NOTES, around.home / ".seventh")])
"""
    monkeypatch.setattr(hosts, "__path__", [*hosts.__path__, os.fspath(write(tmp_path, {"seventh.py": module}))])
    for cached in (hosts.hosts, hosts.layouts):
        cached.cache_clear()
        request.addfinalizer(cached.cache_clear)
    write(user, {".seventh/MEMORY.md": "seventhword"})
    assert qt.json("store", "add", "--agents")["added"] == ["seventh"]
    assert qt.json("query", "seventhword")["sources"][0]["role"] == "registry"
