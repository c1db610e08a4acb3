"""Configures the scripted agent, and reads back what it was told."""

import json
import sys
import time
from pathlib import Path


def eventually(holds, seconds=10):
    deadline = time.monotonic() + seconds
    while not (result := holds()) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert result
    return result


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Script:
    def __init__(self, home, log):
        self.config, self.log = home / "config.toml", log

    def configure(self, *quirks, name="scripted", settings=""):
        command = [sys.executable, str(Path(__file__).with_name("scripted_agent.py")), str(self.log), *quirks]
        self.config.parent.mkdir(exist_ok=True)
        with self.config.open("a") as config:
            config.write(f"\n[analysis.{name}]\ncommand = {json.dumps(command)}\n{settings}\n")
        return self

    def heard(self, event):
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        return [row for row in map(json.loads, lines) if row["event"] == event]

    def assert_all_ended(self):
        for started in eventually(lambda: self.heard("initialize")):
            eventually(lambda each=started: not any(map(is_running, each["pids"])) and not Path(each["cwd"]).exists())
