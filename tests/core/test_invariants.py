"""A property for each invariant. `contracts/invariants.md` is made from these names and docstrings."""

import os
import re
import shutil
import time
from datetime import UTC, timedelta
from hashlib import sha256
from pathlib import Path
from unittest.mock import patch

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from qingtian_adapters import open_memory
from qingtian_adapters.wire import to_data
from qingtian_core import Code, Fault, Status
from qingtian_core.credentials import Credential
from qingtian_core.ports import Reader
from tests.doors.doors import DOORS
from tests.fakes import NOW, FakePace, FakeReader, World
from tests.samples import snapshot, write
from tests.strategies import TODAY, any_questions, archives, budgets, files_of, parts_of, questions, topics


def _plain(answer):
    return evolve(answer, receipt=None)


def _break_some(world, archive, data):
    """Returns whether a day's record could now be unread."""
    unreadable = data.draw(st.sets(st.sampled_from(archive), max_size=2))
    world.reader.unreadable = {note.path for note in unreadable}
    world.reader.unlistable = data.draw(st.sampled_from([set(), set(), set(), {"a"}]))
    return lambda day: bool(world.reader.unlistable) or any(n.named_day in (None, day) for n in unreadable)


@given(archives, questions, topics, st.data())
def test_01_absence_is_proved(archive, question, topic, data):
    """`no_match` means that everything that could hold an answer was read, now. A gap that could matter
    makes the answer `partial` if it has items and `failed` if it has none."""
    world = World.of(files_of(archive))
    could_be_unread = _break_some(world, archive, data)
    answer = world.ask(question.text)

    exists = any(note.days & set(question.days) for note in archive)
    if any(map(could_be_unread, question.days)):
        assert answer.status is (Status.PARTIAL if answer.items else Status.FAILED)
        assert answer.gaps
    else:
        assert answer.status is (Status.FOUND if exists else Status.NO_MATCH)
    assert not any(map(could_be_unread, answer.dates_read))
    if world.reader.unreadable or world.reader.unlistable:  # No name excuses a file from a topic.
        assert world.ask(topic).status in (Status.PARTIAL, Status.FAILED)
        assert world.service().verify({"claims": [topic]}).claims[0].status != "not_mentioned"


@given(archives, archives, any_questions, budgets)
def test_02_quotes_are_verbatim(earlier, archive, question, budget):
    """An item's `text` is its `lines` of the source as it is now, with line ends as `\\n` and with secrets and
    invisible characters masked. `sha256` is that file's digest."""
    world = World.of(files_of(earlier))
    world.ask(question)
    world.reader.files = files_of(archive)
    notes = {note.path: note for note in archive}
    for part in parts_of(world.ask(question, **budget)):
        sources = {source.id: source for source in part.sources}
        assert set(sources) == {item.source for item in part.items}
        for item in part.items:
            note = notes[sources[item.source].path]
            cited = "\n".join(note.text.split("\n")[item.lines[0] - 1 : item.lines[1]])
            assert sources[item.source].sha256 == sha256(note.data).hexdigest()
            assert item.text == cited or (item.cut and item.text in cited)
            assert (
                item.text == cited or len(cited) > budget["max_chars"] // 4 - 1 or item.lines[0] == item.lines[1]
            )  # Only a line that cannot fit.


@given(archives, questions, st.integers(1, 40))
def test_03_status_is_about_what_was_asked(archive, question, window):
    """An earlier record goes in `fallback`, and a note that is not dated to the asked days in `related`.
    Neither changes `status`. What an assistant said in a chat is no evidence, and appears only in `related`."""
    world = World.of(files_of(archive))
    answer, without = world.ask(question.text, fallback_days=window), world.ask(question.text, fallback_days=0)
    assert (answer.status, answer.items, answer.days) == (without.status, without.items, without.days)
    assert all(item.date in question.days for item in answer.items)
    assert (answer.fallback is None) == bool(answer.items)
    assert all(item.date < min(question.days) for item in (answer.fallback.items if answer.fallback else ()))


@given(archives, questions, st.integers(1, 14), st.data())
def test_04_fallback_finds_the_nearest(archive, question, window, data):
    """It returns the latest day with a record before the asked range, within its window, and accounts for every
    day in between. A hit behind a day that could not be read is `partial`."""
    world = World.of(files_of(archive))
    broken, asked_is_unread = _break_some(world, archive, data), data.draw(st.booleans())
    if asked_is_unread:
        world.reader.files[f"unread-{question.days[0]}.md"] = b"\0"

    def could_be_unread(day):
        return broken(day) or (asked_is_unread and day == question.days[0])

    answer = world.ask(question.text, fallback_days=window)
    if answer.fallback is None:
        assert answer.items
        return
    start = min(min(question.days) - timedelta(days=1), TODAY)
    looked_at = [start - timedelta(days=back) for back in range(window)]
    hidden = tuple(folder + "/" for folder in world.reader.unlistable)
    read = [note for note in archive if note.path not in world.reader.unreadable and not note.path.startswith(hidden)]
    nearest = next((day for day in looked_at if any(day in note.days for note in read)), None)
    passed = looked_at[: looked_at.index(nearest) + 1] if nearest else looked_at

    assert [day.date for day in answer.fallback.days] == passed
    assert {item.date for item in answer.fallback.items} == ({nearest} if nearest else set())
    if nearest:
        unsure = any(map(could_be_unread, [*question.days, *passed]))
        assert answer.fallback.status is (Status.PARTIAL if unsure else Status.FOUND)
    else:
        assert answer.fallback.status is (Status.FAILED if any(map(could_be_unread, passed)) else Status.NO_MATCH)


@given(archives, questions, any_questions, budgets)
def test_05_bounded(archive, question, other, budget):
    """No answer exceeds its caps. `truncated` is true exactly when something that matched was left out, and what
    was left out can be fetched by id."""
    world = World.of(files_of(archive))
    for answer in (world.ask(other, **budget), world.ask(question.text, **budget)):
        items = [item for part in parts_of(answer) for item in part.items]
        assert len(items) <= budget["max_items"]
        assert sum(len(item.text) for item in items) <= budget["max_chars"]

    days = question.days if answer.items else {item.date for item in items}
    entries = [entry for source in world.service().sources({}).sources for entry in source.entries]
    matched = {entry.id: entry.lines for entry in entries if entry.date in days}
    whole = {item.id: item.lines for item in items if not item.cut}
    assert answer.truncated == (whole != matched)
    for left_out in (*answer.omitted, *(item.id for item in items if item.cut)):
        assert left_out not in whole
        assert world.service().show({"id": left_out}).status is Status.FOUND


@settings(max_examples=15)
@given(archives, questions, st.sampled_from(["../outside/2026-09-14.md", "/etc/hostname", "file:///etc/hostname"]))
def test_06_read_only(tmp_path_factory, archive, question, path):
    """The reader port has no write. Stores stay byte-identical, with the same modification times. No caller
    supplies a path, and nothing outside a store's root is read."""
    assert {name for name in vars(Reader) if not name.startswith("_")} == {"list", "read", "close"}
    place = tmp_path_factory.mktemp("place")
    outside = write(place / "outside", {f"{day}.md": "beyond the root" for day in question.days})
    store = write(place / "store", files_of(archive))
    (store / "folder-link").symlink_to(outside)
    (store / "file-link.md").symlink_to(outside / f"{question.days[0]}.md")
    before = snapshot(place)
    with open_memory(store, now=NOW) as memory:
        replies = [memory.query(question.text), memory.sources(), memory.index(rebuild=True)]
        assert memory.show(path).status is Status.REFUSED
        assert memory.query(question.text, store=[path]).status is Status.REFUSED
    assert "beyond the root" not in repr(replies)
    assert {source.path for source in replies[1].sources} == {note.path for note in archive}
    assert snapshot(place) == before


@given(archives, archives, questions, st.sampled_from([None, "audit.admit", "audit.conclude", "revoked"]))
def test_07_admitted_then_read(archive, hidden, question, trouble):
    """Every call is authenticated and authorised, has its admission row synced and its credential confirmed, and
    only then reads. No admission row, no read; no outcome row, no items. What a credential may not see looks
    exactly like what does not exist."""
    world, twin = World.of(files_of(archive)), World.of(files_of(archive))
    world.readers["private"] = FakeReader(files_of(hidden))
    for each in (world, twin):
        each.credentials.known["guest"] = Credential("guest", stores=("nas",))
    for store in ([], ["private"]):
        assert world.ask(question.text, "guest", store=store) == twin.ask(question.text, "guest", store=store)

    def on_call(name):
        if name == trouble:
            raise Fault(Code.AUDIT_UNAVAILABLE, "The disk is full.")
        if (name, trouble) == ("audit.admit", "revoked"):
            world.credentials.known["guest"] = Credential("guest", 2, revoked=True)

    world.on_call, world.calls = on_call, []
    answer = world.ask(question.text, "guest")
    admission = ["credentials.find", "audit.admit", "credentials.find"]
    if trouble == "audit.admit":
        assert world.calls == admission[:2]
    elif trouble == "revoked":
        assert world.calls == [*admission, "audit.conclude"]
    else:
        assert (world.calls[:4], world.calls[-1]) == ([*admission, "reader.list"], "audit.conclude")
    if trouble:
        assert answer.status is (Status.REFUSED if trouble == "revoked" else Status.FAILED)
        assert not any(part.items for part in parts_of(answer))
    else:
        cited = {(source.path, source.sha256) for source in world.audit.conclusions[answer.receipt].sources}
        assert cited == {(source.path, source.sha256) for part in parts_of(answer) for source in part.sources}


@settings(max_examples=12)
@given(archives, any_questions | st.just("2026-02-30"), budgets)
def test_08_one_answer(tmp_path_factory, archive, question, budget):
    """The library, the command and the MCP server give the same answer to the same question."""
    store = write(tmp_path_factory.mktemp("store"), files_of(archive))
    first, *others = [{**ask(store, NOW.isoformat(), question, **budget), "receipt": None} for ask in DOORS.values()]
    assert others == [first] * len(others)


@settings(max_examples=40)
@given(archives, any_questions, st.lists(st.tuples(st.floats(0, 1), st.binary(min_size=1, max_size=64)), max_size=8))
def test_09_the_index_is_only_a_cache(tmp_path_factory, home, settled, archive, question, damage):
    """Deleting the index, or corrupting it, changes no answer."""
    store = write(tmp_path_factory.mktemp("store"), files_of(archive))

    def ask():
        with open_memory(store, now=NOW) as memory:
            return _plain(memory.query(question)), _plain(memory.sources())

    shutil.rmtree(home / "index", ignore_errors=True)
    from_the_files = ask()
    assert ask() == from_the_files
    for index in home.glob("index/*.sqlite"):  # Damage that still reads as a well-formed row.
        index.write_bytes(re.sub(rb'(?<=["\n])2026-0', b"2025-0", index.read_bytes()))
    assert ask() == from_the_files
    for index in sorted(filter(Path.is_file, home.glob("index/**/*"))):
        data = bytearray(index.read_bytes())
        in_use = [at for at, byte in enumerate(data) if byte]
        for share, noise in damage if in_use else ():
            start = in_use[int(share * (len(in_use) - 1))]
            data[start : start + len(noise)] = noise
        index.write_bytes(data)
        assert ask() == from_the_files
        if index.suffix != ".sqlite":  # It has all been made anew.
            break


@given(archives, questions, st.sampled_from(["UTC", "Pacific/Kiritimati", "America/Adak"]))
def test_10_the_core_is_pure(archive, question, machine_zone):
    """`now` and the zone are arguments. The machine's clock, zone and locale never reach the core."""
    asked = question.text, "2026-09-30"  # The second looks back from today, whichever day that is.
    here = World.of(files_of(archive))
    expected = [to_data(here.ask(each)) for each in asked]
    elsewhere = World.of(files_of(archive), pace=FakePace(NOW.astimezone(UTC)))
    try:
        with patch.dict(os.environ, TZ=machine_zone, LC_ALL="C"), patch("time.time", side_effect=pytest.fail):
            time.tzset()
            assert [to_data(elsewhere.ask(each)) for each in asked] == expected
    finally:
        time.tzset()
