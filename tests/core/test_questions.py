"""Phrases and the days that they name, asked on Tuesday 2026-09-15."""

from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qingtian_core.days import Conventions, DateOrder
from qingtian_core.questions.reading import interpret
from qingtian_core.questions.subject import names_a_topic
from tests.fakes import KL, NOW
from tests.strategies import spelt_dates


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


# Days, then phrases for them. A date without a year is in 2026, and ".." makes a range.
PHRASES = """
09-14: 琴晚做到邊 | 尋日做咗啲咩 | apa kita buat semalam | malam tadi | petang semalam | 昨天 morning | 昨天下午3点
09-14: hari Isnin | 9月14日周一 | Monday, 14 September | 9.14 做了什么 | v2.4 on 9/14 | python 3.11 and yesterday
09-15: 今朝 | pagi tadi | 3小时前 | 下午做了什么 | 今天凌晨 | half an hour ago
09-13: 前日 | kelmarin | 前天晚上 | a couple of days ago | 上周日 | 9月14日的前一天 | the day before yesterday
09-12: 12号 | the 12th | 12hb | 三日前 | tiga hari yang lalu | 大前天 | 2 days before yesterday | September twelfth
09-11: 上個禮拜五 | Jumaat lepas | Jumaat minggu lepas | Friday last week | last Friday night | last 周五
09-03: dua belas hari lepas | 十二天前 | twelve days ago | on the 3rd
08-28: last Friday of August | 八月廿八號 | 28hb Ogos | August twenty-eighth
2025-09-15: 去年今天 | this time last year
09-12..09-13: 上周末 | 周末做了什么 | last weekend | hujung minggu lepas
09-07..09-13: minggu lepas | 第37周 | 2026-W37 | week of Sep 7 | 9月7日那周 | 9月第二周 | 上周日志
08-31..09-06: 两周前 | the week before last | dua minggu lepas | 上上个星期
09-07..09-11: 上周一到五 | 上周一至周五 | Monday to Friday last week
09-13..09-15: 呢三日 | 三天内 | dalam 3 hari lepas | 3 hari terakhir | past three days | 近3日
09-14..09-15: sejak Isnin | 由禮拜一到而家 | 周一以来 | earlier this week | 周一到周五 | 从昨天下午两点到明天
09-12..09-14: 12号到昨天 | 12-14 Sep | Sep 12-14, 2026 | dari 12 hingga 14 September | from the 12th to yesterday
09-11..09-15: 9月10日之后 | after Sep 10 | selepas 10 September
09-01..09-10: 月初 | 9月上旬 | early September | awal bulan ini
08-11..08-20: 8月中旬 | mid-August | pertengahan Ogos
08-21..08-31: 上个月底 | 月尾 | end of last month | hujung bulan lepas
08-29..08-31: 8月最后三天 | last 3 days of August
08-16..08-31: 8月下半月 | second half of August
07-01..08-31: 7到8月 | 7-8月 | Jul-Aug | from July to August
04-01..06-30: 上季度 | 二季度 | Q2做了什么 | last quarter | suku kedua | the second quarter
01-01..06-30: 上半年 | H1 | first half of 2026
01-01..09-15: 年初至今 | year to date | tahun ini
03-01..03-31: bulan Mac | last March | 半年前 | in March
2025-07-01..2025-09-30: 去年第三季度 | Q3 2025 | suku ketiga 2025 | 2025年7月到9月 | July to September 2025
2025-01-01..2025-12-31: 舊年 | 二〇二五年 | in 2025 | tahun 2025 | in twenty twenty-five
none: 3号机的问题 | 目前天气 | 以前天天加班 | 线上周报 | 明天科技的合同 | 花了3天 | 每周一的例会 | 春节活动方案
none: 升级到3.11了吗 | 192.168.1.10 | port 2022 | 2000张素材 | the Q3 ERP pack | it may fail | the 3rd attempt
none: bought 3 Mac minis | 24/7 monitoring | Christmas campaign
09-12..09-13: 上周后两天 | 上周六日
09-01..09-03: 9月1日起三天 | 3 days from Sep 1 | 这个月头三天
09-11..09-13: 9月10日后三天
09-11: 9月10号的第二天
09-08: 上周同一天 | same day last week
09-13: hari Minggu lepas
09-14: 昨天的版本 2026.9.6 | yesterday ticket 20260901 | 昨天 2024 预算 | 昨天 5/10 测试通过了吗
09-14: yesterday's h2 database | 2026-09-14T23:30:00
2025-09-01..2025-09-30: Sep '25
none: 3.11 | 工作日志
invalid: 最近5个工作日 | 一个半月前做到哪里 | yesterday and two Fridays ago | 不是昨天，是前天 | 上周四五
invalid: 2026-09-14T23:30:00Z
latest: kali terakhir | 现在进度如何 | 上次我们干到哪儿了？麻烦简单说说
future: 聽日要做咩 | minggu depan | next Friday | 3天后
2016-09-07..09-14: 截至昨天的进度 | progress up to yesterday | 9月15日之前 | before today
invalid: except last week | last weekend before Sep 10 | 前几天 | the other day | 中秋节做了什么 | 9999-12-31
invalid: 9月14日周五 | 二月的第六周
ambiguous: 26-09-14 | 3/4
"""


@pytest.mark.parametrize(
    ("phrase", "days"),
    [
        (phrase, line.partition(": ")[0])
        for line in PHRASES.strip().splitlines()
        for phrase in line.partition(": ")[2].split(" | ")
    ],
)
def test_each_language_names_time_in_its_own_ways(phrase, days):
    reading = read(phrase)
    ends = dict.fromkeys((reading.date_range.start, reading.date_range.end)) if reading.date_range else [reading.kind]
    assert ("..".join(map(str, ends)).replace("2026-", ""), reading.days) == (days, None)


def test_a_list_keeps_its_order_and_where_to_look_is_no_topic():
    reading = read("只查询 NAS/IEI Qingtian Memory，往前查询 2026-09-14、09-13、09-12，找最近一次有 source 的记录。")
    assert [day.day for day in reading.days] == [14, 13, 12]
    assert (reading.newest_only, names_a_topic(reading.subject)) == (True, False)


def test_last_night_is_the_previous_date_even_at_one_in_the_morning():
    assert read("昨晚", datetime(2026, 9, 15, 1, tzinfo=KL)).date_range.start == date(2026, 9, 14)


def test_a_date_without_a_year_is_in_the_past():
    assert read("12月31日").date_range.start == date(2025, 12, 31)


def test_the_configured_order_settles_an_ambiguous_date():
    assert read("03/04/2026", order=DateOrder.DAY_FIRST).date_range.start == date(2026, 4, 3)
    assert read("03/04/2026", order=DateOrder.MONTH_FIRST).date_range.start == date(2026, 3, 4)


@given(spelt_dates, st.sampled_from(["{}", "晴天，{}做了什么？", "what happened on {}?", "apa kita buat pada {}"]))
def test_any_spelling_of_a_date_reads_back_as_itself(spelt, frame):
    day, spelling = spelt
    assert read(frame.format(spelling)).asked_days() == (day,)


_PIECES = """上 周 月 年 日 号 前 天 到 、 , - / . : 0 1 12 31 2026 9999 十 三 昨晚 \ud800 \0
    第 周末 季度 半年 底 最后 之后 那周
    前一天 每 小时 last ago since Sep of Friday the first week between and Q3 W37 now minggu lepas hb puluh"""


@given(st.lists(st.sampled_from(_PIECES.split()), max_size=9), st.sampled_from(["", " "]))
def test_no_question_crashes_the_grammar(pieces, space):
    reading = read(space.join(pieces))
    assert reading.date_range is None or reading.date_range.start <= reading.date_range.end
