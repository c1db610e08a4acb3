"""What every transport does: on fake ports, and as `open_memory` wires it."""

import pytest

from qingtian_adapters import open_memory
from qingtian_core import Status
from tests.fakes import NOW, World
from tests.samples import KILN, write


@pytest.fixture(params=["fake", "wired"])
def transport(request, tmp_path):
    files = {"2026-09-14.md": KILN, "photo.png": "not a record"}
    if request.param == "fake":
        yield World.of(files).service()
    else:
        with open_memory(write(tmp_path / "nas", files), now=NOW) as memory:
            yield memory.transport


def test_an_item_can_be_shown_again_by_its_id(transport):
    item = transport.query({"query": "昨晚"}).items[-1]
    shown = transport.show({"id": item.id})
    assert (shown.text, shown.lines, shown.source.id) == (item.text, item.lines, item.source)
    assert transport.show({"id": item.source}).text + "\n" == KILN
    assert transport.show({"id": item.source, "lines": "7-99"}).lines == (7, 9)


def test_an_id_of_nothing_is_no_match(transport):
    assert transport.show({"id": "s" + "0" * 16}).status is Status.NO_MATCH


def test_sources_and_index_count_the_same_files(transport):
    inventory, indexed = transport.sources({}), transport.index({"rebuild": True})
    assert ([s.path for s in inventory.sources], [g.path for g in inventory.skipped]) == (
        ["2026-09-14.md"],
        ["photo.png"],
    )
    assert [(count.sources, count.parsed) for count in indexed.stores] == [(1, 1)]


@pytest.mark.parametrize("operation", ["query", "search", "verify", "compare", "show", "fetch", "sources", "index"])
def test_bad_arguments_come_back_as_a_refusal_with_a_receipt(transport, operation):
    reply = getattr(transport, operation)({"url": "http://example.invalid"})
    assert reply.status is Status.REFUSED
    assert reply.receipt
