from attrs import frozen

from qingtian_core.days import Conventions


@frozen(cache_hash=True)
class Store:
    name: str
    conventions: Conventions
    project: str | None = None
    configured: bool = True
    """False for a location that is used for one call or one process alone."""
