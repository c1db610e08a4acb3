"""Archives whose dates are known from how they were built, so that answers have an independent check."""

from datetime import date, timedelta

from attrs import frozen
from hypothesis import strategies as st

from tests.fakes import NOW

TODAY = NOW.date()
_HEADINGS = ("下一步", "尚未完成", "已完成", "Decisions", "背景", "Notes", "釉料 recipe")
_WORDS = ("窑炉", "温度探头", "kiln-ctl", "v3.11", "👩‍👩‍👧", "é", "checked", "- [ ] 校准", "长" * 90, "。")

days = st.integers(-1, 12).map(lambda back: TODAY - timedelta(days=back))
lines = st.lists(st.sampled_from(_WORDS), min_size=1, max_size=5).map(" ".join)
sections = st.tuples(st.sampled_from(_HEADINGS), st.lists(lines, min_size=1, max_size=4))
bodies = st.lists(sections, min_size=1, max_size=3).map(
    lambda parts: "".join(f"### {heading}\n\n" + "\n".join(body) + "\n\n" for heading, body in parts)
)


@frozen
class Note:
    path: str
    text: str
    days: frozenset
    named_day: object = None
    """Set if the file's own name holds its full date."""
    line_end: str = "\n"

    @property
    def data(self):
        return self.text.replace("\n", self.line_end).encode()


@st.composite
def _notes(draw, name):
    day, body, line_end = draw(days), draw(bodies), draw(st.sampled_from(["\n", "\r\n"]))
    folder = draw(st.sampled_from(["", "a/", "b/"]))
    other = draw(days.filter(lambda other: other != day))
    path, text, dated, named = draw(
        st.sampled_from(
            [
                (f"{folder}{day}-{name}.md", body, {day}, day),
                (f"{folder}{name}_{day:%Y%m%d}.txt", body, {day}, day),
                (f"{folder}{name}.md", f"---\ndate: {day}\n---\n{body}", {day}, None),
                (f"{folder}{name}.md", f"# 日报 {day.year}年{day.month}月{day.day}日\n\n{body}", {day}, None),
                (f"{folder}{day}/{name}.md", body, {day}, None),
                (f"{folder}{name}.md", f"# Log\n\n## {day}\n\n{body}## {other}\n\n{body}", {day, other}, None),
                (f"{folder}{name}.md", body, set(), None),
            ]
        )
    )
    return Note(path, text, frozenset(dated), named, line_end)


archives = st.integers(1, 6).flatmap(lambda count: st.tuples(*map(_notes, "uvwxyz"[:count])))


@frozen
class Question:
    text: str
    days: tuple


def _range(ends):
    start, end = sorted(ends)
    return Question(f"{start} 到 {end}", tuple(start + timedelta(days=n) for n in range((end - start).days + 1)))


questions = st.one_of(
    st.just(Question("yesterday", (TODAY - timedelta(days=1),))),
    st.just(Question("今天做了什么", (TODAY,))),
    days.map(lambda day: Question(f"what did we do on {day}?", (day,))),
    st.lists(days, min_size=2, max_size=3, unique=True).map(lambda ds: Question("、".join(map(str, ds)), tuple(ds))),
    st.tuples(days, days).map(_range),
)
topics = st.lists(
    st.sampled_from(["窑", "温度探头", "kiln-ctl", "3.11", "checking", "校准", "釉料", "zebra"]), min_size=1, max_size=3
).map(" ".join)
any_questions = st.one_of(
    topics, st.tuples(st.one_of(st.just("上次"), questions.map(lambda q: q.text)), topics | st.just("")).map(" ".join)
)
budgets = st.fixed_dictionaries(
    {"max_items": st.integers(1, 12), "max_chars": st.one_of(st.integers(1, 300), st.integers(300, 6000))}
)


_MALAY_MONTHS = "Januari Februari Mac April Mei Jun Julai Ogos September Oktober November Disember".split()  # noqa: SIM905


def _numeral(number):
    tens, units = divmod(number, 10)
    return ["", "十", "二十", "三十"][tens] + " 一二三四五六七八九"[units].strip()


_SPELLINGS = [
    *(f"{{0:{form}}}".format for form in ("%Y-%m-%d", "%Y%m%d", "%Y_%m_%d", "%Y.%m.%d", "%d %b %Y", "%B %d, %Y")),
    *("{0.year}/{0.month}/{0.day}".format, "{0.year}年{0.month}月{0.day}日".format, "{0:%d-%b-%Y}".format),
    *("{0.year} 年 {0.month} 月 {0.day} 號".format, "{0:%A}, {0:%b} {0.day}th {0.year}".format),
    lambda day: f"{day.day}hb {_MALAY_MONTHS[day.month - 1]} {day.year}",
    lambda day: f"{day:%Y-%m-%d}".translate({code: code + 0xFEE0 for code in range(33, 127)}),
    lambda day: (
        "".join("〇一二三四五六七八九"[int(digit)] for digit in str(day.year))
        + f"年{_numeral(day.month)}月{_numeral(day.day)}日"
    ),
]
spelt_dates = st.builds(
    lambda day, spell: (day, spell(day)), st.dates(date(1990, 1, 1), TODAY), st.sampled_from(_SPELLINGS)
)


def files_of(archive):
    return {note.path: note.data for note in archive}


def parts_of(answer):
    return [part for part in (answer, answer.fallback, answer.related) if part]
