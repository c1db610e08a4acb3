"""qt store, sources and index."""

from typing import Any

import click

from qingtian_adapters.config import ConfigFile
from qingtian_adapters.home import Home
from qingtian_adapters.wire import to_data
from qingtian_adapters.wiring import forget_location
from qingtian_cli.command import TEXT, Command, Group, finish, json_flag, opened, reading_flags, store_flag
from qingtian_cli.views.stores import added_view, indexed_view, inventory_view, stores_view
from qingtian_core import Status


@click.group(cls=Group)
def store() -> None:
    """Add, list and remove the places that hold records."""


@store.command()
@click.argument("location", required=False)
@click.option("--name", type=TEXT, help="What answers call it. Default: the folder's name.")
@click.option("--project", type=TEXT, help="Declare that its records belong to this project.")
@click.option("--exclude", type=TEXT, metavar="GLOB", multiple=True, help="Leave out matching files and folders.")
@json_flag
def add(location: str | None, name: str | None, project: str | None, exclude: tuple[str, ...], as_json: bool) -> None:
    """Add a folder of records, and read it once. Adding it again changes its settings.

    \b
      qt store add /mnt/nas/records --name nas
      qt store add --name nas --exclude 'drafts'
    """
    from qingtian_adapters.config_editing import add_store

    added = add_store(Home.find(), location, name, project, exclude)
    with opened() as memory:
        indexed = memory.index(store=[added.name])
    finish(Status.FOUND, {**to_data(added), "index": indexed}, as_json, lambda: added_view(added, indexed))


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
