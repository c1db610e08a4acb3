"""Adds and removes stores in `config.toml`, keeping its comments, while other processes may do the same."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import tomlkit
from attrs import evolve
from filelock import FileLock

from qingtian_adapters.agents.recognition import is_an_archive, layout_at
from qingtian_adapters.config import (
    DEFAULT_ZONE,
    FORMAT,
    STORE_NAME,
    STORE_NAME_RULE,
    Config,
    ConfigFile,
    StoreConfig,
    layout_fault,
    parse_config,
)
from qingtian_adapters.credentials import CredentialsFile
from qingtian_adapters.home import Home, cause, make_private_folder, write_private
from qingtian_adapters.locations import locate, name_for, on_disk
from qingtian_adapters.passwords import Passwords
from qingtian_adapters.readers.deadline import within
from qingtian_adapters.readers.mounts import mounts_under
from qingtian_adapters.smb_address import smb_address
from qingtian_core.arguments import quoted
from qingtian_core.masking import mask_name, printable
from qingtian_core.problems import Code, Fault, Refusal

_NEW = f'format = {FORMAT}\ntimezone = "{DEFAULT_ZONE}"\n'
_LOCK_SECONDS = 30


def add_store(
    home: Home,
    typed: str | None,
    name: str | None,
    project: str | None,
    exclude: Sequence[str],
    layout: str | None = None,
) -> StoreConfig:
    """Adding a store again keeps its settings and adds to its exclusions. Its location accepts its mounts anew."""
    location = None if typed is None else locate(typed)
    mounts, recognised = None, layout_at(location) if location and not layout else None
    if location is not None and smb_address(location) is None:
        mounts = within(ConfigFile(home.config).read().deadline_seconds * 0.8, lambda: _mounts_of(location))
    if name is not None and not STORE_NAME.fullmatch(name):
        raise Refusal(Code.INVALID_ARGUMENT, f"“{quoted(name)}” cannot name a store. {STORE_NAME_RULE}")
    if any(printable(text) != text for text in (location or "", project or "", *exclude)):
        message = "The configuration holds only printable UTF-8. Rename the folder, or use * for odd characters."
        raise Refusal(Code.INVALID_ARGUMENT, message)
    with _editing(home) as (config, tables):
        store = _existing(config, location, name, layout) or evolve(
            _new(config, location, name), layout=layout or recognised
        )
        if why := layout_fault(store):
            raise Refusal(Code.INVALID_ARGUMENT, why)
        store = evolve(
            store,
            project=store.project if project is None else project or None,
            exclude=tuple(dict.fromkeys((*store.exclude, *exclude))),
            mounts=store.mounts if mounts is None else mounts,
        )
        _write(store, tables)
    return store


def add_discovered(home: Home, found: Sequence[StoreConfig]) -> list[StoreConfig]:
    """Each as it is now configured. One that was added before keeps its name and its settings."""
    seconds = ConfigFile(home.config).read().deadline_seconds * 0.8
    found = [evolve(store, mounts=within(seconds, partial(_mounts_of, store.location))) for store in found]
    added: list[StoreConfig] = []
    with _editing(home) as (config, tables):
        for store in found:
            known = next((s for s in config.stores if (s.location, s.layout) == (store.location, store.layout)), None)
            name = name_for(store.name, list(tables))
            added.append(evolve(known, mounts=store.mounts) if known else evolve(store, name=name))
            _write(added[-1], tables)
    return added


def _write(store: StoreConfig, tables: Any) -> None:
    table = tables.setdefault(store.name, {})
    table.setdefault("location", store.location)
    of_an_agent = {"layout": store.layout, "account": store.account, "machine": store.machine}
    settings = {**of_an_agent, "project": store.project, "exclude": list(store.exclude), "mounts": store.mounts}
    for setting, value in settings.items():
        if not value:
            table.pop(setting, None)
        elif table.get(setting) != value:
            table[setting] = value


def remove_store(home: Home, name: str) -> StoreConfig:
    with _editing(home) as (config, tables):
        store = next((store for store in config.stores if store.name == name), None)
        if store is None:
            raise Refusal(Code.UNKNOWN_STORE, f"There is no store “{quoted(name)}”. See `qt store list`.")
        del tables[name]
        credentials = CredentialsFile(home.credentials)  # Or a new store of the same name would widen them.
        credentials.write(
            evolve(each, stores=each.stores and tuple(other for other in each.stores if other != name))
            for each in credentials.everyone().values()
        )
        others = {_account(other) for other in config.stores if other is not store}
        if (account := _account(store)) and account not in others:
            Passwords(home.passwords).save(account, None)
    return store


def save_password(home: Home, account: str, password: str) -> None:
    with locked(home):
        Passwords(home.passwords).save(account, password)


def _account(store: StoreConfig) -> str | None:
    address = smb_address(store.location)
    return address.account if address else None


def _mounts_of(location: str) -> dict[str, str]:
    try:
        if is_an_archive(location):
            os.stat(on_disk(location))
            return {}
        return mounts_under(location)
    except OSError as error:
        message = f"{mask_name(location)} cannot be opened ({cause(error)}). Check the path, and that it is mounted."
        raise Refusal(Code.DENIED if isinstance(error, PermissionError) else Code.STORE_MISSING, message) from error


def _existing(config: Config, location: str | None, name: str | None, layout: str | None) -> StoreConfig | None:
    named = next((store for store in config.stores if store.name == name), None)
    if named and layout not in (None, named.layout):
        raise Refusal(Code.INVALID_ARGUMENT, f"The store {name} has another layout. Remove it first.")
    if location is None or (named and named.location == location):
        return named
    if named:
        raise Refusal(
            Code.INVALID_ARGUMENT, f"The store {name} is another place. Choose another --name, or remove it first."
        )
    placed = next(
        (store for store in config.stores if store.location == location and layout in (None, store.layout)), None
    )
    if placed and name:
        raise Refusal(
            Code.INVALID_ARGUMENT, f"That place is already the store {placed.name}. To rename it, remove it first."
        )
    return placed


def _new(config: Config, location: str | None, name: str | None) -> StoreConfig:
    if location is None:
        raise Refusal(Code.INVALID_ARGUMENT, "Give the location to add, or the --name of a store in `qt store list`.")
    return StoreConfig(name or name_for(location, [store.name for store in config.stores]), location)


@contextmanager
def locked(home: Home) -> Iterator[None]:
    """For any change to the configuration, the credentials or the passwords."""
    try:
        make_private_folder(home.settings)
        with FileLock(home.settings / ".config.lock", timeout=_LOCK_SECONDS, mode=0o600):
            yield
    except OSError as error:
        message = f"The settings cannot be written ({cause(error)}), and are unchanged. Check the disk."
        raise Fault(Code.CONFIG_INVALID, message) from error


@contextmanager
def _editing(home: Home) -> Iterator[tuple[Config, Any]]:
    with locked(home):
        data = home.config.read_bytes() if home.config.exists() else _NEW.encode()
        config = parse_config(data, home.settings)
        document = tomlkit.parse(data.decode("utf-8-sig"))
        document.setdefault("format", FORMAT)
        yield config, document.setdefault("stores", tomlkit.table(is_super_table=True))
        edited = tomlkit.dumps(document).encode()
        parse_config(edited, home.settings)  # Never replace a file that works with one that does not.
        write_private(home.config, edited)
