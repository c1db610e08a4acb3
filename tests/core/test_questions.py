"""Phrases and the days that they name, asked on Tuesday 2026-09-15."""

from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qingtian_core.days import Conventions, DateOrder
from qingtian_core.questions.reading import interpret
from tests.fakes import KL, NOW


def read(question, now=NOW, order=None):
    return interpret(question, now, Conventions(KL, order))


@pytest.mark.parametrize(
    ("question", "label", "start", "end"),
    [
        ("晴天，昨晚我们做到哪里？", "last_night", "09-14", "09-14"),
        ("last-night", "last_night", "09-14", "09-14"),
        ("Where did we leave off last night?", "last_night", "09-14", "09-14"),
        ("今天", "today", "09-15", "09-15"),
        ("what did I do yesterday", "yesterday", "09-14", "09-14"),
        ("前天", "date", "09-13", "09-13"),
        ("2026-09-12", "date", "09-12", "09-12"),
        ("２０２６年９月１２日", "date", "09-12", "09-12"),
        ("九月十二号做了什么", "date", "09-12", "09-12"),
        ("Sep 12th", "date", "09-12", "09-12"),
        ("13/09/2026", "date", "09-13", "09-13"),
        ("上周五", "date", "09-11", "09-11"),
        ("last Friday", "date", "09-11", "09-11"),
        ("周一", "date", "09-14", "09-14"),
        ("3 days ago", "date", "09-12", "09-12"),
        ("本周", "range", "09-14", "09-15"),
        ("this week", "range", "09-14", "09-15"),
        ("上周 回滚", "range", "09-07", "09-13"),
        ("last week", "range", "09-07", "09-13"),
        ("last 3 days", "range", "09-13", "09-15"),
        ("上个月", "range", "08-01", "08-31"),
        ("9月12日到14日", "range", "09-12", "09-14"),
        ("2026-09-01 to 2026-09-03", "range", "09-01", "09-03"),
        ("between Sep 1 and Sep 3", "range", "09-01", "09-03"),
        ("since Monday", "range", "09-14", "09-15"),
        ("2026-09-20", "future", "09-20", "09-20"),
    ],
)
def test_a_phrase_names_its_days(question, label, start, end):
    reading = read(question)
    assert reading.interpreted_as == label
    assert (str(reading.date_range.start), str(reading.date_range.end)) == (f"2026-{start}", f"2026-{end}")


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("上次", "latest"),
        ("where did we leave off", "latest"),
        ("明天先做什么", "future"),
        ("python 3.11 on port 8765", "none"),
        ("1731 张素材", "none"),
        ("", "none"),
        ("03/04/2026", "ambiguous"),
        ("2026-02-30", "invalid"),
        ("13月1日", "invalid"),
        ("2000-01-01 to 2026-01-01", "invalid"),
        pytest.param("昨晚" * 1001, "invalid", id="too long"),
    ],
)
def test_a_phrase_without_days_says_why(question, kind):
    reading = read(question)
    assert (reading.kind, reading.date_range) == (kind, None)
    assert bool(reading.error) == (kind in ("ambiguous", "invalid"))


def test_a_list_keeps_its_order_and_where_to_look_is_no_topic():
    reading = read("只查询 NAS/IEI Qingtian Memory，往前查询 2026-09-14、09-13、09-12，找最近一次有 source 的记录。")
    assert [day.day for day in reading.days] == [14, 13, 12]
    assert (reading.newest_only, reading.terms) == (True, ())


def test_last_night_is_the_previous_date_even_at_one_in_the_morning():
    assert read("昨晚", datetime(2026, 9, 15, 1, tzinfo=KL)).date_range.start == date(2026, 9, 14)


def test_a_date_without_a_year_is_in_the_past():
    assert read("12月31日").date_range.start == date(2025, 12, 31)


def test_the_configured_order_settles_an_ambiguous_date():
    assert read("03/04/2026", order=DateOrder.DAY_FIRST).date_range.start == date(2026, 4, 3)
    assert read("03/04/2026", order=DateOrder.MONTH_FIRST).date_range.start == date(2026, 3, 4)


@given(
    st.dates(date(1990, 1, 1), date(2026, 9, 15)),
    st.sampled_from(["{:%Y-%m-%d}", "{:%Y%m%d}", "{0.year}/{0.month}/{0.day}", "{0.year}年{0.month}月{0.day}日"]),
    st.sampled_from(["{}", "晴天，{}做了什么？", "what happened on {}?"]),
)
def test_a_written_date_reads_back_as_itself(day, spelling, frame):
    assert read(frame.format(spelling.format(day))).asked_days() == (day,)


_PIECES = (
    "上 周 月 年 日 号 前 天 到 、 , - / . : 0 1 12 31 2026 9999 十 三 last ago since Sep of Friday 昨晚 \ud800 \0"
)


@given(st.lists(st.sampled_from([*_PIECES.split(" "), " "]), max_size=9).map("".join))
def test_no_question_crashes_the_grammar(question):
    reading = read(question)
    assert reading.date_range is None or reading.date_range.start <= reading.date_range.end
