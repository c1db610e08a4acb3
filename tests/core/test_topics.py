"""Search by topic, alone and beside a date. It is 2026-09-15."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qingtian_core import Code, Status
from qingtian_core.credentials import Credential
from tests.fakes import FakePace, FakeReader, World
from tests.samples import quoted

WORDS = st.sampled_from(["alpha", "bravo", "charlie", "delta", "echo"])
OTHERS = {"2026-08-01.md": "整理了釉料配方。", "2026-08-02.md": "Ordered new shelves for the studio."}


def ask(record, question, **arguments):
    return World.of({"2026-09-10.md": record, **OTHERS}).ask(question, **arguments)


@pytest.mark.parametrize(
    ("record", "question"),
    [
        ("二号窑点火成功", "窑"),
        ("二号窑点火成功", "晴天，窑怎么样了？"),
        ("更換溫度探頭", "温度探头"),
        ("更换温度探头", "溫度探頭是什麼時候換的"),
        ("例行检查通过", "检查"),
        ("换了温度\n探头", "温度探头"),
        ("We were deploying the fixes.", "When did we deploy the fix?"),
        ("Bought a spare probe.", "buy probe"),
        ("We exported 1,731 images.", "1,731"),
        ("It cost 12500.50 in all.", "$12,500.50"),
        ("共导出2480张", "2,480张"),
        ("Flashed the ESP32 2.4 build.", "ESP32 2.4"),
        ("Moved to python3 3.11.", "python3 3.11"),
        ("升级到v3.11.7之后", "3.11"),
        ("改了/etc/kiln/config.toml里的端口", "config.toml"),
        ("调用qingtian_memory_query失败", "qingtian_memory_query"),
        ("ＳＥ４０ 对齐", "se40"),
        ("Rewrote it in C++.", "c++"),
        ("The memory leak is back.", "memory leak"),
        ("The NAS was slow.", "NAS"),
        ("tunnel AND token", 'tunnel AND (token) OR * ~"'),
    ],
)
def test_a_topic_is_found(record, question):
    answer = ask(record, question)
    assert (answer.status, answer.interpreted_as, quoted(answer)) == (Status.FOUND, "topic", record)


@pytest.mark.parametrize(
    ("record", "question", "missing"),
    [
        ("部署了新版本", "kubernetes", ("kubernetes",)),
        ("部署了新版本", "kubernetes 部署", ("kubernetes",)),
        ("探头很好，温度正常", "温度计", ()),
        ("共 21731 张", "1731", ("1731",)),
        ("升级到 3.12，共 11 台", "3.11", ("3.11",)),
        ("Rewrote it in C.", "c++", ("c++",)),
        ("the kiln is hot", "kiln-ctl", ("kiln-ctl",)),
        ("password: Zq7xT2mV", "Zq7xT2mV", ("zq7xt2mv",)),
        ("password: Zq7xT2mV", "masked", ("masked",)),
        ("sk-Zq7xT2mV9bK4nR8wL3pD", "sk-Zq7xT2mV9bK4nR8wL3pD", ("[masked]",)),
    ],
)
def test_an_absent_topic_is_no_match_and_names_what_is_missing(record, question, missing):
    answer = ask(record, question)
    assert (answer.status, answer.missing_terms, answer.items, answer.fallback) == (Status.NO_MATCH, missing, (), None)


def test_a_weak_match_is_related_and_the_summary_says_so():
    answer = ask("The deploy went well.", "kubernetes deploy")
    assert (quoted(answer.related), "only in part" in answer.summary) == ("The deploy went well.", True)


def test_a_translation_in_also_stands_for_a_word():
    assert ask("Did a rollback.", "回滚").status is Status.NO_MATCH
    assert ask("Did a rollback.", "回滚", also=["rollback", "revert"]).status is Status.FOUND
    assert ask("Did a rollback.", "数据库集群迁移的审批流程", also=["rollback"]).status is Status.NO_MATCH


def test_the_section_that_answers_comes_first_and_its_file_and_heading_are_context():
    world = World.of(
        {"kiln.md": "## 探头\n\n读数偏高\n\n## 货架\n\n已安装", "wheel.md": "## 探头\n\n读数正常", **OTHERS}
    )
    answer = world.ask("kiln 探头读数")
    assert (answer.items[0].text, answer.items[0].date) == ("## 探头\n\n读数偏高", None)


def test_a_long_section_is_quoted_around_the_lines_that_answer():
    record = "## 下一步\n\n" + "- 例行事项\n" * 900 + "- 更换热电偶\n" + "- 例行事项\n" * 900
    for question in ("热电偶", "9月10日 热电偶"):
        item = ask(record, question, max_chars=200).items[0]
        assert ("热电偶" in item.text, item.cut, item.lines[0] < 903 < item.lines[1]) == (True, True, True)


def test_beside_a_date_the_date_decides_and_other_days_are_related():
    world = World.of({"2026-09-14.md": "写了文档", "2026-09-02.md": "做了回滚"})
    answer = world.ask("昨天 回滚")
    assert (answer.status, answer.missing_terms, quoted(answer.related)) == (Status.FOUND, ("回滚",), "做了回滚")
    answer = world.ask("前天 回滚", fallback_days=0)
    assert (answer.status, quoted(answer.related)) == (Status.NO_MATCH, "做了回滚")


def test_last_time_with_a_topic_is_the_newest_record_that_mentions_it():
    files = {f"2026-08-{day:02}.md": "回滚，回滚，又回滚" for day in range(1, 31)}
    world = World.of(
        files | {"2026-09-02.md": "做了很多事，其中有一次回滚", "2026-09-14.md": "文档", "2026-12-01.md": "回滚"}
    )
    answer = world.ask("上次回滚")
    assert (answer.interpreted_as, {str(item.date) for item in answer.items}) == ("latest", {"2026-09-02"})
    assert world.ask("上次迁移").status is Status.NO_MATCH


def test_scope_and_credential_filter_before_anything_is_counted():
    world = World.of(
        {"a.md": "---\nproject: kiln\n---\nprobe", "b.md": "probe tunnel", "c.md": "---\nscope: personal\n---\ndentist"}
    )
    answer = world.ask("probe", scope="project")
    assert ([source.path for part in (answer, answer.related) for source in part.sources]) == ["a.md", "b.md"]
    elsewhere = world.ask("dentist", scope="project")
    assert elsewhere.missing_terms == ("dentist",)
    assert elsewhere.summary.endswith("not mentioned in that scope: dentist.")
    world.readers["private"] = FakeReader({"d.md": b"zebra"})
    world.restart()
    world.credentials.known["guest"] = Credential("guest", stores=("nas",))
    assert (world.ask("zebra").status, world.ask("zebra", "guest").missing_terms) == (Status.FOUND, ("zebra",))


def test_a_hit_is_read_again_even_if_the_listing_shows_no_change():
    world = World.of({"2026-09-10.md": "probe", **OTHERS})
    listing = world.reader.list(False, None)
    world.reader.list = lambda *_: listing
    assert world.ask("probe").status is Status.FOUND
    world.reader.files["2026-09-10.md"] = b"shelf"
    assert world.ask("probe").status is Status.NO_MATCH


def test_an_unfinished_search_index_is_a_gap_for_a_topic_and_none_for_a_date():
    world = World.of({"2026-09-14.md": "probe", **OTHERS})
    world.ask("昨天")
    world.pace = FakePace(files_in_time=0)
    assert (world.ask("zebra").error.code, world.ask("昨天 zebra").status) == (Code.INDEXING, Status.FOUND)
    assert world.service().verify({"claims": ["zebra"]}).status is Status.FAILED


def dated(texts, month=1):
    return {f"2026-{month + at // 28:02}-{1 + at % 28:02}.md": text for at, text in enumerate(texts)}


@pytest.mark.parametrize(
    ("many", "fewer", "question"),
    [("nginx restart done", "staging ok", "nginx restart staging"), ("重启网关", "测试通过", "重启网关测试")],
)
@pytest.mark.parametrize("max_items", [1, 12, 50])
def test_records_that_tie_are_found_whatever_the_budget(many, fewer, question, max_items):
    world = World.of(dated([many] * 21 + [fewer] * 15))
    assert world.ask(question, max_items=max_items).items[0].text == many


@given(st.lists(st.tuples(st.sets(WORDS, min_size=1), st.integers(1, 14)), max_size=4), st.sets(WORDS, min_size=1))
def test_the_budget_never_decides_whether_a_topic_is_found(groups, asked):
    """The widest budget looks closely at every one of these records."""
    world = World.of(dated([" and ".join(sorted(words)) for words, copies in groups for _ in range(copies)] or ["x"]))
    assert len({world.ask(" ".join(sorted(asked)), max_items=most).status for most in (1, 50)}) == 1


def test_an_old_record_named_after_a_common_topic_or_with_its_very_phrase_comes_first():
    old = {"2025-01-01-kiln.md": "# Kiln manual\n\nHow to fire.", "2025-01-02.md": "alpha bravo charlie together"}
    world = World.of(old | dated(["# Day\n\n## A\n\nalpha kiln\n\n## B\n\nbravo\n\n## C\n\ncharlie"] * 60))
    assert [str(world.ask(asked).items[0].date) for asked in ("kiln", "alpha bravo charlie")] == [
        "2025-01-01",
        "2025-01-02",
    ]


@pytest.mark.parametrize(
    ("record", "present", "absent"),
    [
        ("NAS is 192.168.1.20", "192.168.1.20", "192.168.1.99"),
        ("Wrote to bob@example.com", "bob@example.com", "alice@example.com"),
        ("Commit 9f3cb1755fe1242a", "9f3cb1755fe1242a", "9f3cb1756ab1242a"),
        ("Order SO-2026-1234", "SO-2026-1234", "SO-2026-9999"),
        ("Sent report-2025-03.xlsx", "report-2025-03.xlsx", "report-2026-09.xlsx"),
        ("Sent report_2025-03-04.pdf", "report_2025-03-04.pdf", "report_2026-09-10.pdf"),
        ("call fetchUserProfile", "UserProfile", "UserSettings"),
        ("call fetchUserProfile", "fetch user profile", "fetchProfile"),
        ("New Wi-Fi router", "wifi", "hifi"),
        ("隨著時間，為甚麼延遲", "随着时间", "随身携带"),
    ],
)
def test_a_name_is_found_and_one_that_is_merely_like_it_is_not(record, present, absent):
    assert (quoted(ask(record, present)), ask(record, absent).status) == (quoted(ask(record, record)), Status.NO_MATCH)
    assert ask(record, present).status is Status.FOUND


def test_a_folder_is_context():
    world = World.of({"projects/phoenix/notes.md": "Budget approved", **OTHERS})
    assert world.ask("phoenix budget").status is Status.FOUND
