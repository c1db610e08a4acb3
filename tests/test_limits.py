"""Every limit, just below and just past, in a process with a cap on its memory and its time."""

import json
import os
import resource
import subprocess
import time
from datetime import date, timedelta

import pytest

from qingtian_core import limits
from tests.agents.transcripts import claude_chat
from tests.samples import KILN, ON_THE_15TH, QT, ROOT, write

MEMORY_BYTES = 1536 << 20
PAST = {"failed", "partial"}


def ask(*arguments, seconds=60):
    def capped():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    command = [*QT, *map(str, arguments), "--now", ON_THE_15TH, "--json"]
    return json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, preexec_fn=capped, check=False).stdout)


def codes(answer):
    return answer["status"] in PAST and [gap["code"] for gap in answer["gaps"]]


@pytest.mark.parametrize(
    ("cap", "asking"),
    [
        (50, lambda n: ("query", "2026-09-15", "--max-items", n)),
        (24_000, lambda n: ("query", "2026-09-15", "--max-chars", n)),
        (366, lambda n: ("query", "2026-09-15", "--fallback-days", n)),
        (3_660, lambda n: ("query", f"{date(2026, 9, 15) - timedelta(n - 1)} to 2026-09-15")),
        (2_000, lambda n: ("query", ("2026-09-15 " + "探头1-" * n)[:n])),
        (50, lambda n: ("verify", *["更换温度探头"] * n)),
    ],
)
def test_a_request_at_a_cap_is_answered_and_one_past_it_is_refused_by_name(nas, cap, asking):
    assert ask(*asking(cap), "--from", nas, seconds=10)["status"] == "found"
    refusal = ask(*asking(cap + 1), "--from", nas, seconds=3)
    assert (refusal["status"], refusal["error"]["code"]) == ("refused", "limit_exceeded")
    assert f"{cap:,}" in refusal["error"]["message"]


def test_one_record(tmp_path):
    line, end = b"The kiln held its temperature through the night.\n", b"\n\nquokka\n"
    body = (line * (limits.RECORD_BYTES // len(line) + 1))[: limits.RECORD_BYTES - len(end)] + end
    store = write(tmp_path / "s", {"2026-09-14.md": body})
    assert "quokka" in ask("query", "quokka", "--from", store)["items"][0]["text"]
    write(store, {"2026-09-14.md": body + b"\n"})
    assert codes(ask("query", "quokka", "--from", store, seconds=3)) == ["file_too_large"]


def test_folder_depth(tmp_path):
    store = write(tmp_path / "s", {"d/" * 32 + "2026-09-14.md": KILN})
    assert ask("query", "2026-09-14", "--from", store, seconds=3)["status"] == "found"
    write(store, {"d/" * 33 + "2026-09-13.md": KILN})
    assert codes(ask("query", "2026-09-13", "--from", store, seconds=3)) == ["folder_too_deep"]


@pytest.mark.parametrize("past", [pytest.param(0, marks=pytest.mark.huge), 1])
def test_one_transcript(home, past):
    path = write(home.parent / "claude", {"-k/a.jsonl": ""}) / "-k/a.jsonl"
    last = b"\n" + claude_chat(("user", "quokka")).encode()
    with path.open("r+b") as file:  # Sparse, so it takes no room.
        for line_end in range(0, limits.CHAT_BYTES, 1 << 24):
            os.pwrite(file.fileno(), b"\n", line_end)
        file.seek(limits.CHAT_BYTES + past - len(last))
        file.write(last)
    time.sleep(0 if past else 2)  # A file that has only just been written is read twice.
    write(home, {"config.toml": f'[stores.c]\nlocation = "{path.parent.parent}"\nlayout = "claude-chats"\n'})
    answer = ask("query", "quokka", seconds=3 if past else 120)
    assert (answer["status"], codes(answer)) == (("failed", ["file_too_large"]) if past else ("found", False)), answer


@pytest.mark.huge
def test_files_in_a_store(tmp_path):
    """All but one are pictures: this is about the count. The benchmark reads 200,000 records."""
    store = write(tmp_path / "s", {"2026-09-14.md": KILN})
    for number in range(limits.FILES_IN_A_STORE - 1):
        if number % 10_000 == 0:
            folder = write(store / f"f{number}", {"0.png": ""})
        else:
            os.link(folder / "0.png", folder / f"{number}.png")
    assert ask("query", "2026-09-14", "--from", store)["status"] == "found"
    write(store, {"one more.png": ""})
    assert codes(ask("query", "2026-09-14", "--from", store)) == ["store_too_large"]
