"""Puts the explorer on a port that is being listened on."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from qingtian_adapters.background import Background
from qingtian_adapters.explorer.signing_in import Door
from qingtian_adapters.explorer.site import Site
from qingtian_adapters.home import Home
from qingtian_adapters.memory import Memory
from qingtian_core.explore.service import Exploring


@contextmanager
def explorer_at(url: str, memory: Memory, background: Background) -> Iterator[Site]:
    home = Home.find()
    door = Door(home, urlsplit(url).port or 80)
    with door.kept(url):
        yield Site(home, door, Exploring(memory.transport, memory.browsing), background)
