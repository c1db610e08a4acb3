"""Samba, the API and the adapter as processes, with the SDK's client at the far end."""

import signal

import pytest

from tests.doors.test_mcp import REVISIONS, ask, served
from tests.http.servers import client_of, new_token, over_mcp, process
from tests.samba import Samba
from tests.samples import ON_THE_15TH, TWO_RECORDS, write

LOOK_BACK = "只查询 NAS/IEI Qingtian Memory，往前查询 2026-09-14、09-13、09-12，找最近一次有 source 的记录。"


def test_the_whole_chain_answers_and_each_broken_link_is_a_failure(samba, qt, home):
    def failure():
        answer = over_mcp(adapter.url, token)
        assert (answer["status"], answer["items"], answer["fallback"]) == ("failed", [], None)
        call = qt.json("audit", "show", answer["receipt"])
        assert (call["admission"]["credential"], call["outcome"]["status"]) == ("chatgpt", "failed")
        return answer["error"]["code"]

    def doctor():
        report = qt.json("doctor", "--api", api.url, "--adapter", adapter.url, "--tunnel", adapter.url)
        names = ("api", "token", "adapter", "hints", "query", "tunnel")
        return {check["check"]: check["status"] for check in report["checks"] if check["check"] in names}

    write(home, {"config.toml": "deadline_seconds = 4"})
    with Samba() as nas, pytest.MonkeyPatch.context() as patch:
        write(nas.folder, TWO_RECORDS)
        qt("store", "add", nas.location(), "--name", "nas")
        patch.setenv("QINGTIAN_MEMORY_TOKEN", token := new_token("chatgpt"))
        with process("serve", "--now", ON_THE_15TH) as api, process("mcp", "--http", "--api", api.url) as adapter:
            for url in (f"{api.url}/mcp", adapter.url):
                for revision in REVISIONS.values():
                    assert over_mcp(url, token, **revision)["status"] == "no_match"
            answer = over_mcp(adapter.url, token, LOOK_BACK)
            (source,) = answer["sources"]
            assert (answer["status"], source["path"], source["role"]) == ("found", "2026/2026-09-12-kiln.md", "episode")
            assert [day["status"] for day in answer["days"]] == ["no_match", "no_match", "found"]
            assert answer["project_state"]["next"]
            assert qt.json("audit", "show", answer["receipt"])["admission"]["credential"] == "chatgpt"
            with client_of(adapter.url) as stranger:
                assert stranger.post(adapter.url).status_code == 401
            # The adapter is no tunnel, so that last check must fail.
            assert doctor() == dict.fromkeys(("api", "token", "adapter", "hints", "query"), "ok") | {"tunnel": "failed"}

            nas.kill()
            assert failure() in ("port_closed", "connection_lost")
            nas.start()
            assert over_mcp(adapter.url, token)["status"] == "no_match"
            api.send_signal(signal.SIGSTOP)
            assert failure() == "api_timed_out"
            api.kill()
            assert (failure(), doctor()) == ("api_unreachable", {"api": "failed"})
            qt("token", "rotate", "chatgpt")
            with client_of(adapter.url, token) as late:
                assert late.post(adapter.url).status_code == 401
            assert len(qt.json("audit", "list", "--as", "chatgpt", "--status", "refused")["calls"]) == 1
            adapter.kill()
            adapter.wait()
            with pytest.raises(ExceptionGroup):
                over_mcp(adapter.url, token)


def test_the_adapter_on_stdio_fails_once_its_token_is_revoked(qt, nas):
    async def talk(client):
        assert (await ask(client))["fallback"]["status"] == "found"
        qt("token", "revoke", "chat")
        assert (await ask(client))["error"]["code"] == "api_refused"

    token = new_token("chat", "--from", nas)
    with process("serve", "--now", ON_THE_15TH, "--from", nas) as api:
        served(["--api", api.url], talk, now=(), QINGTIAN_MEMORY_TOKEN=token)


def test_without_authentication_a_server_is_still_one_revocable_credential(qt, nas):
    new_token("chat", "--from", nas)
    with process("mcp", "--http", "--no-auth", "--as", "chat", "--from", nas) as server:
        assert over_mcp(server.url, None, "2026-09-12")["status"] == "found"
        qt("token", "revoke", "chat")
        assert over_mcp(server.url, None, "2026-09-12")["error"]["code"] == "unauthenticated"
