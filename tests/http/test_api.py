"""The Memory API: its routes, its guard and its limits."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from qingtian_adapters.readers.folder import FolderReader
from tests.http.servers import api, client_of, new_token
from tests.samples import KILN, LAST_NIGHT, ROOT, write

ASKED = {"query": "2026-09-12"}
GUARDED = ["/v1/query", "/v1/sources/x", "/mcp", "/openapi.json", "/nothing"]


@pytest.fixture
def client(nas):
    with api(nas, hosts=["nas.lan"]) as url, client_of(url, new_token("chat", "--from", nas)) as client:
        yield client


def test_each_route_answers_with_the_status_that_fits(client, nas):
    item = client.post("/v1/query", json=ASKED).json()["items"][-1]
    assert client.get(f"/v1/sources/{item['id']}").json()["text"] == item["text"]
    for path, body, expected in [
        ("query", {"query": LAST_NIGHT}, (200, "no_match")),
        ("search", {"query": "温度探头"}, (200, "found")),
        ("verify", {"claims": ["更换温度探头"]}, (200, "found")),
        ("compare", {"baseline": "2026-09-12", "candidate": "2026-09-15"}, (200, "found")),
        ("query", {"query": "x", "project": "other"}, (400, "refused")),
        ("query", ["昨晚"], (400, "refused")),
    ]:
        response = client.post(f"/v1/{path}", json=body)
        assert (response.status_code, response.json()["status"]) == expected
    assert client.post("/v1/query", content=b"\xff{").status_code == 400
    assert [client.get(f"/v1/sources/{id}").status_code for id in ("s" + "0" * 16, "..%2f..%2fetc")] == [404, 404]
    assert client.get("/openapi.json").json() == json.loads((ROOT / "contracts/openapi.json").read_bytes())
    nas.rename(nas.with_name("gone"))
    response = client.post("/v1/query", json=ASKED)
    assert (response.status_code, response.json()["status"]) == (503, "failed")


def test_only_the_health_check_needs_no_token_and_oauth_is_not_offered(client, qt):
    for authorization in ("", "Bearer qtk_wrong", "Bearer local", "Basic bG9jYWw6"):
        assert {client.post(path, headers={"authorization": authorization}).status_code for path in GUARDED} == {401}
    client.headers.clear()
    assert client.get("/healthz").json() == {"status": "ok"}
    for path in ("oauth-protected-resource", "oauth-protected-resource/mcp", "oauth-authorization-server"):
        assert client.get(f"/.well-known/{path}").status_code == 404
    assert len(qt.json("audit", "list", "--status", "refused")["calls"]) == 20


@pytest.mark.parametrize(
    ("headers", "status"),
    [({"host": "other.example"}, 421), ({"origin": "https://other.example"}, 403), ({"origin": "null"}, 403)],
)
def test_another_host_or_origin_is_turned_away_on_every_route(client, headers, status):
    assert {client.get(path, headers=headers).status_code for path in [*GUARDED, "/healthz"]} == {status}
    assert client.get("/healthz", headers={"host": "nas.lan:8766", "origin": "http://nas.lan:8766"}).status_code == 200


def test_a_body_past_the_cap_is_refused_with_or_without_a_length(client, monkeypatch):
    monkeypatch.setattr("qingtian_adapters.api.guard.BODY_BYTES", 1000)
    for path in ("/v1/query", "/mcp"):
        assert [client.post(path, content=each).status_code for each in (b" " * 1001, iter([b" " * 600] * 2))] == [
            413
        ] * 2


def test_each_credential_has_its_own_rate(client, nas, monkeypatch):
    monkeypatch.setattr("qingtian_adapters.api.guard.CALLS_A_MINUTE", 2)
    assert [client.post("/v1/query", json=ASKED).status_code for _ in range(3)] == [200, 200, 429]
    with client_of(client.base_url, new_token("other", "--from", nas)) as other:
        assert other.post("/v1/query", json=ASKED).status_code == 200


def test_a_slow_store_holds_up_neither_another_nor_the_health_check(nas, tmp_path, monkeypatch):
    slow, waiting, released = write(tmp_path / "slow", {"2026-09-12.md": KILN}), threading.Event(), threading.Event()
    read = FolderReader.read

    def stalling(self, paths):
        if "2026-09-12.md" in paths:
            waiting.set()
            released.wait(30)
        return read(self, paths)

    monkeypatch.setattr(FolderReader, "read", stalling)
    monkeypatch.setattr("qingtian_adapters.api.guard.CALLS_AT_ONCE_EACH", 1)
    first, second = (new_token(name, "--from", nas, "--from", slow) for name in ("first", "second"))
    with (
        api(nas, slow) as url,
        client_of(url, first) as one,
        client_of(url, second) as two,
        ThreadPoolExecutor() as pool,
    ):
        stalled = pool.submit(one.post, "/v1/query", json=ASKED | {"store": ["slow"]})
        assert waiting.wait(30)
        assert two.post("/v1/query", json=ASKED | {"store": ["nas"]}).json()["status"] == "found"
        assert (one.get("/healthz").status_code, one.post("/v1/query", json=ASKED).status_code) == (200, 429)
        assert not stalled.done()
        released.set()
        assert stalled.result().json()["stores_read"] == ["slow"]


def test_32_callers_at_once_get_their_answers_and_their_rows(client, qt):
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(lambda _: client.post("/v1/query", json=ASKED).json(), range(128)))
    logged = {call["receipt"]: call["outcome"]["status"] for call in qt.json("audit", "list", "--limit", 999)["calls"]}
    assert [logged[answer["receipt"]] for answer in answers] == ["found"] * 128
    assert len({answer["receipt"] for answer in answers}) == 128


def test_a_flood_of_refusals_is_not_all_written_and_hides_no_one_elses(client, home, qt):
    assert {client.get("/mcp", headers={"authorization": f"Bearer {n}"}).status_code for n in range(250)} == {401}
    assert len((home / "audit.jsonl").read_bytes().splitlines()) <= 204
    assert client.post("/v1/query", json={}).json()["receipt"]


def test_the_audit_list_is_filtered_and_says_when_each_caller_was_last_seen(client, qt):
    receipts = [client.post("/v1/query", json={"query": each}).json()["receipt"] for each in (LAST_NIGHT, "上次")]

    def listed(*flags):
        return [call["receipt"] for call in qt.json("audit", "list", *flags)["calls"]]

    assert (listed("--credential", "chat"), listed("--status", "no_match")) == (receipts, receipts[:1])
    assert (listed("--since", "2020-01-01"), listed("--until", "2020-01-01"), listed("--as", "x")) == (receipts, [], [])
    assert "chat" in json.dumps(qt.json("audit", "list", "--status", "failed")["last_seen"])
    today = datetime.now(UTC).astimezone(ZoneInfo("Asia/Kuala_Lumpur")).date()
    assert listed("--until", today) == receipts


def test_a_request_that_no_use_case_takes_is_audited_once(client, qt):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "renamed"}}
    client.post("/mcp", json=call)
    client.post("/mcp", content="{", headers={"content-type": "application/json"})
    client.post("/v1/query", json={})
    assert [client.get(path).status_code for path in ("/v1/nope", "/v1/query", "/mcp")] == [404, 405, 405]
    assert len(qt.json("audit", "list", "--as", "chat", "--status", "refused")["calls"]) == 5
