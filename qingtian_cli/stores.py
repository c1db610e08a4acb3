"""qt store, sources and index."""

import os
import sys
from typing import Any

import click

from qingtian_adapters.config import ConfigFile
from qingtian_adapters.home import Home
from qingtian_adapters.passwords import VARIABLE, Passwords
from qingtian_adapters.smb_address import smb_address
from qingtian_adapters.wire import to_data
from qingtian_adapters.wiring import forget_location
from qingtian_cli.command import (
    TEXT,
    Command,
    Group,
    finish,
    json_flag,
    opened,
    password_prompt,
    reading_flags,
    store_flag,
)
from qingtian_cli.views.stores import added_view, indexed_view, inventory_view, stores_view
from qingtian_core import Code, Status


@click.group(cls=Group)
def store() -> None:
    """Add, list and remove the places that hold records."""


@store.command()
@click.argument("location", required=False)
@click.option("--name", type=TEXT, help="What answers call it. Default: the folder's name.")
@click.option("--project", type=TEXT, help="Declare that its records belong to this project.")
@click.option("--exclude", type=TEXT, metavar="GLOB", multiple=True, help="Leave out matching files and folders.")
@click.option("--save-password", is_flag=True, help="Keep a share's password, from the environment, a prompt or stdin.")
@json_flag
def add(
    location: str | None,
    name: str | None,
    project: str | None,
    exclude: tuple[str, ...],
    save_password: bool,
    as_json: bool,
) -> None:
    """Add a folder or an SMB share of records, and read it once. Adding it again changes its settings.

    \b
      qt store add ~/notes
      qt store add smb://reader@nas.local/records/work --name nas
      qt store add --name nas --exclude drafts
    """
    from qingtian_adapters import config_editing

    home = Home.find()
    added = config_editing.add_store(home, location, name, project, exclude)
    address = smb_address(added.location)
    saved = False
    if address and (password := _password_to_save(home, address.account, save_password)):
        config_editing.save_password(home, address.account, password)
        saved = True
    with opened(ask=lambda account: "") as memory:
        indexed = memory.index(store=[added.name])
    unreadable = not indexed.stores and indexed.error is not None and indexed.error.code is not Code.STORE_EMPTY
    report = {**to_data(added), "password_saved": saved, "index": indexed}
    finish(Status.FAILED if unreadable else Status.FOUND, report, as_json, lambda: added_view(added, indexed, saved))


def _password_to_save(home: Home, account: str, requested: bool) -> str:
    """One that is typed is always kept, since a server has nobody to ask."""
    if not requested:
        return "" if Passwords(home.passwords).known(account) else password_prompt(account)
    typed = password_prompt if sys.stdin.isatty() else lambda _: sys.stdin.readline().rstrip("\r\n")
    return os.environ.get(VARIABLE) or typed(account)


@store.command("list")
@json_flag
def list_stores(as_json: bool) -> None:
    """List the stores."""
    home = Home.find()
    config = ConfigFile(home.config).read()
    finish(Status.FOUND, {"stores": config.stores}, as_json, lambda: stores_view(config, home))


@store.command()
@click.argument("name", type=TEXT)
@json_flag
def remove(name: str, as_json: bool) -> None:
    """Stop reading a store, and delete its index. Its files are not touched."""
    from qingtian_adapters.config_editing import remove_store

    home = Home.find()
    removed = remove_store(home, name)
    forget_location(home, removed.location)
    finish(Status.FOUND, removed, as_json, lambda: [f"Removed {removed.name}. Its files were not touched."])


@click.command(cls=Command)
@reading_flags
@store_flag
@json_flag
def sources(store: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """List every source with its date, role, scope and count of entries."""
    with opened(**flags) as memory:
        inventory = memory.sources(store=store)
    finish(inventory.status, inventory, as_json, lambda: inventory_view(inventory))


@click.command(cls=Command)
@click.option("--rebuild", is_flag=True, help="Discard the index and read every file again.")
@reading_flags
@store_flag
@json_flag
def index(rebuild: bool, store: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """Read new and changed files now. Every question does this by itself, so it only saves a wait."""
    with opened(**flags) as memory:
        indexed = memory.index(store=store, rebuild=rebuild)
    finish(indexed.status, indexed, as_json, lambda: indexed_view(indexed))
