"""Qingtian as a library, and the adapters between its core and the outside world."""

from typing import TYPE_CHECKING

from qingtian_adapters.memory import Memory
from qingtian_adapters.wire import to_json
from qingtian_adapters.wiring import open_memory

if TYPE_CHECKING:
    from qingtian_adapters.agents.discovery import Discovery

__all__ = ["Memory", "discover_agents", "open_memory", "to_json"]


def discover_agents(*, chats: bool = False) -> "Discovery":
    """Lists coding agents' stores on this machine, by names alone. No question sees one until it is added."""
    from qingtian_adapters.agents.discovery import discover

    return discover(chats=chats)
