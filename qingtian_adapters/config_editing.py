"""Adds and removes stores in `config.toml`, keeping its comments, while other processes may do the same."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import tomlkit
from attrs import evolve
from filelock import FileLock

from qingtian_adapters.config import (
    DEFAULT_ZONE,
    FORMAT,
    STORE_NAME,
    STORE_NAME_RULE,
    Config,
    StoreConfig,
    broken,
    parse_config,
)
from qingtian_adapters.home import Home, cause, make_private_folder, write_private
from qingtian_adapters.locations import locate, name_for, require_folder
from qingtian_core.arguments import quoted
from qingtian_core.masking import printable
from qingtian_core.problems import Code, Refusal

_NEW = f'format = {FORMAT}\ntimezone = "{DEFAULT_ZONE}"\n'
_LOCK_SECONDS = 30


def add_store(
    home: Home, typed: str | None, name: str | None, project: str | None, exclude: Sequence[str]
) -> StoreConfig:
    """Adding a store again keeps its settings, and adds to its exclusions."""
    location = None if typed is None else locate(typed)
    if location is not None:
        require_folder(location)
    if name is not None and not STORE_NAME.fullmatch(name):
        raise Refusal(Code.INVALID_ARGUMENT, f"“{quoted(name)}” cannot name a store. {STORE_NAME_RULE}")
    if any(printable(text) != text for text in (location or "", project or "", *exclude)):
        message = "The configuration holds only printable UTF-8. Rename the folder, or use * for odd characters."
        raise Refusal(Code.INVALID_ARGUMENT, message)
    with _editing(home) as (config, tables):
        store = _existing(config, location, name) or _new(config, location, name)
        store = evolve(
            store,
            project=store.project if project is None else project or None,
            exclude=tuple(dict.fromkeys((*store.exclude, *exclude))),
        )
        table = tables.setdefault(store.name, {})
        table.setdefault("location", store.location)
        for setting, value in {"project": store.project, "exclude": list(store.exclude)}.items():
            if not value:
                table.pop(setting, None)
            elif table.get(setting) != value:
                table[setting] = value
    return store


def remove_store(home: Home, name: str) -> StoreConfig:
    with _editing(home) as (config, tables):
        store = next((store for store in config.stores if store.name == name), None)
        if store is None:
            raise Refusal(Code.UNKNOWN_STORE, f"There is no store “{quoted(name)}”. See `qt store list`.")
        del tables[name]
    return store


def _existing(config: Config, location: str | None, name: str | None) -> StoreConfig | None:
    named = next((store for store in config.stores if store.name == name), None)
    if location is None or (named and named.location == location):
        return named
    if named:
        raise Refusal(
            Code.INVALID_ARGUMENT, f"The store {name} is another folder. Choose another --name, or remove it first."
        )
    placed = next((store for store in config.stores if store.location == location), None)
    if placed and name:
        raise Refusal(
            Code.INVALID_ARGUMENT, f"That folder is already the store {placed.name}. To rename it, remove it first."
        )
    return placed


def _new(config: Config, location: str | None, name: str | None) -> StoreConfig:
    if location is None:
        raise Refusal(Code.INVALID_ARGUMENT, "Give the folder to add, or the --name of a store in `qt store list`.")
    return StoreConfig(name or name_for(location, [store.name for store in config.stores]), location)


@contextmanager
def _editing(home: Home) -> Iterator[tuple[Config, Any]]:
    try:
        make_private_folder(home.settings)
        with FileLock(home.settings / ".config.lock", timeout=_LOCK_SECONDS, mode=0o600):
            data = home.config.read_bytes() if home.config.exists() else _NEW.encode()
            config = parse_config(data, home.settings)
            document = tomlkit.parse(data.decode("utf-8-sig"))
            document.setdefault("format", FORMAT)
            yield config, document.setdefault("stores", tomlkit.table(is_super_table=True))
            edited = tomlkit.dumps(document).encode()
            parse_config(edited, home.settings)  # Never replace a file that works with one that does not.
            write_private(home.config, edited)
    except OSError as error:
        raise broken(f"It cannot be written ({cause(error)}), and is unchanged. Check the disk.") from error
