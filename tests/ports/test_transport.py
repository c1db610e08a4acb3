"""What every transport does: on fake ports, as `open_memory` wires it, and over HTTP."""

import pytest

from qingtian_adapters import open_memory
from qingtian_adapters.api.client import RemoteTransport, http_client
from qingtian_core import Status
from tests.fakes import NOW, World
from tests.http.servers import api, new_token
from tests.samples import KILN, write

FILES = {"2026-09-14.md": KILN, "photo.png": "not a record"}
in_process = pytest.mark.parametrize("transport", ["fake", "wired"], indirect=True)


@pytest.fixture(params=["fake", "wired", "remote"])
def transport(request, tmp_path):
    nas = write(tmp_path / "nas", FILES)
    if request.param == "fake":
        yield World.of(FILES).service()
    elif request.param == "wired":
        with open_memory(nas, now=NOW) as memory:
            yield memory.transport
    else:
        with api(nas, now=NOW) as url, http_client(30) as client:
            yield RemoteTransport(client, url, new_token("chat", "--from", nas), 30, "UTC", lambda *_: None)


def test_each_call_is_answered_and_a_bad_one_refused(transport):
    item = transport.search({"query": "温度探头"}).items[0]
    assert transport.fetch({"id": item.id}).text == item.text
    assert transport.verify({"claims": ["更换温度探头"]}).status is Status.FOUND
    assert transport.compare({"baseline": "2026-09-13", "candidate": "昨晚"}).status is Status.NO_MATCH
    assert transport.query({"query": "昨晚", "max_items": "many"}).status is Status.REFUSED


def test_an_id_of_nothing_is_no_match(transport):
    assert transport.fetch({"id": "s" + "0" * 16}).status is Status.NO_MATCH


@in_process
def test_an_item_can_be_shown_again_by_its_id(transport):
    item = transport.query({"query": "昨晚"}).items[-1]
    shown = transport.show({"id": item.id})
    assert (shown.text, shown.lines, shown.source.id) == (item.text, item.lines, item.source)
    assert transport.show({"id": item.source}).text + "\n" == KILN
    assert transport.show({"id": item.source, "lines": "7-99"}).lines == (7, 9)


@in_process
def test_sources_and_index_count_the_same_files(transport):
    inventory, indexed = transport.sources({}), transport.index({"rebuild": True})
    assert ([s.path for s in inventory.sources], [g.path for g in inventory.skipped]) == (
        ["2026-09-14.md"],
        ["photo.png"],
    )
    assert [(count.sources, count.parsed) for count in indexed.stores] == [(1, 1)]


@in_process
@pytest.mark.parametrize("operation", ["query", "search", "verify", "compare", "show", "fetch", "sources", "index"])
def test_bad_arguments_come_back_as_a_refusal_with_a_receipt(transport, operation):
    reply = getattr(transport, operation)({"url": "http://example.invalid"})
    assert reply.status is Status.REFUSED
    assert reply.receipt
