"""Reads `config.toml`. A setting that is not understood is an error: ignoring it could widen a store."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from attrs import field, frozen

from qingtian_adapters.home import LiveFile, cause
from qingtian_adapters.locations import locate, on_disk
from qingtian_adapters.smb_address import smb_address
from qingtian_core.arguments import quoted
from qingtian_core.days import DateOrder
from qingtian_core.patterns import regex
from qingtian_core.problems import Code, Fault, Refusal

FORMAT = 1
DEFAULT_ZONE = "Asia/Kuala_Lumpur"
DEFAULT_DEADLINE, _LONGEST_DEADLINE = 10, 600
STORE_NAME = regex(r"\w(?:[\w. -]{0,62}\w)?")
STORE_NAME_RULE = "A store's name is up to 64 letters, digits, spaces, dots and dashes."

_SETTINGS = {
    "format": int,
    "timezone": str,
    "date_order": str,
    "deadline_seconds": int,
} | dict.fromkeys(("stores", "chain", "analysis"), dict)
_STORE_SETTINGS = {"location": str, "project": str, "exclude": list, "mounts": dict} | dict.fromkeys(
    ("layout", "account", "machine"), str
)
_CHAIN_SETTINGS = {"api": str, "adapter": str, "tunnel": str}
_ANALYST_SETTINGS = {"command": list, "env": list, "mode": str, "timeout_seconds": int}
_KINDS = {int: "a whole number", str: "text in quotes", dict: "a table", list: "a list of texts"}


@frozen
class StoreConfig:
    name: str
    location: str
    project: str | None = None
    exclude: tuple[str, ...] = ()
    mounts: Mapping[str, str] = field(factory=dict, hash=False)
    """What a folder store was mounted from when it was added."""
    layout: str | None = None
    """Makes it an agent's store."""
    account: str | None = None
    machine: str | None = None
    """Where it was discovered, if it was."""


@frozen
class Analyst:
    """An agent that speaks ACP."""

    name: str
    command: Sequence[str]
    env: Sequence[str] = ()
    """The names of the variables to pass on to it."""
    mode: str | None = None
    timeout_seconds: int = 180


@frozen
class Config:
    timezone: str = DEFAULT_ZONE
    date_order: DateOrder | None = None
    stores: tuple[StoreConfig, ...] = ()
    deadline_seconds: int = DEFAULT_DEADLINE
    chain: Mapping[str, str] = field(factory=dict)
    """The addresses of the servers for `qt doctor` to check."""
    analysts: tuple[Analyst, ...] = ()


class ConfigFile:
    def __init__(self, path: Path) -> None:
        self._file = LiveFile(path, lambda data: parse_config(data, path.parent))

    def read(self) -> Config:
        try:
            return self._file.read()
        except FileNotFoundError:
            return Config()
        except OSError as error:
            raise broken(f"It cannot be read ({cause(error)}). Check its owner and permissions.") from error


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        city = name.lower().replace(" ", "_").rpartition("/")[2]
        alike = sorted(zone for zone in available_timezones() if zone.lower().rpartition("/")[2] == city)
        example = alike[0] if alike else DEFAULT_ZONE
        message = f"There is no time zone “{quoted(name)}”. Use an IANA name, such as {example}."
        raise Refusal(Code.UNKNOWN_ZONE, message) from None


def broken(why: str) -> Fault:
    return Fault(Code.CONFIG_INVALID, f"config.toml cannot be used. {why}")


def parse_config(data: bytes, folder: Path) -> Config:
    try:
        table = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise broken("It is not UTF-8, which TOML requires. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise broken(f"It is not valid TOML: {error}. Correct that line.") from None
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        raise broken(f"It has format {table['format']}, from a newer Qingtian. Upgrade Qingtian.")
    _check(table, _SETTINGS, "")
    _check(table.get("chain", {}), _CHAIN_SETTINGS, " in [chain]")
    order = table.get("date_order")
    if order not in (None, *DateOrder):
        raise broken('Set date_order to "dmy" or "mdy", or remove it.')
    try:
        zone = zone_named(table.get("timezone", DEFAULT_ZONE))
    except Refusal as refusal:
        raise Fault(Code.UNKNOWN_ZONE, f"config.toml cannot be used. {refusal}") from None
    deadline = table.get("deadline_seconds", DEFAULT_DEADLINE)
    if not 1 <= deadline <= _LONGEST_DEADLINE:
        raise broken(f"Set deadline_seconds to a number from 1 to {_LONGEST_DEADLINE}.")
    stores = tuple(_store(name, settings, folder) for name, settings in table.get("stores", {}).items())
    analysts = tuple(_analyst(name, settings) for name, settings in table.get("analysis", {}).items())
    return Config(zone.key, DateOrder(order) if order else None, stores, deadline, table.get("chain", {}), analysts)


def _analyst(name: str, table: Any) -> Analyst:
    if not (STORE_NAME.fullmatch(name) and isinstance(table, dict) and table.get("command")):
        raise broken('Give each agent a table such as [analysis.qwen], with command = ["qwen", "--acp"].')
    _check(table, _ANALYST_SETTINGS, f" in [analysis.{name}]")
    analyst = Analyst(name, **table)
    if not all(each.isidentifier() and not each.upper().startswith("QINGTIAN_") for each in analyst.env):
        raise broken(f"Make env in [analysis.{name}] a list of variables' names, with none of Qingtian's own.")
    if analyst.timeout_seconds < 1:
        raise broken(f"Make timeout_seconds in [analysis.{name}] 1 or more.")
    return analyst


def _store(name: str, table: Any, folder: Path) -> StoreConfig:
    if not STORE_NAME.fullmatch(name):
        raise broken(f"Rename the store “{quoted(name)}”. {STORE_NAME_RULE}")
    if isinstance(table, dict):
        _check(table, _STORE_SETTINGS, f" in [stores.{name}]")
    if not isinstance(table, dict) or not table.get("location"):
        raise broken(f'Give the store {name} a table [stores.{name}] with location = "FOLDER".')
    try:
        location = locate(os.fsdecode(on_disk(table["location"])), folder)
    except Refusal as refusal:
        raise broken(f"See [stores.{name}]. {refusal}") from None
    store = StoreConfig(name, **{**table, "location": location, "exclude": tuple(table.get("exclude", ()))})
    if why := layout_fault(store):
        raise broken(f"See [stores.{name}]. {why}")
    return store


def layout_fault(store: StoreConfig) -> str | None:
    if store.layout is None:
        return None
    from qingtian_adapters.agents.hosts import layouts

    if store.layout not in layouts():
        return f"There is no layout “{quoted(store.layout)}”. Use one of: {', '.join(layouts())}."
    return "An agent's store is read from a disk. Mount the share." if smb_address(store.location) else None


def _check(table: Mapping[str, object], kinds: Mapping[str, type], where: str) -> None:
    for name, value in table.items():
        if name not in kinds:
            raise broken(f"There is no setting “{quoted(name)}”{where}. Use only: {', '.join(kinds)}.")
        texts = not isinstance(value, list) or all(isinstance(each, str) for each in value)
        if type(value) is not kinds[name] or not texts:
            raise broken(f"Make {name}{where} {_KINDS[kinds[name]]}.")
