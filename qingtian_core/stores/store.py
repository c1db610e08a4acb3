from attrs import frozen

from qingtian_core.days import Conventions


@frozen(cache_hash=True)
class Store:
    name: str
    conventions: Conventions
    project: str | None = None
    only_project: str | None = None
    """For a credential that is limited to a project: every other file is as if it were not there."""
    configured: bool = True
    """False for a location that is used for one call or one process alone."""
