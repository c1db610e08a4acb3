"""What every index does, the fake included."""

import pytest

from qingtian_adapters.index.sqlite import SqliteIndex
from tests.fakes import FakeIndex, World
from tests.samples import EVENING, KILN


@pytest.fixture(params=["fake", "sqlite"])
def index(request, tmp_path):
    index = FakeIndex() if request.param == "fake" else SqliteIndex(tmp_path / "new" / "index.sqlite")
    yield index
    index.close()


@pytest.fixture(scope="module")
def rows():
    world = World.of(
        {
            "2026-09-15.md": EVENING,
            "9.14日报.md": KILN,
            "2026.09.07-09.13.md": "a week",
            "not utf-8 \udcb4.md": "---\ndate: 2026-09-14T18:30:00Z\nproject: kiln\n---\ntext",
        }
    )
    world.ask("上次")
    return [(path, *row) for path, row in world.indexes["nas"].rows.items()]


def test_it_returns_exactly_what_it_was_given(index, rows):
    index.save(rows)
    assert index.cards([*(row[0] for row in rows), "other.md"]) == {path: card for path, card, _ in rows}
    assert [index.record(path) for path, _, _ in rows] == [record for _, _, record in rows]
    assert index.record("other.md") is None


def test_saving_a_path_again_replaces_it(index, rows):
    index.save([("a.md", *rows[0][1:])])
    index.save([("a.md", *rows[1][1:])])
    assert (index.cards(["a.md"])["a.md"], index.record("a.md")) == rows[1][1:]


def test_it_knows_its_paths_and_forgets_those_that_it_is_told_to(index, rows):
    index.save(rows)
    assert sorted(index.paths()) == sorted(row[0] for row in rows)
    index.forget([row[0] for row in rows[1:]])
    assert list(index.cards([row[0] for row in rows])) == [rows[0][0]]
    assert index.record(rows[1][0]) is None
