"""Verifying claims and comparing days. It is 2026-09-15."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qingtian_core import Code, Missing, Status
from qingtian_core.credentials import Credential
from tests.fakes import FakeReader, World
from tests.strategies import archives, files_of


def verify(world, *claims, **arguments):
    return world.service().verify({"claims": claims, **arguments})


@pytest.mark.parametrize(
    ("record", "claim"),
    [
        ("跑了 FRO P2B checkpoint", "fro p2b Checkpoint"),
        ("共１７３１张素材", "1731 张素材"),
        ("共 1,731 张", "1731"),
        ("更換溫度探頭", "更换温度探头"),
        ("-   `3 个 registry` 目录", "3个registry目录"),
        ("the **dry** _run_ passed", "dry-run passed"),
        ("> the alignment of\n> two lines", "alignment of two lines"),
        ("更换温度\n    探头", "“温度探头”。"),
        ("约 22:46:03 完成", "22:46"),
        ("Q3 ERP + D3", "q3 erp+d3"),
        ("A ↔ SE 40", "a↔se40"),
        ("好了，收工", "好了,收工"),
    ],
)
def test_a_phrase_is_mentioned_whatever_its_case_width_script_spacing_or_emphasis(record, claim):
    (checked,) = verify(World.of({"2026-09-14.md": record}), claim).claims
    assert (checked.status, checked.items[0].text) == ("mentioned", record)


@pytest.mark.parametrize(
    ("record", "claim"),
    [
        ("共 21731 张", "1731"),
        ("共 17312 张，1731.5 元，17 31", "1731"),
        ("ERP is in the Q3 pack", "Q3 ERP pack"),
        ("a category", "cat"),
        ("we deployed it", "deploy it"),
        ("温度，探头", "温度探头"),
        ("- dry\n- run", "dry run"),
        ("dry\n\nrun", "dry run"),
        ("22.46", "22:46"),
        ("abc", "a.c"),
        ("password: Zq7xT2mV", "password: Zq7xT2mV"),
    ],
)
def test_scattered_words_and_parts_of_words_are_not(record, claim):
    verification = verify(World.of({"2026-09-14.md": record}), claim)
    assert (verification.status, verification.claims[0].status) == (Status.NO_MATCH, "not_mentioned")
    assert "Zq7x" not in repr(verification)


@given(archives, st.data())
def test_any_line_of_a_record_is_mentioned(archive, data):
    lines = [line for note in archive for line in note.text.split("\n") if any(map(str.isalnum, line))]
    assert verify(World.of(files_of(archive)), data.draw(st.sampled_from(lines))).status is Status.FOUND


def test_a_phrase_that_wraps_where_a_long_section_is_cut_is_still_mentioned():
    record = "\n".join(f"end{n} some filler words for length start{n}" for n in range(200))
    claims = [f"start{n} end{n + 1}" for n in range(20, 70)]
    assert verify(World.of({"a.md": record}), *claims).status is Status.FOUND


def test_a_refuted_claim_is_mentioned_on_its_day_in_its_section_and_not_confirmed():
    refutation = "## 核对\n\n对话声称有 1731 张素材。\n\n没有任何记录支持。"
    world = World.of({"2026-09-15.md": refutation + "\n\n## 其他\n\n无", "2026-09-12.md": "text"})
    assert verify(world, "1731", when="2026-09-14").claims[0].status == "not_mentioned"
    verification = verify(world, "1731")
    assert verification.claims[0].items[0].text == refutation
    assert "mentioned on 2026-09-15, not confirmed" in verification.summary
    assert [source.path for source in world.audit.conclusions[verification.receipt].sources] == ["2026-09-15.md"]


def test_last_night_takes_in_the_small_hours():
    world = World.of({"2026-09-15.md": "## 01:30\n\nlate\n\n## 09:00\n\nmorning"})
    assert [claim.status for claim in verify(world, "late", "morning", when="昨晚").claims] == [
        "mentioned",
        "not_mentioned",
    ]


@pytest.mark.parametrize(
    ("claims", "when", "whole", "each"),
    [
        (["probe"], None, "found", ["mentioned"]),
        (["probe", "zebra"], None, "partial", ["mentioned", "unknown"]),
        (["zebra"], None, "failed", ["unknown"]),
        (["probe", "zebra"], "昨天", "no_match", ["mentioned", "not_mentioned"]),
    ],
)
def test_a_gap_makes_an_unmentioned_claim_unknown(claims, when, whole, each):
    world = World.of({"2026-09-14.md": "probe", "2026-03-01.md": "unread"})
    world.reader.unreadable = {"2026-03-01.md"}
    verification = verify(world, *claims, when=when)
    assert (verification.status, [claim.status for claim in verification.claims]) == (whole, each)


def test_fifty_claims_stay_within_the_caps():
    world = World.of({f"2026-09-{day:02}.md": " ".join(f"word{n}" for n in range(999)) for day in range(1, 9)})
    verification = verify(world, *(f"word{n}" for n in range(500, 550)))
    assert (len(verification.items), verification.truncated) == (50, True)
    assert all(claim.claim in claim.items[0].text for claim in verification.claims)
    assert sum(len(item.text) for item in verification.items) <= 24_000


@pytest.mark.parametrize(
    ("claims", "when", "code"),
    [
        ([], None, "nothing_asked"),
        (["a", "?"], None, "nothing_asked"),
        (["a"] * 51, None, "limit_exceeded"),
        (["a"], "kiln", "date_required"),
    ],
)
def test_claims_that_cannot_be_checked_are_refused(claims, when, code):
    assert verify(World.of({"a.md": "a"}), *claims, when=when).error.code == code


DAYS = {
    "2026-09-12.md": "## 已完成\n- 订货\n## 下一步\n1. 更换温度探头\n2. Calibrate the kiln\n3. 写文档\n4. 报销",
    "2026-09-14.md": "- [x] 订货\n- [x] 已更换温度探头\n- [ ] 报销\n- [ ] 联系供应商\n\n## Done\n- Calibrated kiln",
}


def compare(world, baseline="2026-09-12", candidate="昨天", credential="local"):
    return world.service(credential).compare({"baseline": baseline, "candidate": candidate})


def test_a_comparison_cites_what_was_completed_added_dropped_and_is_still_open():
    world = World.of(DAYS)
    comparison = compare(world)
    changes = comparison.changes
    assert [
        [item.text for item in items]
        for items in (changes.completed, changes.added, changes.dropped, changes.still_open)
    ] == [
        ["- [x] 已更换温度探头", "- Calibrated kiln"],
        ["- [ ] 联系供应商"],
        ["3. 写文档"],
        ["- [ ] 报销"],
    ]
    assert (changes.dropped[0].lines, changes.dropped[0].source) == ((6, 6), comparison.baseline.sources[0].id)
    assert (comparison.status, comparison.changed_fields) == (Status.FOUND, ("date", "text", "next", "open", "done"))
    assert world.audit.admissions[comparison.receipt].operation == "compare"
    by_id = compare(world, comparison.baseline.sources[0].id, comparison.candidate.sources[0].id)
    assert (by_id.changes, compare(world, "昨天", "上次").changed_fields) == (changes, ())


def test_the_baseline_is_read_first():
    world, order = World.of(DAYS), []
    compare(world)
    read = world.reader.read
    world.reader.read = lambda paths, timeout: order.extend(paths) or read(paths, timeout)
    compare(world, "2026-09-14", "2026-09-12")
    assert order == ["2026-09-14.md", "2026-09-12.md"]


def test_a_missing_or_hidden_side_is_no_match_and_an_unread_one_has_its_own_failure():
    world = World.of(DAYS)
    world.readers["private"] = FakeReader({"a.md": b"text"})
    world.credentials.known["guest"] = Credential("guest", stores=("nas",))
    hidden = world.service().sources({"store": "private"}).sources[0].id
    for baseline in ("2026-09-01", hidden, "s" + "0" * 16):
        comparison = compare(world, baseline, credential="guest")
        assert (comparison.status, comparison.baseline, comparison.comparable) == (Status.NO_MATCH, Missing(), False)
    world.reader.unreadable = {"2026-09-12.md"}
    assert compare(world).error.code is Code.COMPARE_UNAVAILABLE
    assert [compare(world, text).status for text in ("上周", "kiln", "/etc/passwd")] == [Status.REFUSED] * 3


@pytest.mark.parametrize(
    ("record", "claim"),
    [
        ("the roll-\nback is done", "rollback is done"),
        ("new Wi-Fi router", "WiFi router"),
        ("new WiFi router", "Wi-Fi router"),
        ("see [the runbook](https://example.com/a) for the steps", "see the runbook for the steps"),
        ("a <b>bold</b> move", "bold move"),
        ("snake\\_case team", "snake_case team"),
        ("我們看著他", "看着他"),
        ("**a** " * 3000 + "needle here " + "blah " * 3000, "needle here"),
    ],
    ids=lambda text: text[:20],
)
def test_a_claim_is_matched_as_the_record_is_displayed_and_the_quote_shows_it(record, claim):
    (checked,) = World.of({"2026-09-10.md": record}).service().verify({"claims": [claim]}).claims
    assert checked.status == "mentioned"
    assert checked.items[0].text == record or claim in checked.items[0].text


@pytest.mark.parametrize(
    ("before", "after", "changes"),
    [
        ("## 甲\n- [ ] 写测试\n## 乙\n- [ ] 写测试", "## 甲\n- [ ] 写测试\n## 乙\n- [x] 写测试", (1, 0, 0, 1)),
        ("- [ ] 校准探头", "## 已完成\n- [x] 校准探头\n## 下一步\n- [ ] 校准探头", (1, 0, 0, 1)),
        ("## 下一步\n- 更换温度探头", "## 已完成\n- 温度探头已更换", (1, 0, 0, 0)),
        ("## 下一步\n- 修复登录\n- 备份数据库", "## 下一步\n- ~~修复登录~~\n- [-] 备份数据库", (0, 0, 2, 0)),
    ],
)
def test_tasks_with_the_same_words_and_cancelled_ones_are_told_apart(before, after, changes):
    service = World.of({"2026-09-10.md": before, "2026-09-11.md": after}).service()
    found = service.compare({"baseline": "2026-09-10", "candidate": "2026-09-11"}).changes
    assert tuple(map(len, (found.completed, found.added, found.dropped, found.still_open))) == changes
