"""Who gets in, and what the use cases behind the page read."""

import os
import subprocess
from datetime import date, timedelta

import pytest

from qingtian_adapters import open_memory
from qingtian_core import limits
from qingtian_core.explore.service import Exploring
from tests.agents.conftest import files_opened
from tests.explorer.driver import link_for
from tests.http.servers import api, client_of, new_token
from tests.samples import ON_THE_15TH, QT, ROOT, write

CALLS = ("overview", "branch", "page", "query", "calendar", "receipt", "add", "agents", "preview", "analysis")


@pytest.fixture
def url(user, nas, qt):
    qt("store", "add", nas)
    with api() as url:
        yield url


@pytest.fixture
def owner(url):
    with client_of(url) as client:
        client.get(link_for(url))
        client.headers["origin"] = url
        yield client


@pytest.fixture
def exploring():
    with open_memory(now=ON_THE_15TH) as memory:
        yield Exploring(memory.transport, memory.browsing)


def test_a_link_works_once_for_minutes_and_becomes_a_strict_cookie(url, home):
    link, old = link_for(url), link_for(url)
    with client_of(url) as first, client_of(url) as second:
        cookie = first.get(link).headers["set-cookie"]
        assert all(part in cookie for part in ("HttpOnly", "SameSite=strict", "Path=/memory"))
        for code in home.rglob("*.code"):
            os.utime(code, (0, 0))
        assert not any("set-cookie" in second.get(each).headers for each in (link, old, "/memory/sign-in"))
        page = first.get("/memory")
        assert 'id="tree"' in page.text
        assert 'id="tree"' not in second.get("/memory").text
        assert "default-src 'none'" in page.headers["content-security-policy"]
        assert "unsafe" not in page.headers["content-security-policy"]


def test_a_token_can_neither_browse_nor_analyse_and_the_cookie_opens_no_api(url, owner):
    source = owner.post("/memory/api/overview", json={}).json()["sources"][0]["id"]
    with client_of(url, new_token("chat")) as bearer:
        assert {bearer.post(f"/memory/api/{name}", json={}, headers={"origin": url}).status_code for name in CALLS} == {
            401
        }
        assert bearer.get(f"/v1/sources/{source}").status_code == 404
    cookie = {"cookie": "; ".join(f"{name}={value}" for name, value in owner.cookies.items())}
    assert owner.post("/v1/query", json={"query": "上次"}, headers=cookie).status_code == 401


def test_another_site_cannot_use_the_cookie_and_revoking_the_owner_ends_it(owner, qt):
    assert owner.post("/memory/api/overview", json={}, headers={"origin": "http://127.0.0.1:9"}).status_code == 403
    qt("token", "revoke", "local")
    assert owner.post("/memory/api/overview", json={}).status_code == 401


def test_a_store_that_was_not_added_is_browsed_and_audited_but_never_asked_or_cached(owner, home, qt):
    cached = set((home / "index").iterdir())
    source = owner.post("/memory/api/overview", json={}).json()["sources"][0]
    page = owner.post("/memory/api/page", json={"id": source["id"], "store": source["store"]}).json()
    assert "ceramicist" in page["text"]
    assert qt.json("audit", "show", page["receipt"])["outcome"]["sources"][0]["sha256"] == source["sha256"]
    assert set((home / "index").iterdir()) == cached
    assert owner.post("/memory/api/query", json={"query": "ceramicist"}).json()["status"] == "no_match"
    owner.post("/memory/api/add", json={"store": "codex"})
    assert qt("query", "ceramicist").exit_code == 0


def test_a_request_cannot_name_a_command(owner, script):
    script.configure()
    reply = owner.post("/memory/api/analysis", json={"agent": "/bin/sh", "id": "s" + "0" * 16, "sha256": "0"}).json()
    assert reply["error"]["code"] == "agent_not_configured"


def test_the_tree_is_built_from_at_most_eight_small_indexes(home, exploring):
    files = {f".openclaw/workspace-{n}/MEMORY.md": "note\n" for n in range(1, 12)}
    write(home.parent, files | {".codex/memories/memory_summary.md": "x" * (limits.INDEX_BYTES + 1)})
    with files_opened() as opened:
        overview = exploring.overview({})
    assert (len(overview.roots), len(overview.sources)) == (12, limits.INDEXES)
    assert {name for name in opened if name.endswith(".md")} == {"MEMORY.md"}


def test_browsing_a_cold_store_reads_one_file_and_changes_no_later_answer(nas, qt, home, exploring):
    home.mkdir()
    (home / "config.toml").write_text(f'[stores.nas]\nlocation = "{nas}"\n')
    with files_opened() as opened:
        (_, file) = exploring.branch({}).nodes
        assert exploring.page({"id": file.id}).total_lines > 100
    assert {name for name in opened if name.endswith(".md")} == {file.name}
    days = exploring.calendar({"date_from": date(2026, 9, 10), "date_to": date(2026, 9, 10) + timedelta(5)}).days
    assert (
        [day.status for day in days]
        == [exploring.asking.query({"query": str(day.date)}).status for day in days]
        == ["no_match", "no_match", "found", "no_match", "no_match", "found"]
    )


def test_a_store_that_is_gone_is_a_failure_and_no_empty_folder(nas, qt, exploring):
    qt("store", "add", nas)
    file = exploring.branch({}).nodes[-1]
    nas.rename(nas.with_name("away"))
    assert {exploring.branch({}).status, exploring.page({"id": file.id}).status} == {"failed"}


def test_qt_ui_serves_the_explorer_alone_and_signs_in_to_a_server_that_is_running(url, qt):
    port = url.rpartition(":")[2]
    with client_of(url) as client:
        assert "set-cookie" in client.get(qt("ui", "--port", port, "--no-browser").stdout.strip()).headers
    command, token = [*QT, "ui", "--port", "0", "--no-browser"], new_token("chat")
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            link = server.stdout.readline().strip()
            with client_of(link.partition("/memory")[0], token) as client:
                assert 'id="tree"' in client.get(link, follow_redirects=True).text
                assert client.post("/v1/query", json={"query": "上次"}).status_code == 401
        finally:
            server.kill()
