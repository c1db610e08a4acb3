import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from qingtian_adapters import open_memory
from qingtian_core import Fault, Refusal, Status
from tests.samples import ON_THE_16TH, ROOT, write


def test_a_script_needs_no_main_guard_and_leaves_no_warning(nas, tmp_path):
    script = f"import qingtian_adapters\nwith qingtian_adapters.open_memory({str(nas)!r}, served=True) as memory:\n"
    script += "    for _ in range(2):\n        print(memory.query('2026-09-12').status)\n"
    run = subprocess.run([sys.executable, "-X", "dev", "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert (run.stdout, run.stderr) == ("found\nfound\n", "")


def test_only_broken_configuration_raises(tmp_path, home):
    with open_memory(tmp_path / "missing") as memory:
        assert memory.query("昨晚").status is Status.FAILED
    with open_memory() as memory:
        assert memory.query("昨晚").status is Status.REFUSED
    with pytest.raises(Refusal, match="Asia/Shanghai"):
        open_memory(tz="shanghai")
    write(home, {"config.toml": "timezone = "})
    with pytest.raises(Fault, match="not valid TOML"):
        open_memory()


def test_a_clock_is_asked_for_each_question_and_read_in_the_zone(nas):
    times = iter([datetime(2026, 9, 15, 15, 59, tzinfo=UTC), datetime(2026, 9, 15, 16, tzinfo=UTC)])
    with open_memory(nas, now=lambda: next(times)) as memory:
        assert [memory.query("昨晚").status for _ in range(2)] == [Status.NO_MATCH, Status.FOUND]


def test_two_folders_of_one_name_stay_two_stores(tmp_path):
    folders = [write(tmp_path / parent / "notes", {"2026-09-15.md": parent}) for parent in "ab"]
    with open_memory(*folders, now=ON_THE_16TH) as memory:
        answer = memory.query("昨晚")
    assert (answer.stores_read, len({item.id for item in answer.items})) == (("notes", "notes-2"), 2)


def test_threads_can_share_it(nas):
    with open_memory(nas, now=ON_THE_16TH) as memory, ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(memory.query, ["昨晚"] * 40))
    assert {answer.items for answer in answers} == {answers[0].items}
    assert len({answer.receipt for answer in answers}) == 40
