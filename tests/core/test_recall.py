"""The rules of an answer, each on the smallest store that shows it. It is 2026-09-15."""

import pytest

from qingtian_core import Code, Status
from qingtian_core.credentials import Credential, Operation
from tests.fakes import FakePace, FakeReader, World
from tests.samples import KILN, quoted


def test_last_night_takes_in_the_small_hours_and_yesterday_does_not():
    world = World.of({"2026-09-15.md": "## 01:30\n\nlate\n\n## 09:00\n\nmorning\n", "2026-09-15-b.md": "no time"})
    night = world.ask("昨晚")
    assert (night.status, quoted(night)) == (Status.FOUND, "## 01:30\n\nlate")
    assert ([day.day for day in night.dates_read], night.items[0].date.day) == ([14], 15)
    assert world.ask("昨天").status is Status.NO_MATCH


def test_the_latest_record_may_be_very_old_and_is_never_in_the_future():
    answer = World.of({"2019-01-01.md": "old", "2026-12-01.md": "ahead"}).ask("上次")
    assert (answer.status, quoted(answer)) == (Status.FOUND, "old")


def test_a_question_about_tomorrow_gets_the_latest_plan():
    answer = World.of({"2026-09-12.md": KILN}).ask("明天先做什么")
    assert (answer.interpreted_as, len(answer.project_state.next)) == ("future", 1)


def test_the_fallback_of_a_future_date_starts_today():
    answer = World.of({"2026-09-15.md": "now", "2026-09-18.md": "ahead"}).ask("2026-09-20")
    assert (answer.status, quoted(answer.fallback)) == (Status.NO_MATCH, "now")


def test_a_question_without_a_date_or_a_topic_is_refused_and_audited():
    world = World.of({"2026-09-12.md": KILN})
    answer = world.ask("晴天，我们呢？")
    assert (answer.status, answer.error.code) == (Status.REFUSED, Code.NOTHING_ASKED)
    assert world.audit.conclusions[answer.receipt].status is Status.REFUSED


def test_topic_words_rank_the_items_and_absent_ones_are_named():
    answer = World.of({"2026-09-14.md": KILN + "\n## 杂项\n\n做了回滚\n"}).ask("昨天 回滚 tunnel")
    assert (answer.status, answer.items[0].heading, answer.missing_terms) == (Status.FOUND, "杂项", ("tunnel",))


def test_dates_given_as_arguments_replace_those_in_the_question():
    world = World.of({"2026-09-12.md": "a", "2026-09-14.md": "b"})
    assert quoted(world.ask("昨天", date_from="2026-09-12", date_to="2026-09-13")) == "a"
    assert quoted(world.ask("", date_from="2026-09-13")) == "b"


def test_a_long_range_lists_only_quoted_and_failed_days():
    world = World.of({"2026-03-01.md": "a", "2026-04-01.md": "b"})
    world.reader.unreadable = {"2026-04-01.md"}
    assert [(day.date.month, day.status) for day in world.ask("今年").days] == [(3, "found"), (4, "failed")]


def test_a_short_budget_goes_to_the_checkpoint_in_turns_with_the_later_section_first():
    headings = ["背景", "决定", "已完成", "待办", "下一步 A", "下一步 B"]
    world = World.of({"2026-09-14.md": "".join(f"## {heading}\n\ntext\n\n" for heading in headings)})
    order = []
    for most in range(1, 7):
        order += {item.heading for item in world.ask("昨天", max_items=most).items} - set(order)
    assert order == ["下一步 B", "待办", "已完成", "决定", "下一步 A", "背景"]


def test_task_marks_make_a_checkpoint_and_plain_notes_have_none():
    state = World.of({"2026-09-14.md": "## A\n\n- [ ] one\n\n## B\n\n- [x] two\n"}).ask("昨天").project_state
    assert (len(state.open), len(state.done), state.next) == (1, 1, ())
    assert World.of({"2026-09-14.md": "plain"}).ask("昨天").project_state is None


def test_a_scope_filter_offers_entries_of_unknown_scope_as_related():
    world = World.of({"2026-09-14.md": "undeclared", "2026-09-14-b.md": "---\nproject: kiln\n---\nbound"})
    answer = world.ask("yesterday", scope="personal")
    assert (answer.status, quoted(answer.related)) == (Status.NO_MATCH, "undeclared")
    assert "unknown or mixed scope" in answer.summary


@pytest.mark.parametrize(
    ("path", "question", "status"),
    [
        ("2026-09-14.pdf", "昨天", "failed"),
        ("2026-09-14.pdf", "2026-09-12", "found"),
        ("2026-09-14.pdf", "上次", "partial"),
        ("report.docx", "2026-09-12", "partial"),
        ("2026-09-14.xlsx", "昨天", "failed"),
        ("prices.xlsx", "昨天", "no_match"),
        ("2026-09-14.png", "昨天", "no_match"),
        ("9.14日报.md", "昨天", "failed"),
        ("9.14日报.md", "前天", "no_match"),
    ],
)
def test_a_file_that_may_be_the_days_record_is_never_taken_for_no_record(path, question, status):
    assert World.of({"2026-09-12.md": KILN, path: "content"}).ask(question).status == status


def test_a_record_without_a_year_is_quoted_as_related_with_the_way_to_date_it():
    answer = World.of({"9.14日报.md": "content"}).ask("昨天")
    assert (quoted(answer.related), answer.error.code) == ("content", Code.DATE_UNCERTAIN)
    assert "YYYY-MM-DD" in answer.error.message


def test_one_lost_store_makes_the_others_answer_partial():
    world = World.of({"2026-09-14.md": KILN})
    world.readers["laptop"] = FakeReader({})
    answer = world.ask("昨天")
    assert (answer.status, answer.stores_read, answer.gaps[0].code) == (Status.PARTIAL, ("nas",), Code.STORE_EMPTY)
    assert world.ask("昨天", store=["nas"]).status is Status.FOUND


def test_files_that_there_was_no_time_for_are_a_gap_until_they_are_read():
    world = World.of({f"2026-09-0{day}.md": "text" for day in range(1, 6)}, pace=FakePace(files_in_time=2))
    assert world.ask("昨天").error.code is Code.INDEXING
    world.pace = FakePace()
    assert world.ask("昨天").status is Status.NO_MATCH


def test_a_file_redated_behind_an_unchanged_stamp_is_not_quoted_for_its_old_day():
    world = World.of({"a.md": "---\ndate: 2026-09-14\n---\ntext"})
    listing = world.reader.list(False, None)
    world.reader.list = lambda *_: listing
    assert world.ask("昨天").status is Status.FOUND
    world.reader.files["a.md"] = b"---\ndate: 2026-09-13\n---\ntext"
    assert world.ask("昨天").status is Status.NO_MATCH


@pytest.mark.parametrize("restarted", [False, True], ids=["running", "restarted"])
@pytest.mark.parametrize("meanwhile", [{}, {"2026-09-14.md": b""}], ids=["missing", "empty"])
@pytest.mark.parametrize("nth", [1, 2], ids=["when listed", "when read"])
def test_a_file_in_the_middle_of_a_save_is_looked_for_again(restarted, meanwhile, nth):
    world = World.of({"2026-09-01.md": "text", "2026-09-14.md": "before"})
    world.ask("昨天")
    if restarted:
        world.restart()
    calls = []

    def save(name):
        calls.extend([name] * name.startswith("reader."))
        during = nth <= len(calls) < nth + 3
        state = meanwhile if during else {"2026-09-14.md": b"before" if len(calls) < nth else b"after"}
        world.reader.files = {"2026-09-01.md": b"text", **state}

    world.on_call = save
    assert quoted(world.ask("昨天")) == "after"


def test_a_missing_file_that_there_is_no_time_to_look_for_again_is_a_gap():
    world = World.of({"2026-09-01.md": "text", "2026-09-14.md": "text"})
    world.ask("昨天")
    del world.reader.files["2026-09-14.md"]
    world.pace = FakePace(files_in_time=0)
    assert world.ask("昨天").error.code is Code.FILE_CHANGING
    world.pace = FakePace()
    assert world.ask("昨天").status is Status.NO_MATCH


def test_a_day_with_many_files_follows_their_deletion():
    world = World.of({"2026-09-01.md": "text"} | {f"2026-09-14 no{n}.md": "text" for n in range(30)})
    assert "30 records" in world.ask("yesterday").summary
    world.reader.files = {"2026-09-01.md": b"text"}
    assert world.ask("yesterday").status is Status.NO_MATCH


def test_a_store_past_the_cap_fails(monkeypatch):
    monkeypatch.setattr("qingtian_core.limits.FILES_IN_A_STORE", 2)
    assert World.of(dict.fromkeys(["a.md", "b.md", "c.md"], "text")).ask("昨天").error.code is Code.STORE_TOO_LARGE


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"max_items": 51}, "limit_exceeded"),
        ({"max_chars": 24_001}, "limit_exceeded"),
        ({"fallback_days": 367}, "limit_exceeded"),
        ({"query": "昨" * 2001}, "limit_exceeded"),
        ({"date_from": "2000-01-01"}, "limit_exceeded"),
        ({"max_items": 0}, "invalid_argument"),
        ({"max_items": True}, "invalid_argument"),
        ({"max_items": "5"}, "invalid_argument"),
        ({"query": None}, "invalid_argument"),
        ({"query": ["昨天"]}, "invalid_argument"),
        ({"path": "/etc"}, "invalid_argument"),
        ({"scope": "everything"}, "invalid_argument"),
        ({"date_from": "2026-09-14", "date_to": "2026-09-01"}, "invalid_argument"),
        ({"date_from": "2026-02-30"}, "date_invalid"),
        ({"store": ["other"]}, "unknown_store"),
    ],
)
def test_a_bad_argument_is_refused_before_any_read(arguments, code):
    world = World.of({"2026-09-14.md": KILN})
    answer = world.service().query({"query": "昨天", **arguments})
    assert (answer.status, answer.error.code) == (Status.REFUSED, code)
    assert not [call for call in world.calls if call.startswith("reader.")]


@pytest.mark.parametrize(
    ("credential", "code"),
    [
        (None, "unauthenticated"),
        (Credential("guest", revoked=True), "unauthenticated"),
        (Credential("guest", operations=(Operation.SOURCES,)), "forbidden"),
        (Credential("guest", stores=()), "no_store"),
    ],
)
def test_a_credential_that_may_not_ask_is_refused_and_the_refusal_recorded(credential, code):
    world = World.of({"2026-09-14.md": KILN})
    world.credentials.known["guest"] = credential
    answer = world.ask("昨天", "guest")
    assert answer.error.code == world.audit.admissions[answer.receipt].denied == code
