"""How a file is dated and divided."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qingtian_core import Status
from tests.fakes import World
from tests.samples import quoted
from tests.strategies import spelt_dates


def source_of(path, text, **others):
    world = World.of({path: text, "zz.md": "keeps the store from being empty", **others})
    inventory = world.service().sources({})
    assert not [gap for gap in inventory.gaps if gap.code != "date_uncertain"]
    return next(source for source in inventory.sources if source.path == path)


def days_by_line(path, text):
    """For each line that ends in P or Q, the day of September that it is filed under."""
    entries = source_of(path, text).entries
    noted = [number for number, line in enumerate(text.split("\n"), start=1) if line.endswith(("P", "Q"))]
    return [next(e.date and e.date.day for e in entries if e.lines[0] <= number <= e.lines[1]) for number in noted]


@pytest.mark.parametrize(
    "path",
    [
        *("2026-09-14.md", "plan_20260914.md", "巡检_2026-09-14.TXT", "2026-09-14-kiln.md", "2026-09-14-2210.md"),
        *("2026_09_14.md", "2026.9.14.md", "2026-9-14.md", "2026-0914.md", "260914.md", "202609142210.md"),
        *("2026年9月14日.md", "二〇二六年九月十四日.md", "14 Sep 2026.md", "Sep 14th, 2026.md", "14 September 2026.md"),
        *("2026/0914.md", "2026/9.14日报.md", "2026/9.14 日报.md", "2026/日报 9.14.md", "2026/9-14 notes.md"),
        *("2026/26-09-14.md", "2026/RTX 2080 9月14日.md", "2026/2026.09/0914.md", "archive/2026-09/9月14日.md"),
        *("日报/小王/2026-09-14.md", "2025/2026工作日志/9月14日.md", "2026/Sep/Second_Week/Sep 14.md"),
        "2026-09-14.sync-conflict-20261001-101010-ABC.md",
        "2026-09-14 (Ann's conflicted copy 2026-10-01).md",
    ],
)
def test_a_name_dates_a_file(path):
    source = source_of(path, "# Windows Server 2019 迁移\n\ntext")
    assert (source.date, source.date_basis) == (date(2026, 9, 14), "file_name")


@pytest.mark.parametrize(
    "path",
    [
        *("2026-09-14/a.md", "2026/09/14.md", "2026/09/14/a.md", "2026/09/14-kiln.md", "2026/9月/14日.md"),
        *("archive/2026-09/14.md", "2026/2026.09/14 日报.md", "202609/14.md", "2026/Sep/14.md", "2026/09-14/a.md"),
    ],
)
def test_folders_date_a_file(path):
    source = source_of(path, "text")
    assert (source.date, source.date_basis) == (date(2026, 9, 14), "folder")


@pytest.mark.parametrize(
    ("path", "text", "day", "basis"),
    [
        ("2026-09-01.md", "---\ndate: 2026-09-14\n---\ntext", "2026-09-14", "front_matter"),
        ("a.md", '+++\ndate = "2026-09-14"\n+++\ntext', "2026-09-14", "front_matter"),
        ("a.md", "---\n# a comment\ndate: '2026-09-14' # written late\n---\ntext", "2026-09-14", "front_matter"),
        ("a.md", "---\ndate: 2026-09-14 20:00 UTC+8\n---\ntext", "2026-09-14", "front_matter"),
        ("a.md", "---\ndate: 2026-09-13T20:00:00-05:00\n---\ntext", "2026-09-14", "front_matter"),
        ("a.md", "date:: [[Sep 14th, 2026]]\n\n- text", "2026-09-14", "front_matter"),
        ("2026-09-14.md", "# Review of 2026-09-01\n\ntext", "2026-09-14", "file_name"),
        ("2026-09-14.md", "合同期限\n2026-01-01\n2026-12-31\n\n## 下一步\n签字", "2026-09-14", "file_name"),
        ("邮件模板.md", "# 2026-09-14 邮件模板改版\n\ntext", "2026-09-14", "title"),
        ("template-engine-log.md", "# 2026-09-14\n\ntext", "2026-09-14", "title"),
        ("2026/Sep/Third_Week/14.md", "text", "2026-09-14", "folder"),
        ("a.md", "时间：2026年9月14日\n\ntext", "2026-09-14", "title"),
        ("a.md", "# 日报 2026年9月14日\n\ntext", "2026-09-14", "title"),
        ("2026-09-14.md", "We met on 2026-09-01.\n\n- 2026-09-02\n- 2026-09-03\n", "2026-09-14", "file_name"),
        (
            "2026-09-14.md",
            "2026-09-01 kickoff\n\n2026-09-02 10:00 boot\n2026-09-03 10:00 halt",
            "2026-09-14",
            "file_name",
        ),
        ("2026-09-14.md", "```\n# 2026-09-02\n# 2026-09-03\n```\n", "2026-09-14", "file_name"),
        ("python 3.11.md", "It was released on 2022-10-24, they say.", "None", None),
        ("2026/guide.md", "## 1.1 Intro\n\na\n\n## 1.2 Set-up\n\nb", "None", None),
        ("09-14.md", "# 处理 2000 张素材\n\ntext", "None", None),
        ("9.14日报.md", "text", "None", None),
    ],
)
def test_a_file_is_dated_by_the_first_clue_that_it_has(path, text, day, basis):
    source = source_of(path, text)
    assert (str(source.date), source.date_basis) == (day, basis)
    assert {str(entry.date) for entry in source.entries} == {day}


@given(spelt_dates, st.sampled_from(["name", "title", "front matter", "marker"]))
def test_any_spelling_of_a_date_dates_a_record(spelt, place):
    day, spelling = spelt
    path, text = {
        "name": (f"notes {spelling.replace('/', '-')}.md", "text"),
        "title": ("a.md", f"# Notes, {spelling}\n\ntext"),
        "front matter": ("a.md", f"---\ndate: {spelling}\n---\ntext"),
        "marker": ("a.md", f"## 1980-01-01\n\na\n\n## {spelling}\n\ntext"),
    }[place]
    assert source_of(path, text).entries[-1].date == day


@pytest.mark.parametrize("path", ["2026/9.14 kiln.md", "14-09-26.md", "2026.09.14 日报", "2026-09-14.md.gpg"])
def test_a_name_that_may_be_the_days_is_a_gap(path):
    assert World.of({path: "text", "2026-01-01.md": "text"}).ask("昨天").status is Status.FAILED


@pytest.mark.parametrize(
    "path",
    [
        *("2026-09.md", "2026年9月.md", "2026/09.md", "2026/九月.md", "September 2026.md", "2026-W38.md"),
        *("2026/第38周.md", "2026-Q3.md", "2026.09.14-09.20.md", "2026年9月13-14日.md"),
    ],
)
def test_a_name_for_a_range_without_markers_is_offered_as_related(path):
    world = World.of({path: "text"})
    answer = world.ask("昨天")
    assert (answer.status, quoted(answer.related), world.ask("2026-06-14").related) == (Status.NO_MATCH, "text", None)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("log.md", "# 2026.9.13\nP\n# 2026/9/14\nQ"),
        ("log.md", "## Day 3 2026/9/13\nP\n## Day 4 2026/9/14\nQ"),
        ("log.md", "+ ### **2026-09-13**\n  P\n+ ### **2026-09-14**\n  Q"),
        ("log.md", "- ## 2026-09-13\n\t- P\n- ## 2026-09-14\n\t- Q"),
        ("log.md", "##2026-09-13\nP\n##\u30002026-09-14\nQ"),
        ("2026工作日志.txt", "9.13\nP\n\n9.14\nQ"),
        ("2026/log.txt", "9月13日\nP\n9月14日\nQ"),
        ("2026/log.txt", "13/9\nP\n14/9\nQ\n"),
        ("log.md", "**2026/9/13 星期日**\nP\n\n**2026/9/14 星期一**\nQ"),
        ("log.txt", "2026年9月13日16:05:00 P\n2026年9月14日09:00:00 Q"),
        ("log.txt", "2026年9月13日 星期日 晴\nP\n\n2026年9月14日 星期一 雨\nQ"),
        ("log.txt", "2026-09-13 修窑\nP\n\n2026-09-14 校准\nQ"),
        ("log.txt", "2026-09-13：修好了窑，明天继续 P\n2026-09-14：校准了探头，还差一点 Q"),
        ("log.md", "Isnin, 13 September 2026\nP\n\n14hb September 2026\nQ"),
        ("log.md", "## 会议 2026-09-13 窑\nP\n## 会议 2026-09-14 探头\nQ"),
        ("2026/log.md", "## 9.13 修窑\nP\n## 9.14 校准\nQ"),
        ("2026-09.md", "## 13日\nP\n## 14日\nQ"),
        ("2026/09/日志.md", "13号\nP\n14号\nQ"),
        ("a.md", "# 2026年9月工作日志\n\n## 13日\nP\n## 14日\nQ"),
        # The style changes midway.
        ("log.md", "## 2026-09-13\nP\n\n9月14日\nQ"),
        ("log.md", "2026-09-13\nP\n\n## Sep 14\nQ"),
        ("log.md", "## 2026-09-13\nP\n## 日报 2026-09-14 (远程)\nQ"),
        ("log.md", "## 2026-09-13\n### 下一步\n- P\n\n2026-09-14\n\nQ"),
        ("log.md", "## 2026-09-13\nP\n## 2026-09-14 计划与进展\nQ"),
        ("log.txt", "2026年9月13日 星期日\nP\n2026年9月14日 星期一 晴\nQ"),
        ("log.txt", "2026-09-13\nP\n\n2026-09-14 修了炉子，换了探头。Q\n\n2026-09-15\nlater"),
        ("log.md", "### 2026-09-13\n## 完成\nP\n### 2026-09-14\n## 记录\nQ"),
        ("log.txt", "2026-09-13\nP\n~~~~~~~~\n2026-09-14\nQ\n~~~~~~~~\n"),
        ("log.md", "## 2026-09-13\n```\nP\n## 2026-09-14\nQ"),
        ("journal.org", "* 2026-09-13 Sunday\nP\n* 2026-09-14 Monday\nQ"),
        ("工作日志.md", "- 2026-09-13 修好了炉子 P\n- 2026-09-14 换了探头 Q"),
        ("worklog.md", "---\ndate: 2026-09-01\n---\n## 9.13\nP\n## 9.14\nQ"),
        # These dates mark nothing.
        ("log.md", "## 2026-09-13\n\n2026-08-02 03:12:44 ERROR probe\n\nP\n## 2026-09-14\n读数：\n9.12\nQ"),
        ("log.md", "## 2026-09-13\nP\n## 2026-09-14\ntext\n2026/9/16 09:12 worklog 1/2\n\nQ"),
        ("2026-09.md", "## 13日\n## 1号炉\nP\n## 14日\nQ"),
        ("log.md", "## 2026-09-13\n```\n2026-09-01\n```\n| 2026-09-02 |\n|---|\n\n- 2026-09-03\nP\n## 2026-09-14\nQ"),
        ("log.md", "## 2026-09-13\n### 明日计划 9月20日\n2026-09-21\n\n2026-09-22\nP\n## 2026-09-14\nQ"),
        ("log.md", "## 2026-09-13\n### 复盘 2026-09-01 的故障\nP\n## 2026-09-14\n\n## 2026-09-20 计划\nQ"),
        (
            "log.md",
            "## 2026-09-13\n\n2026-09-20 发布\nP\n## 2026-09-14\n\n2026-09-20 is the deadline\n9月21日前完成\nQ",
        ),
        ("log.md", "## 2026-09-13\n3.11\n10.0.0.1\nP\n## 2026-09-14\nQ"),
    ],
)
def test_a_logs_markers_date_its_lines(path, text):
    assert days_by_line(path, text) == [13, 14]


def test_a_week_has_its_weekdays_and_a_log_may_run_newest_first_across_a_new_year():
    assert days_by_line("2026-W38.md", "## Monday\nP\n## 周三\nQ") == [14, 16]
    entries = source_of("log.md", "## 2026-01-02\na\n## 12月31日\nb\n## 12月30日\nc").entries
    assert [str(entry.date) for entry in entries] == ["2026-01-02", "2025-12-31", "2025-12-30"]


@pytest.mark.parametrize(
    ("path", "headings", "last"),
    [
        ("log.md", "2026-01-10 2月1日 9月14日", "2026-09-14"),
        ("2025工作日志.md", "12月30日 12月31日 1月2日", "2026-01-02"),
        ("2026工作日志.md", "12月31日 1月2日 1月5日", "2026-01-05"),
        ("log.md", "2026-09-10 9月14日 9月15日 9月12日", "2026-09-12"),
    ],
)
def test_a_missing_year_follows_the_direction_of_the_log(path, headings, last):
    text = "".join(f"## {heading}\ntext\n" for heading in headings.split())
    assert str(source_of(path, text).entries[-1].date) == last


def test_what_follows_a_logs_days_under_a_higher_heading_is_undated():
    assert days_by_line("log.md", "## 2026-09-13\ntext\n## 2026-09-14\nP\n# 备注\nQ") == [14, None]


def test_a_range_in_a_log_is_related_and_a_logs_title_is_no_days_record():
    world = World.of({"log.md": "# 2026 日志\n\n2026.09.07-09.13\nthe week\n\n2026.09.14\nthe day"})
    assert quoted(world.ask("2026-09-08").related).endswith("the week")
    assert quoted(world.ask("今年")) == "2026.09.14\nthe day"


def test_a_review_of_other_days_is_still_a_record_of_its_own():
    world = World.of({"2026-09-14.md": "# 事故复盘\n\n## 2026-09-10\na\n## 2026-09-11\nb"})
    assert [world.ask(day).status for day in ("2026-09-14", "2026-09-11")] == [Status.FOUND] * 2


@pytest.mark.parametrize(
    ("path", "text", "late"),
    [
        ("2026-09-15.md", "- 01:30 收尾\n  细节\n- 09:00 开会", "- 01:30 收尾\n  细节"),
        ("2026-09-15.md", "## 凌晨1点半\n收尾\n## 上午\n开会", "## 凌晨1点半\n收尾"),
        ("2026-09-15.md", "## 1:30 AM\nwrap\n## 3:30 review\nlater", "## 1:30 AM\nwrap"),
        ("2026-09-15-0130.md", "wrap", "wrap"),
        ("2026-09-15-0001.md", "a serial number", ""),
        ("log.txt", "2026年9月15日1:05:00 收尾\n2026年9月15日16:05:00 开会", "2026年9月15日1:05:00 收尾"),
    ],
)
def test_clock_times_before_five_belong_to_the_night_before(path, text, late):
    assert quoted(World.of({path: text}).ask("昨晚")) == late


def test_an_outline_splits_at_its_branches_and_its_labels_and_tasks_feed_the_checkpoint():
    text = "- 早会\n- 午饭\n- 窑炉\n\t- DONE 校准\n- 下一步\n\t- 换探头\n- TODO 报销\n"
    answer = World.of({"journals/2026_09_14.md": text}).ask("昨天")
    assert [item.lines for item in answer.items] == [(1, 2), (3, 4), (5, 6), (7, 7)]
    state, ids = answer.project_state, [item.id for item in answer.items]
    assert (state.done, state.next, state.open) == ((ids[1],), (ids[2],), (ids[3],))


def test_long_text_without_headings_splits_at_paragraphs_and_its_closing_plan_survives_a_short_budget():
    text = ("记录了一些经过。" * 60 + "\n\n") * 30 + "下一步：更换探头\n"
    world = World.of({"2026-09-14.txt": text})
    assert all(len(item.text) < 2000 for item in world.ask("昨天").items)
    assert "更换探头" in quoted(world.ask("昨天", max_items=1))


@pytest.mark.parametrize(
    "path", ["Templates/daily.md", "日报模板.md", "daily-template.md", "YYYY-MM-DD.md", "_模板/a.md"]
)
def test_a_template_is_no_record(path):
    answer = World.of({path: "# 2026-09-14\n\nexample", "templates/2026-09-12 email template.md": "real"}).ask("昨天")
    assert (answer.status, answer.skipped[0].code, quoted(answer.fallback)) == (Status.NO_MATCH, "template", "real")


def test_a_conflict_copy_is_quoted_and_labelled():
    answer = World.of({"2026-09-14.md": "a", "2026-09-14.sync-conflict-20260915-101010-ABC.md": "b"}).ask("yesterday")
    assert ([source.type for source in answer.sources], "conflict copy" in answer.summary) == (
        ["markdown", "markdown+conflict"],
        True,
    )


@pytest.mark.parametrize(
    ("settings", "content", "path"),
    [
        (".obsidian/daily-notes.json", '{"format": "DD-MM-YYYY"}', "03-04-2026.md"),
        (
            "vault/.obsidian/daily-notes.json",
            '{"format": "YYYY/MMMM/DD ddd", "folder": "/Daily"}',
            "vault/Daily/2026/April/03 Fri.md",
        ),
        (".obsidian/daily-notes.json", '\ufeff{"format": "[Day] MM.DD.YY"}', "Day 04.03.26.md"),
        (
            "logseq/config.edn",
            '{;; :journal/file-name-format "MM_dd_yyyy"\n :journal/file-name-format "dd_MM_yyyy"'
            '\n :journals-directory "d"}',
            "d/03_04_2026.md",
        ),
    ],
)
def test_a_notebooks_own_settings_date_its_daily_notes(settings, content, path):
    assert source_of(path, "text", **{settings: content}).date == date(2026, 4, 3)


@pytest.mark.parametrize("restart", [False, True])
def test_changed_settings_take_effect_at_once_and_name_the_templates(restart):
    world = World.of({"03-04-2026.md": "text", "Meta/Day.md": "# 2026-04-03", ".obsidian/workspace.json": "{}"})
    for order, status in (("DD-MM", Status.FOUND), ("MM-DD", Status.NO_MATCH)):
        world.reader.files[".obsidian/daily-notes.json"] = (
            f'{{"format": "{order}-YYYY", "template": "Meta/Day"}}'.encode()
        )
        answer = world.ask("2026-04-03")
        assert (answer.status, [gap.path for gap in answer.skipped]) == (status, ["Meta/Day.md"])
        if restart:
            world.restart()
    world.reader.files[".obsidian/daily-notes.json"] = b"{"
    assert world.ask("2026-03-04").error.code == "date_uncertain"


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
_LINES += [
    "- 下一步",
    "\t- child",
    "- 01:30 late",
    "09:00",
    "2026-09-09 title",
    "## 会议 9月8日 x",
    "长" * 1300,
    "a:: b",
    "14日",
]


@given(st.sampled_from(["a.md", "2026-09-15.md", "2026-09.md"]), st.lists(st.sampled_from(_LINES), max_size=14))
def test_entries_cover_every_line_with_text_exactly_once(path, lines):
    entries = source_of(path, "\n".join(lines)).entries
    covered = [number for entry in entries for number in range(entry.lines[0], entry.lines[1] + 1)]
    assert covered == sorted(set(covered))
    assert set(covered) >= {number for number, line in enumerate(lines, start=1) if line.strip()}
    assert len({entry.id for entry in entries}) == len(entries)
