"""`qt analyze`, as a process, against an agent that speaks real ACP."""

import os
import signal
import subprocess

import pytest

from tests.explorer.analysts import eventually
from tests.samples import QT, ROOT, write


@pytest.fixture
def source(tmp_path, qt):
    qt("store", "add", write(tmp_path / "nas", {"2026-09-12.md": "# Kiln\n\npassword: hunter2hunter2\n\n换探头\n"}))
    return qt.json("sources")["sources"][0]["id"]


def analyze(*arguments, typed="", **environment):
    command, environment = [*QT, "analyze", *arguments], os.environ | environment
    done = subprocess.run(command, cwd=ROOT, env=environment, input=typed, capture_output=True, text=True, timeout=60)
    assert "Traceback" not in done.stderr
    assert "Warning" not in done.stderr
    return done


def test_it_lists_what_would_be_sent_and_sends_nothing_unless_told_to(source, script):
    script.configure()
    done = analyze(source)
    assert done.returncode == 2
    assert "nas/2026-09-12.md:1-5" in done.stderr
    assert script.heard("prompt") == []
    script.assert_all_ended()


@pytest.mark.parametrize("quirks", [(), ("old-modes",)])
def test_the_agent_is_held_back_and_given_nothing_of_ours(source, script, quirks):
    script.configure(*quirks, settings='env = ["AGENT_KEY"]')
    secrets = {"QINGTIAN_SMB_PASSWORD": "a", "QINGTIAN_MEMORY_TOKEN": "b", "OTHER_KEY": "c", "AGENT_KEY": "d"}
    done = analyze(source, "ESCAPE", "--model", "large", typed="y\nFILES\nPERMISSION\nn\n", **secrets)
    assert done.returncode == 0
    assert "No files: -32601" in done.stdout
    assert "Permission: id-reject_once" in done.stdout
    assert "\x1b" not in done.stdout
    assert f"qt show {source} --lines 1-5" in done.stderr
    (started,), (session,) = script.heard("initialize"), script.heard("new_session")
    assert [name for name in started["env"] if "QINGTIAN" in name or "KEY" in name] == ["AGENT_KEY"]
    assert not any([started["offered"]["terminal"], *started["offered"]["fs"].values(), session["servers"]])
    assert [(each["mode"], each["model"]) for each in script.heard("prompt")] == [("plan", "large")] * 3
    assert "hunter2" not in script.log.read_text()
    script.assert_all_ended()


@pytest.mark.parametrize(
    ("word", "cause"),
    [("CRASH", "stopped unexpectedly"), ("SILENT", "silent for 4 seconds"), ("ERROR", "overloaded"), ("FLOOD", "cap")],
)
def test_a_failure_is_named_and_leaves_no_process(source, script, word, cause):
    script.configure(settings='timeout_seconds = 4\nenv = ["AGENT_KEY"]')
    done = analyze(source, word, "--yes", AGENT_KEY="plain words here")
    assert done.returncode == 1
    assert cause in done.stderr
    assert "plain words" not in done.stderr
    script.assert_all_ended()


def test_trying_again_sends_the_same_request_to_a_new_process(source, script):
    script.configure()
    assert analyze(source, "CRASH", "--yes", typed="y\n").returncode == 0
    assert len({prompt["text"] for prompt in script.heard("prompt")}) == 1 < len(script.heard("initialize"))


@pytest.mark.parametrize(
    ("word", "sent", "code"), [("SLOW", signal.SIGINT, 3), ("DEAF", signal.SIGINT, 1), ("SLOW", signal.SIGTERM, 1)]
)
def test_an_interrupt_stops_the_reply(source, script, word, sent, code):
    script.configure()
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen([*QT, "analyze", source, word, "--yes"], cwd=ROOT, **quiet) as process:
        eventually(lambda: script.heard("prompt"), 30)
        process.send_signal(sent)
        assert process.wait(30) == code
    script.assert_all_ended()


def test_what_cannot_start_says_why(source, script, tmp_path, qt):
    assert "[analysis.qwen]" in qt("analyze", source).stderr
    with script.configure("login").config.open("a") as config:
        config.write('[analysis.gone]\ncommand = ["no-such-agent"]\n')
    assert "needs a login" in analyze(source).stderr
    assert "cannot be started" in analyze(source, "--agent", "gone").stderr
    assert "Use one of: scripted, gone" in qt("analyze", source, "--agent", "sh").stderr
    assert qt("analyze", "s" + "0" * 16).exit_code == 4
    write(tmp_path / "nas", {"2026-09-12.md": "a line of notes\n" * 4000})
    assert "48 KiB" in qt("analyze", source).stderr
    script.configure(name="leaky", settings='env = ["QINGTIAN_SMB_PASSWORD"]')
    assert "none of Qingtian's own" in qt("analyze", source).stderr
