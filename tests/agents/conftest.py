import sys
from contextlib import contextmanager

import pytest

from qingtian_adapters import open_memory
from tests.agents.homes import furnish
from tests.samples import ON_THE_15TH

_watchers = []
sys.addaudithook(lambda event, arguments: _watchers and event == "open" and _watchers[-1].append(arguments[0]))


@pytest.fixture
def user(home):
    return home.parent


@pytest.fixture
def memory():
    with open_memory(now=ON_THE_15TH) as opened:
        yield opened


@pytest.fixture
def added(user, qt):
    furnish(user)
    assert qt("store", "add", "--agents").exit_code == 0


@contextmanager
def files_opened():
    """The last part of each name, once the block has ended."""
    names = []
    _watchers.append(names)
    try:
        yield names
    finally:
        _watchers.pop()
        texts = (name.decode() if isinstance(name, bytes) else str(name) for name in names)
        names[:] = [text.rpartition("/")[2] for text in texts]
