import json
import os
import shutil
import subprocess

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from qingtian_cli.app import main
from tests.samba import HOW_TO_GET_IT, PASSWORD, Samba, program
from tests.samples import TWO_RECORDS, write

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=80, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), derandomize=False, max_examples=3000)
settings.load_profile("seeded")
_OF_THIS_MACHINE = ("XDG_", "QINGTIAN_", "CODEX_", "CLAUDE_", "QWEN_", "QODER_", "GEMINI_", "OPENCLAW_")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the real user's files or settings."""
    scratch = tmp_path_factory.mktemp("user")
    for name in [name for name in os.environ if name.startswith(_OF_THIS_MACHINE)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(scratch))
    monkeypatch.setenv("QINGTIAN_HOME", str(scratch / "qingtian"))
    return scratch / "qingtian"


@pytest.fixture
def nas(tmp_path):
    """A short record of the 12th and a long one of the 15th."""
    return write(tmp_path / "nas", TWO_RECORDS)


@pytest.fixture(scope="session")
def needs_samba():
    if program("smbd") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(HOW_TO_GET_IT)


@pytest.fixture(scope="session")
def running_samba(needs_samba):
    with Samba() as server:
        yield server


@pytest.fixture
def samba(running_samba, monkeypatch, home):
    """The shared server, with empty shares and its password in the environment."""
    monkeypatch.setenv("QINGTIAN_SMB_PASSWORD", PASSWORD)
    umask = os.umask(0o022)
    yield running_samba
    os.umask(umask)
    subprocess.run(["chmod", "-R", "u+rwx", running_samba.folder], check=True)
    for path in running_samba.folder.iterdir():
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()


class Qt:
    def __call__(self, *arguments):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert "Traceback" not in result.output
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)


@pytest.fixture
def qt():
    return Qt()


@pytest.fixture
def settled(monkeypatch):
    """Files count as old at once, so that a test need not wait for the index to trust them."""
    monkeypatch.setattr("qingtian_adapters.readers.stamps._COARSEST_CLOCK_SECONDS", -1)
