"""qt connect and qt service."""

import json
import shlex
import shutil
import stat
import subprocess
import tomllib
from pathlib import Path

import pytest

from tests.samples import write

COMMANDS = {
    "claude-desktop": lambda text: json.loads(text)["mcpServers"]["qingtian"],
    "cursor": lambda text: json.loads(text)["mcpServers"]["qingtian"],
    "vscode": lambda text: json.loads(text)["servers"]["qingtian"],
    "codex": lambda text: tomllib.loads(text)["mcp_servers"]["qingtian"],
    "claude-code": lambda text: {"command": (words := shlex.split(text.partition(" -- ")[2]))[0], "args": words[1:]},
}


@pytest.mark.parametrize("client", COMMANDS)
def test_a_clients_set_up_is_a_command_that_runs_anywhere_and_no_file_is_written(qt, home, client):
    text = qt.json("connect", client)["text"]
    entry = COMMANDS[client](text)
    assert (Path(entry["command"]).is_absolute(), str(home) in text, list(home.parent.iterdir())) == (True, True, [])
    assert b"--http" in subprocess.check_output([entry["command"], *entry["args"], "--help"], cwd="/")


def test_chatgpts_set_up_names_its_secrets_by_reference(qt):
    printed = qt("connect", "chatgpt").stdout
    assert all(
        each in printed for each in ("api_key: env:", "Authorization: env:", "Restricted", "Refresh", "no_match")
    )


@pytest.fixture
def units(qt, tmp_path):
    qt("store", "add", write(tmp_path / '100% "记录"', {"2026-09-12.md": "text"}), "--name", "nas")
    assert qt("service", "--write", tmp_path / "units", "--tunnel-client", shutil.which("true")).exit_code == 0
    return tmp_path / "units"


def test_units_keep_records_read_only_and_secrets_to_their_owner(qt, units, home):
    assert '100%% \\"记录\\""' in (units / "qingtian-api.service").read_text().partition("ReadOnlyPaths=")[2]
    assert [stat.S_IMODE(path.stat().st_mode) for path in home.glob("*.env")] == [0o600] * 3
    (home / "qingtian-mcp.env").write_text("QINGTIAN_MEMORY_TOKEN=mine")
    assert "mine" not in qt("service", "--write", units).output + qt("service").output
    assert (home / "qingtian-mcp.env").read_text() == "QINGTIAN_MEMORY_TOKEN=mine"


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="apt-get install systemd")
def test_systemd_finds_no_fault_in_the_units(units):
    result = subprocess.run(["systemd-analyze", "verify", *units.iterdir()], capture_output=True, text=True)
    assert (result.returncode, "qingtian" in result.stderr) == (0, False)
