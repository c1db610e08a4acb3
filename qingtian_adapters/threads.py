"""Runs a use case without holding up the event loop."""

from collections.abc import Callable
from math import inf
from typing import Any, TypeVar

from anyio import CapacityLimiter, to_thread
from anyio.lowlevel import RunVar

T = TypeVar("T")
_LIMITER = RunVar[CapacityLimiter]("calls")


async def on_a_thread(work: Callable[..., T], *arguments: Any) -> T:
    """The server caps its calls. A smaller cap on threads would queue a caller behind those of a frozen store."""
    if _LIMITER.get(None) is None:
        _LIMITER.set(CapacityLimiter(inf))
    return await to_thread.run_sync(work, *arguments, limiter=_LIMITER.get())
