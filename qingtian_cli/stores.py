"""qt store, sources and index."""

import os
import sys
from typing import Any, NoReturn

import click

from qingtian_adapters import discover_agents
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
from qingtian_cli.views.agents import agents_added_view, discovery_view
from qingtian_cli.views.stores import added_view, indexed_view, inventory_view, stores_view
from qingtian_core import Code, Status, limits
from qingtian_core.answers import Extent


@click.group(cls=Group)
def store() -> None:
    """Add, list and remove the places that hold records.

    \b
      qt store add ~/notes
    """


@store.command()
@click.argument("location", required=False)
@click.option("--name", type=TEXT, help="What answers call it. Default: the folder's name.")
@click.option("--project", type=TEXT, help="Declare that its records belong to this project.")
@click.option("--exclude", type=TEXT, metavar="GLOB", multiple=True, help="Leave out matching files and folders.")
@click.option("--agents", is_flag=True, help="Add the memory of every coding agent that is found on this machine.")
@click.option("--chats", is_flag=True, help="With --agents, add their chats too.")
@click.option("--layout", metavar="NAME", help="Read LOCATION as an agent's folder, such as one that was copied.")
@click.option("--save-password", is_flag=True, help="Keep a share's password, from the environment, a prompt or stdin.")
@json_flag
def add(
    location: str | None,
    name: str | None,
    project: str | None,
    exclude: tuple[str, ...],
    agents: bool,
    chats: bool,
    layout: str | None,
    save_password: bool,
    as_json: bool,
) -> None:
    """Add a folder, an SMB share or a ChatGPT export, and read it once. Adding it again changes its settings.

    \b
      qt store add ~/notes
      qt store add smb://reader@nas.local/records/work --name nas
      qt store add --name nas --exclude drafts
      qt store add --agents --chats
    """
    if agents and any((location, name, project, exclude, layout, save_password)):
        raise click.UsageError("--agents takes only --chats. Change a store that it added by its --name.")
    if chats and not agents:
        raise click.UsageError("--chats needs --agents. A ChatGPT export is added by its location alone.")
    if agents:
        _add_agents(chats, as_json)
    from qingtian_adapters import config_editing

    home = Home.find()
    added = config_editing.add_store(home, location, name, project, exclude, layout)
    address = smb_address(added.location)
    saved = False
    if address and (password := _password_to_save(home, address.account, save_password)):
        config_editing.save_password(home, address.account, password)
        saved = True
    with opened(ask=lambda account: "") as memory:
        indexed = memory.index(store=[added.name])
    code = indexed.error and indexed.error.code
    failed = code is Code.INDEX_UNAVAILABLE or (not indexed.stores and code not in (None, Code.STORE_EMPTY))
    report = {**to_data(added), "password_saved": saved, "index": indexed}
    finish(Status.FAILED if failed else Status.FOUND, report, as_json, lambda: added_view(added, indexed, saved))


def _add_agents(chats: bool, as_json: bool) -> NoReturn:
    from qingtian_adapters.agents.discovery import agent_stores, discovery_of
    from qingtian_adapters.config_editing import add_discovered

    stores = agent_stores(chats=chats)
    looked_at = zip(stores, discovery_of(stores).stores, strict=True)
    reachable = {store: found.store.coverage is not Extent.UNAVAILABLE for store, found in looked_at}
    added = (
        add_discovered(Home.find(), [store for store in stores if reachable[store]]) if any(reachable.values()) else []
    )
    discovery, indexed = discovery_of([*added, *(store for store in stores if not reachable[store])]), None
    if added:
        with opened() as memory:
            indexed = memory.index(store=[store.name for store in added][: limits.NAMES_IN_A_LIST])
    status = Status.FOUND if added else Status.FAILED if stores else Status.NO_MATCH
    report = {**to_data(discovery), "added": [store.name for store in added], "index": indexed}
    finish(status, report, as_json, lambda: agents_added_view(discovery, added, indexed))


def _password_to_save(home: Home, account: str, requested: bool) -> str:
    """One that is typed is always kept, since a server has nobody to ask."""
    if not requested:
        return "" if Passwords(home.passwords).known(account) else password_prompt(account)
    typed = password_prompt if sys.stdin.isatty() else lambda _: sys.stdin.readline().rstrip("\r\n")
    return os.environ.get(VARIABLE) or typed(account)


@store.command("list")
@click.option("--agents", is_flag=True, help="List what `add --agents` would find, and add nothing.")
@click.option("--chats", is_flag=True, help="With --agents, list their chats too.")
@json_flag
def list_stores(agents: bool, chats: bool, as_json: bool) -> None:
    """List the stores.

    \b
      qt store list --agents
    """
    if agents or chats:
        discovery = discover_agents(chats=chats)
        finish(Status.FOUND, discovery, as_json, lambda: discovery_view(discovery))
    home = Home.find()
    config = ConfigFile(home.config).read()
    finish(Status.FOUND, {"stores": config.stores}, as_json, lambda: stores_view(config, home))


@store.command()
@click.argument("name", type=TEXT)
@json_flag
def remove(name: str, as_json: bool) -> None:
    """Stop reading a store, and delete its index. Its files are not touched.

    \b
      qt store remove notes
    """
    from qingtian_adapters.config_editing import remove_store

    home = Home.find()
    removed = remove_store(home, name)
    forget_location(home, removed.location)
    finish(Status.FOUND, removed, as_json, lambda: [f"Removed {removed.name}. Its files were not touched."])


@click.command(cls=Command)
@click.option("--all", "unfold", is_flag=True, help="Also list each episode and chat of an agent's store.")
@reading_flags
@store_flag
@json_flag
def sources(unfold: bool, store: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """List every source with its date, role, scope and count of entries.

    \b
      qt sources --from examples
    """
    with opened(**flags) as memory:
        inventory = memory.sources(store=store)
    finish(inventory.status, inventory, as_json, lambda: inventory_view(inventory, unfold))


@click.command(cls=Command)
@click.option("--rebuild", is_flag=True, help="Discard the index and read every file again.")
@reading_flags
@store_flag
@json_flag
def index(rebuild: bool, store: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """Read new and changed files now. Every question does this by itself, so it only saves a wait.

    \b
      qt index --rebuild
    """
    with opened(**flags) as memory:
        indexed = memory.index(store=store, rebuild=rebuild)
    finish(indexed.status, indexed, as_json, lambda: indexed_view(indexed))
