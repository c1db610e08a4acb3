import json
import os

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from qingtian_cli import main
from tests.samples import EVENING, KILN, write

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=80, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), derandomize=False, max_examples=3000)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the real user's files or settings."""
    scratch = tmp_path_factory.mktemp("user")
    for name in [name for name in os.environ if name.startswith(("XDG_", "QINGTIAN_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(scratch))
    monkeypatch.setenv("QINGTIAN_HOME", str(scratch / "qingtian"))
    return scratch / "qingtian"


@pytest.fixture
def nas(tmp_path):
    """A short record of the 12th and a long one of the 15th."""
    return write(tmp_path / "nas", {"2026/2026-09-12-kiln.md": KILN, "Glaze_Line_2026-09-15.md": EVENING})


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
    monkeypatch.setattr("qingtian_adapters.readers.folder._COARSEST_CLOCK_SECONDS", -1)
