"""What every search index does: the plain scan, and tantivy on disk and in memory."""

from datetime import date

import pytest
from attrs import astuple, evolve
from filelock import FileLock
from hypothesis import given, settings
from hypothesis import strategies as st

from qingtian_adapters.index.tantivy import TantivyIndex
from qingtian_core import DateRange, Scope
from qingtian_core.search.chunks import Chunk, Part, Within, orders_of
from tests.fakes import FakeSearchIndex, World
from tests.strategies import any_questions, archives, budgets, files_of, topics

ANYWHERE = Within()


def chunk(file, text, scope=Scope.UNKNOWN):
    day = date(2026, 9, file)
    return Chunk(
        f"\udcb4{file}.md",
        file,
        orders_of(DateRange(day, day))[0],
        day,
        scope,
        " name ",
        (Part(0, "k", f" {text} ", ""),),
    )


CHUNKS = {1: chunk(1, "a b"), 2: chunk(2, "a 窑"), 3: chunk(3, "b a", Scope.PROJECT), 4: chunk(4, "窑 b a")}


def fill(index, files):
    asked = []
    index.sync(files, lambda lacking: (asked.append(file) or (file, [CHUNKS[file]]) for file in lacking))
    return sorted(asked)


def files(chunks):
    return [each.file for each in chunks]


@pytest.fixture(params=["scan", "on disk", "in memory", "in shards"])
def index(request, tmp_path):
    if request.param == "in memory":
        (tmp_path / "search").write_text("in the way")
    shard_bytes = 1 if request.param == "in shards" else 1e9
    index = FakeSearchIndex() if request.param == "scan" else TantivyIndex(tmp_path / "search", shard_bytes)
    assert index.generation() == 0
    fill(index, CHUNKS)
    yield index
    index.close()


def test_hearsay_is_counted_apart_and_curated_chunks_can_be_asked_for(index):
    more = {5: evolve(chunk(5, "a said"), hearsay=True), 6: evolve(chunk(6, "a"), curated=True)}
    index.sync([*CHUNKS, *more], lambda lacking: ((file, [more[file]]) for file in lacking))
    assert [index.count(key, ANYWHERE) for key in (None, "a", "said")] == [5, 5, 0]
    assert files(index.newest(["a"], Within(hearsay=True), 9)) == [5]
    assert files(index.heaviest({"a": 1}, Within(only_curated=True), 9)) == [6]


def test_it_gives_back_the_newest_chunks_that_have_every_key(index):
    assert [astuple(each) for each in index.newest(["窑"], ANYWHERE, 9)] == [astuple(CHUNKS[n]) for n in (4, 2)]
    assert (files(index.newest(["b a", "name"], ANYWHERE, 9)), files(index.newest(["a"], ANYWHERE, 2, 1))) == (
        [4, 3],
        [3, 2],
    )


@pytest.mark.parametrize("first", ["x", "炉"])
def test_a_pair_runs_from_a_part_into_its_tail_and_never_into_the_next_part(index, first):
    parts = Part(0, "k", f" {first} y y ", "t "), Part(1, "l", " z ", "")
    index.sync([5], lambda _: [(5, [evolve(chunk(5, ""), context=" my name ", parts=parts)])])
    held = [f"{first} y", "y y", "y t", "my name", "^my name", "^my"]
    absent = [f"y {first}", f"{first} t", "t z", f"name {first}", "^y", "z z"]
    assert [key for key in held + absent if index.count(key, ANYWHERE)] == held
    assert [key for key in held + absent if index.newest([key], ANYWHERE, 1)] == held


def test_the_heaviest_leave_out_a_tie_whole(index):
    weights = {"a": 1, "窑": 5, "b a": 2}
    assert sorted(files(index.heaviest(weights, ANYWHERE, 3))) == [2, 3, 4]
    assert files(index.heaviest({"a": 1, "a b": 1}, ANYWHERE, 3)) == [1]


def test_all_that_reach_a_weight_are_given_newest_first_ties_and_all(index):
    assert files(index.reaching({"a": 1, "b": 1, "窑": 1}, 2, ANYWHERE)) == [4, 3, 2, 1]
    assert files(index.reaching({"a": 1, "窑": 5}, 6, ANYWHERE)) == [4, 2]


def test_filters_come_before_counting(index):
    first_three, projects = (
        Within((DateRange(date(2026, 9, 1), date(2026, 9, 3)),)),
        Within(scopes=frozenset([Scope.PROJECT])),
    )
    assert [index.count("窑", within) for within in (ANYWHERE, first_three, projects)] == [2, 1, 0]
    assert (index.count(None, projects), files(index.heaviest({"b": 1}, projects, 9))) == (1, [3])


def test_a_sync_asks_only_for_what_is_new_and_a_dropped_file_counts_no_more(index):
    assert (fill(index, {1, 2}), index.generation(), index.count("a", ANYWHERE), index.count(None, ANYWHERE)) == (
        [],
        3,
        2,
        2,
    )
    assert (fill(index, {1, 4}), index.generation()) == ([4], 5)


def test_another_process_finds_it_ready_and_does_not_wait_long_for_one_that_is_busy(tmp_path, monkeypatch):
    monkeypatch.setattr("qingtian_adapters.index.tantivy._LOCK_SECONDS", 0.01)
    first, second = TantivyIndex(tmp_path), TantivyIndex(tmp_path)
    fill(first, {1, 2})
    assert (second.generation(), fill(second, {1, 2, 3}), first.generation()) == (3, [3], 6)
    with FileLock(tmp_path / "lock"):
        assert (fill(second, {4}), second.generation(), first.generation()) == ([4], 4, 6)


@settings(max_examples=30)
@given(archives, archives, st.integers(1, 9), st.lists(any_questions, min_size=1, max_size=4), topics, budgets)
def test_indexed_answers_equal_those_of_a_plain_scan(
    tmp_path_factory, earlier, archive, copies, questions, claim, budget
):
    """Whatever the index held before, and when more chunks match than are looked at closely."""
    now = {f"{copy}/{path}": data for path, data in files_of(archive).items() for copy in "abcdefghi"[:copies]}
    indexed, scanned = World.of(files_of(earlier) | dict(list(now.items())[::2])), World.of(now)
    indexed.searches["nas"] = TantivyIndex(tmp_path_factory.mktemp("search"))
    indexed.ask("窑")
    indexed.reader.files = dict(now)
    for question in questions:
        assert evolve(indexed.ask(question, **budget), receipt=None) == evolve(
            scanned.ask(question, **budget), receipt=None
        )
    assert indexed.service().verify({"claims": [claim]}).claims == scanned.service().verify({"claims": [claim]}).claims
