"""One module for each host. Each is found by its `HOST`, so a new one touches nothing else."""

import pkgutil
from functools import cache
from importlib import import_module

from qingtian_adapters.agents.host import Host, HostLayout


@cache
def hosts() -> tuple[Host, ...]:
    return tuple(import_module(f"{__name__}.{module.name}").HOST for module in pkgutil.iter_modules(__path__))


@cache
def layouts() -> dict[str, HostLayout]:
    return {layout.name: layout for host in hosts() for layout in host.layouts}
