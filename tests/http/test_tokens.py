"""Tokens, against a server that is already running."""

import json
from datetime import UTC, datetime

import pytest
from attrs import evolve

from qingtian_adapters.credentials import CredentialsFile
from tests.http.servers import api, client_of, new_token
from tests.samples import LAST_NIGHT, write

CALLS = [
    *(("query", {"query": each}) for each in (LAST_NIGHT, "上次", "本月", "glaze", "secret", "昨晚 secret")),
    ("query", {"query": "上次", "store": ["private"]}),
    ("search", {"query": "secret"}),
    ("verify", {"claims": ["secret plan", "glaze"]}),
    ("compare", {"baseline": "2026-09-12", "candidate": "2026-09-14"}),
]


def ask(url, token):
    with client_of(url, token) as client:
        return client.post("/v1/query", json={"query": "上次"}).status_code


def everything_seen(url, token):
    with client_of(url, token) as client:
        return [client.post(f"/v1/{name}", json=body).json() | {"receipt": None} for name, body in CALLS]


def test_rotation_revocation_and_expiry_bite_on_the_next_call(qt, nas, home):
    qt("store", "add", nas)
    with api() as url:
        first, brief = new_token("chat"), new_token("brief", "--expires", "1h")
        assert (ask(url, first), ask(url, brief)) == (200, 200)
        second = qt.json("token", "rotate", "chat")["token"]
        assert (ask(url, first), ask(url, second)) == (401, 200)
        qt("token", "revoke", "chat")
        file = CredentialsFile(home / "credentials.json")
        past = datetime(2020, 1, 1, tzinfo=UTC)
        file.write(evolve(each, expires=past) if each.expires else each for each in file.everyone().values())
        assert (ask(url, second), ask(url, brief)) == (401, 401)
    assert qt("token", "rotate", "brief").exit_code == 2
    assert [each["state"] for each in qt.json("token", "list")["tokens"]] == ["active", "revoked", "expired"]
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file()) + qt("token", "list").stdout_bytes
    assert not any(token.encode() in kept for token in (first, second, brief))


@pytest.mark.parametrize(
    "words",
    ["create chat", "create local", "create x --store nope", "create x --expires 2020-01-01", "rotate x", "revoke x"],
)
def test_a_mistake_changes_nothing(qt, nas, home, words):
    qt("store", "add", nas)
    new_token("chat")
    before = (home / "credentials.json").read_bytes()
    assert (qt("token", *words.split()).exit_code, (home / "credentials.json").read_bytes()) == (2, before)


def test_a_store_that_is_added_later_changes_nothing_that_a_token_sees(qt, nas, tmp_path):
    qt("store", "add", nas)
    with api() as url:
        token = new_token("chat")
        alone = everything_seen(url, token)
        qt("store", "add", write(tmp_path / "private", {"2026-09-14.md": "secret plan", "2026-09-13.doc": "x"}))
        assert everything_seen(url, token) == alone


def test_a_projects_token_sees_nothing_of_another_project_in_its_store(qt, tmp_path):
    folder = write(tmp_path / "nas", {"2026-09-12.md": "---\nproject: kiln\n---\nglaze"})
    qt("store", "add", folder)
    with api() as url:
        limited, whole = new_token("kiln", "--project", "kiln"), new_token("whole")
        alone = everything_seen(url, limited)
        assert alone[1]["status"] == "found"
        write(folder, {"2026-09-14.md": "---\nproject: hr\n---\nsecret plan", "2026-09-15.md": "secret", "a.png": "x"})
        hidden = everything_seen(url, whole)[0]["items"][0]["id"]
        assert everything_seen(url, limited) == alone
        write(folder, {"2026-09-13-secret.doc": "x"})
        assert "13-secret" not in json.dumps(everything_seen(url, limited))
        with client_of(url, limited) as client:
            assert client.get(f"/v1/sources/{hidden}").json()["text"] in (None, "")


def test_a_projects_token_does_not_know_of_another_projects_store(qt, nas, tmp_path):
    qt("store", "add", nas, "--project", "kiln")
    with api() as url:
        alone = everything_seen(url, new_token("first", "--project", "kiln"))
        qt("store", "add", write(tmp_path / "private", {"2026-09-14.doc": "x"}), "--project", "merger")
        assert everything_seen(url, new_token("second", "--project", "kiln")) == alone
