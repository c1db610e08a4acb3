"""Qingtian as a library, and the adapters between its core and the outside world."""

from qingtian_adapters.memory import Memory
from qingtian_adapters.wire import to_json
from qingtian_adapters.wiring import open_memory

__all__ = ["Memory", "open_memory", "to_json"]
