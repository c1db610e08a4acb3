"""Helper processes only save time: with them, without them, and when they die, the answers are the same."""

import subprocess
import sys

import pytest
from attrs import evolve

from qingtian_adapters import crew, open_memory
from qingtian_adapters.pace import CallPace
from qingtian_adapters.parsers.helper import Helper, Overwhelmed
from tests.agents.homes import codex_store
from tests.samples import ON_THE_15TH, ROOT, TWO_RECORDS, write

FILES = {
    **TWO_RECORDS,
    "gb.txt": "2026年9月11日\n更换温度探头，校准温度曲线。\n".encode("gb18030"),
    "2026-01-01.md": bytes(range(256)) * 4,
    "empty.md": "",
    ".obsidian/daily-notes.json": '{"format": "DD-MM-YYYY"}',
    "03-09-2026.md": "探头\n",
}


def answers(store):
    with open_memory(store, now=ON_THE_15TH) as memory:
        replies = memory.index(rebuild=True), memory.sources(), memory.query("探头 thermocouple"), memory.query("上周")
    return [evolve(reply, receipt=None) for reply in replies]


@pytest.mark.parametrize("files", [FILES, codex_store()], ids=["records", "agent"])
@pytest.mark.parametrize("dying", [False, True])
def test_the_answers_are_the_same(tmp_path, monkeypatch, settled, files, dying):
    store, done, call = write(tmp_path / "s", files), [], Helper.call
    alone = answers(store)

    def noting(helper, *arguments):
        if dying:
            raise Overwhelmed
        done.extend(results := call(helper, *arguments))
        return results

    monkeypatch.setattr(Helper, "call", noting)
    monkeypatch.setattr(crew, "WORTH_SHARING", 0)
    monkeypatch.setattr(crew, "_cores", lambda: 2)
    assert answers(store) == alone
    assert dying or len(done) > len(files)


def test_a_callers_script_needs_no_main_guard(tmp_path, nas):
    script = tmp_path / "script.py"
    script.write_text(
        "from qingtian_adapters import crew, open_memory\n"
        "crew.WORTH_SHARING = 0\n"
        f"with open({str(tmp_path / 'runs')!r}, 'a') as runs, open_memory({str(nas)!r}) as memory:\n"
        "    print(memory.index().status, file=runs)\n"
    )
    subprocess.run([sys.executable, script], cwd=ROOT, check=True)
    assert (tmp_path / "runs").read_text() == "found\n"


def test_what_helpers_finish_is_kept_even_if_the_call_has_run_out_of_time(nas, monkeypatch, settled):
    call, late = Helper.call, []
    monkeypatch.setattr(crew, "_cores", lambda: 2)
    with open_memory(nas) as memory:
        memory.sources()
        monkeypatch.setattr(crew, "WORTH_SHARING", 0)
        monkeypatch.setattr(Helper, "call", lambda *arguments: (call(*arguments), late.append(True))[0])
        monkeypatch.setattr(CallPace, "patience", lambda pace: 0 if late else 1)
        assert memory.query("探头").status == "found"
