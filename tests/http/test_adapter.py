"""The adapter's side of the wire, against an API that misbehaves."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from qingtian_adapters.api.client import RemoteTransport, http_client
from qingtian_core import Status
from tests.samba import free_port


@contextmanager
def replying(status, body=b"", headers=(), *, trickle=False):
    over, seen = threading.Event(), []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(self.rfile.read(int(self.headers.get("content-length", 0))))
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)
            while trickle and not over.wait(0.02):
                self.wfile.write(b" ")

        def do_GET(self):
            self.do_POST()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:
            over.set()
            server.shutdown()


def codes(url, seconds=10):
    with http_client(seconds) as client:
        remote = RemoteTransport(client, url, "qtk_x", seconds, "UTC", lambda operation, *_: f"for {operation}")
        replies = [
            remote.query({"query": "昨晚"}),
            remote.search({"query": "x"}),
            remote.verify({"claims": ["x"]}),
            remote.compare({"baseline": "a", "candidate": "b"}),
            remote.fetch({"id": "s1"}),
        ]
    assert {reply.status for reply in replies} == {Status.FAILED}
    assert [reply.receipt[4:] for reply in replies] == ["query", "query", "verify", "compare", "show"]
    return {reply.error.code for reply in replies}


@pytest.mark.parametrize(
    ("status", "body", "code"),
    [
        (200, b"<html>Sign in</html>", "api_garbled"),
        (200, b"", "api_garbled"),
        (200, b"[]", "api_garbled"),
        (200, json.dumps({"status": "no_match"}).encode(), "api_garbled"),
        (404, b"Not Found", "api_garbled"),
        (502, b"Bad Gateway", "api_unreachable"),
        (401, b"", "api_refused"),
        (429, b"", "api_refused"),
    ],
)
def test_a_reply_that_is_no_answer_is_a_failure(status, body, code):
    with replying(status, body) as (url, _):
        assert codes(url) == {code}


def test_a_dead_api_and_one_that_trickles_have_their_own_codes():
    assert codes(f"http://127.0.0.1:{free_port()}") == {"api_unreachable"}
    with replying(200, trickle=True) as (url, _):
        assert codes(url, 0.1) == {"api_timed_out"}


def test_the_token_follows_no_redirect_and_takes_no_proxy(monkeypatch):
    with replying(200) as (elsewhere, seen), replying(307, headers=[("location", elsewhere)]) as (url, _):
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, elsewhere)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        assert (codes(url), seen) == ({"api_refused"}, [])


@pytest.mark.parametrize(
    "words",
    [
        "--api http://nas.invalid:8766",
        "--api http://127.0.0.1.nas.invalid",
        "--api ftp://127.0.0.1",
        "--api http://127.0.0.1:1 --as chat",
        "--http --no-auth",
        "--http --no-auth --as chat --host nas.invalid",
    ],
)
def test_an_unsafe_way_of_running_is_refused_before_anything_is_sent(qt, monkeypatch, words):
    monkeypatch.setenv("QINGTIAN_MEMORY_TOKEN", "qtk_x")
    assert qt("mcp", *words.split()).exit_code == 2
