"""The evening that the product was built for, through every front door, from a folder and from a share."""

import shutil
from hashlib import sha256

import pytest

from tests.doors.doors import DOORS
from tests.samples import EVENING, LAST_NIGHT, ON_THE_15TH, ON_THE_16TH, TWO_RECORDS, snapshot, write

pytestmark = pytest.mark.parametrize("ask", DOORS.values(), ids=DOORS)


@pytest.fixture(params=["folder", "share"])
def place(request, tmp_path):
    if request.param == "folder":
        return tmp_path / "nas", tmp_path / "nas"
    samba = request.getfixturevalue("samba")
    return samba.folder / "nas", samba.location("nas")


@pytest.fixture
def nas(place):
    return write(place[0], TWO_RECORDS)


@pytest.fixture
def location(place, nas):
    return place[1]


def texts(answer):
    return "\n".join(item["text"] for item in answer["items"])


def test_a_night_without_a_record_is_no_match_with_the_nearest_under_fallback(ask, location):
    answer = ask(location, ON_THE_15TH, LAST_NIGHT)
    fallback = answer.pop("fallback")
    assert answer.pop("receipt")
    assert answer == {
        "status": "no_match",
        "summary": "nas 中没有 2026-09-14 的记录。最近的较早记录是 2026-09-12 的。",
        "interpreted_as": "last_night",
        "timezone": "Asia/Kuala_Lumpur",
        "date_range": {"start": "2026-09-14", "end": "2026-09-14"},
        "stores_read": ["nas"],
        "dates_read": ["2026-09-14"],
        "days": [{"date": "2026-09-14", "status": "no_match"}],
        **{name: [] for name in ("sources", "items", "omitted", "missing_terms", "gaps", "skipped")},
        **dict.fromkeys(("items_returned", "gaps_total", "skipped_total"), 0),
        **dict.fromkeys(("project_state", "related", "error")),
        "truncated": False,
    }
    assert fallback["status"] == "found"
    assert fallback["days"] == [{"date": "2026-09-13", "status": "no_match"}, {"date": "2026-09-12", "status": "found"}]
    assert [(s["path"], s["date_basis"], s["role"]) for s in fallback["sources"]] == [
        ("2026/2026-09-12-kiln.md", "file_name", "episode")
    ]
    plan = fallback["items"][-1]
    assert (plan["heading"], plan["lines"], plan["text"]) == ("下一步", [7, 9], "## 下一步\n\n- 更换温度探头")
    assert fallback["project_state"]["next"] == [plan["id"]]


def test_looking_back_day_by_day_quotes_only_the_latest_with_a_record(ask, location):
    question = "只查询 NAS/IEI Qingtian Memory，往前查询 2026-09-14、09-13、09-12，找最近一次有 source 的记录。"
    answer = ask(location, ON_THE_15TH, question)
    assert [day["status"] for day in answer["days"]] == ["no_match", "no_match", "found"]
    assert ({item["date"] for item in answer["items"]}, answer["missing_terms"]) == ({"2026-09-12"}, [])


def test_the_next_morning_gets_the_whole_plan_and_a_short_budget_keeps_the_checkpoint(ask, location):
    answer = ask(location, ON_THE_16TH, "last-night")
    assert (answer["status"], answer["truncated"]) == ("found", True)
    assert EVENING[EVENING.index("## 15.") : EVENING.index("\n\n## 16.")] in texts(answer)
    short = texts(ask(location, ON_THE_16TH, "last-night", max_chars=400))
    assert all(part in short for part in ("已确认成功", "尚未完成", "Step 1"))


def test_a_store_swapped_for_an_empty_one_is_a_failure(ask, location, nas):
    assert ask(location, ON_THE_16TH, LAST_NIGHT)["status"] == "found"
    shutil.rmtree(nas)
    nas.mkdir()
    answer = ask(location, ON_THE_16TH, LAST_NIGHT)
    assert (answer["status"], answer["error"]["code"], answer["dates_read"]) == ("failed", "store_empty", [])


def test_the_receipt_names_what_was_quoted_and_the_store_is_untouched(ask, location, nas, qt, home):
    before = snapshot(nas)
    answer = ask(location, ON_THE_16TH, LAST_NIGHT)
    digest = sha256(EVENING.encode()).hexdigest()
    call = qt.json("audit", "show", answer["receipt"])
    assert [(s["path"], s["sha256"]) for s in call["outcome"]["sources"]] == [("Glaze_Line_2026-09-15.md", digest)]
    assert digest in qt("audit", "show", answer["receipt"]).stdout
    assert not any(words in (home / "audit.jsonl").read_text(encoding="utf-8") for words in ("昨晚", "恢复顺序"))
    assert snapshot(nas) == before
