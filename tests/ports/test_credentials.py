"""What every source of credentials does, and then what the file adds."""

import pytest

from qingtian_adapters.credentials import CredentialsFile, bearer_of
from qingtian_adapters.wire import to_json
from qingtian_core import Fault
from qingtian_core.credentials import Credential
from tests.fakes import FakeCredentials


@pytest.fixture
def path(tmp_path):
    return tmp_path / "credentials.json"


@pytest.mark.parametrize("kind", ["fake", "file"])
def test_local_exists_from_the_start_and_a_change_shows_at_once(kind, path):
    credentials = FakeCredentials() if kind == "fake" else CredentialsFile(path)
    assert credentials.find("local").may_see("any store")
    assert credentials.find("guest") is None

    revoked = Credential("local", 2, revoked=True, stores=("nas",), digest=bearer_of("qtk_x").digest)
    if kind == "fake":
        credentials.known["local"] = revoked
    else:
        path.write_text(to_json({"format": 1, "credentials": [revoked]}))
    assert credentials.find("local") == credentials.find(bearer_of("qtk_x")) == revoked
    assert credentials.find(bearer_of("local")) is None


@pytest.mark.parametrize("content", ["", "[]", '{"format": 1}', '{"format": 2, "credentials": []}'])
def test_a_file_that_cannot_be_understood_admits_nobody_and_is_left_alone(path, content):
    path.write_text(content)
    with pytest.raises(Fault, match=r"damaged|newer"):
        CredentialsFile(path).find("local")
    assert path.read_text() == content
