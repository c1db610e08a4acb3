"""How well and how fast questions are read: `python -m benchmarks.dates FOLDER [--misses]`.

FOLDER holds `dates-asked.jsonl` and `dates-recognizers.jsonl`; docs/performance.md says what they are.
"""

import json
import sys
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from time import perf_counter
from zoneinfo import ZoneInfo

from qingtian_adapters.wire import to_data
from qingtian_core.days import Conventions
from qingtian_core.questions import reading


def rows_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def read(row: dict) -> reading.Reading:
    zone, now = ZoneInfo(row.get("tz", "UTC")), datetime.fromisoformat(row["now"])
    return reading.interpret(row["text"], now if now.tzinfo else now.replace(tzinfo=zone), Conventions(zone))


def expected_and_read(row: dict) -> tuple[object, object]:
    result = to_data(read(row))
    if "expect" in row:
        return row["expect"], result["kind"]
    if "days" in row:
        return row["days"], result["days"] or result["date_range"] or result["kind"]
    wanted = row.get("dates") or {"start": row["start"], "end": row["end"]}
    return wanted, result["days"] or result["date_range"] or result["kind"]


def score(rows: list[dict], show_misses: bool) -> str:
    misses = [(row, *pair) for row in rows if (pair := expected_and_read(row))[0] != pair[1]]
    for row, wanted, got in misses if show_misses else ():
        print(f"    {row['text']} (asked {row['now'][:10]}): wanted {wanted}, read {got!s:.80}")
    wrong = sum(got == "dates" or not isinstance(got, str) for _, _, got in misses)
    right = len(rows) - len(misses)
    return f"{right} of {len(rows)} right ({right / len(rows):.1%}), {wrong} read as other days"


def speed(rows: list[dict]) -> str:
    from dateparser.search import search_dates

    def theirs(row):
        now = datetime.fromisoformat(row["now"]).replace(tzinfo=None)
        search_dates(
            row["text"], languages=["zh", "en", "ms"], settings={"RELATIVE_BASE": now, "PREFER_DATES_FROM": "past"}
        )

    def ours(row):
        reading._interpret.cache_clear()
        read(row)

    def milliseconds(work):
        started = perf_counter()
        for row in rows:
            work(row)
        return (perf_counter() - started) * 1000 / len(rows)

    slow, fast = (min(milliseconds(work) for _ in range(5)) for work in (theirs, ours))
    return f"a question takes {fast:.3f} ms, and {slow:.2f} ms in dateparser's search: {fast / slow:.3f} of its time"


if __name__ == "__main__":
    for name in ("dates-asked", "dates-recognizers"):
        rows = rows_of(Path(sys.argv[1]) / f"{name}.jsonl")
        print(f"{name}: {score(rows, '--misses' in sys.argv)}")
        print(" ", speed(rows) if find_spec("dateparser") else "For the speed comparison, pip install dateparser")
