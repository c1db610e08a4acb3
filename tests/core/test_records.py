"""How a file is dated and divided."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes import World


def source_of(path, text):
    world = World.of({path: text, "zz.md": "keeps the store from being empty"})
    inventory = world.service().sources({})
    assert not [gap for gap in inventory.gaps if gap.code != "date_uncertain"]
    return next(source for source in inventory.sources if source.path == path)


@pytest.mark.parametrize(
    ("path", "text", "day", "basis"),
    [
        ("2026-09-14.md", "text", "2026-09-14", "file_name"),
        ("巡检_2026_09_14.TXT", "text", "2026-09-14", "file_name"),
        ("plan_20260914.md", "text", "2026-09-14", "file_name"),
        ("2026/9.14日报.md", "text", "2026-09-14", "file_name"),
        ("2026-09-14.sync-conflict-20261001-101010-ABC.md", "text", "2026-09-14", "file_name"),
        ("2026-09-01.md", "---\ndate: 2026-09-14\n---\ntext", "2026-09-14", "front_matter"),
        ("a.md", '+++\ndate = "2026-09-14"\n+++\ntext', "2026-09-14", "front_matter"),
        ("a.md", "---\n# a comment\ndate: '2026-09-14' # written late\n---\ntext", "2026-09-14", "front_matter"),
        ("2026-09-14.md", "# Review of 2026-09-01\n\ntext", "2026-09-14", "file_name"),
        ("a.md", "# 日报 2026年9月14日\n\ntext", "2026-09-14", "title"),
        ("2026-09-14/a.md", "text", "2026-09-14", "folder"),
        ("2026/09/14.md", "text", "2026-09-14", "folder"),
        ("2026-09-14.md", "We met on 2026-09-01.\n\n- 2026-09-02\n- 2026-09-03\n", "2026-09-14", "file_name"),
        ("2026-09-14.md", "```\n# 2026-09-02\n# 2026-09-03\n```\n", "2026-09-14", "file_name"),
        ("python 3.11.md", "It was released on 2022-10-24, they say.", "None", None),
        ("9.14日报.md", "text", "None", None),
    ],
)
def test_a_file_is_dated_by_the_first_clue_that_it_has(path, text, day, basis):
    source = source_of(path, text)
    assert (str(source.date), source.date_basis) == (day, basis)
    assert {str(entry.date) for entry in source.entries} == {day}


def test_a_log_is_dated_by_its_markers_and_its_plans_mark_nothing():
    text = "# 2026 日志\n\n## 9月7日\n\na\n\n### 明日计划 9月8日\n\nb\n\n## 9月10日\n\nc\n"
    entries = source_of("log.md", text).entries
    assert [(e.lines, e.date and e.date.day) for e in entries] == [
        ((1, 1), None),
        ((3, 5), 7),
        ((7, 9), 7),
        ((11, 13), 10),
    ]


@pytest.mark.parametrize(
    ("front", "scope"),
    [("", "unknown"), ("scope: personal", "personal"), ("project: kiln", "project"), ("scope: mine", "unknown")],
)
def test_scope_is_only_what_is_declared(front, scope):
    assert source_of("2026-09-14.md", f"---\ntitle: my personal notes\n{front}\n---\ntext").scope == scope


_LINES = [
    "",
    "",
    "---",
    "===",
    "```",
    "# 2026-09-14",
    "## 下一步",
    "### Step",
    "2026-09-13",
    "**9月12日**",
    "date: 2026-09-11",
]
_LINES += [
    "- [ ] task",
    "    code",
    "> # quoted",
    "| a | b |",
    "|---|---|",
    "text",
    "下一步：",
    "+ ### 2026-09-10",
    "\u3000",
]


@given(st.lists(st.sampled_from(_LINES), max_size=14))
def test_entries_cover_every_line_with_text_exactly_once(lines):
    entries = source_of("a.md", "\n".join(lines)).entries
    covered = [number for entry in entries for number in range(entry.lines[0], entry.lines[1] + 1)]
    assert covered == sorted(set(covered))
    assert set(covered) >= {number for number, line in enumerate(lines, start=1) if line.strip()}
    assert len({entry.id for entry in entries}) == len(entries)
