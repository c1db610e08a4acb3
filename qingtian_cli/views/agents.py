"""What discovery found."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from qingtian_adapters.config import StoreConfig
from qingtian_cli.terminal import dim, table
from qingtian_cli.views.stores import indexed_view
from qingtian_core import Indexed

if TYPE_CHECKING:
    from qingtian_adapters.agents.discovery import Discovery

_KEYS_SHOWN = 20


def discovery_view(discovery: "Discovery") -> list[str]:
    rows = [
        (each.store.name, each.store.coverage, f"{each.store.files:,}", each.store.root or "")
        for each in discovery.stores
    ]
    head, *lined_up = table([("STORE", "COVERAGE", "FILES", "FOLDER"), *rows])
    lines = [head] if rows else ["No coding agent's memory was found."]
    for found, row in zip(discovery.stores, lined_up, strict=True):
        roles = ", ".join(f"{role} {count:,}" for role, count in found.store.roles.items())
        keys = [f"project key {key}" for key in found.projects[:_KEYS_SHOWN]]
        more = [f"and {len(found.projects) - len(keys):,} more keys"] * (len(found.projects) > len(keys))
        notes = filter(None, (roles, *keys, *more, found.problem and found.problem.message))
        lines += [row, *(dim(f"  {note}") for note in notes)]
    present = {each.store.host for each in discovery.stores}
    absent = [each.host for each in discovery.hosts if each.host not in present]
    return lines + [f"Unavailable, with no folder here: {', '.join(absent)}."] * bool(absent)


def agents_added_view(discovery: "Discovery", added: Sequence[StoreConfig], indexed: Indexed | None) -> list[str]:
    if indexed is None:
        return [*discovery_view(discovery), "", "Nothing was added. For a folder elsewhere, give it with --layout."]
    names = ", ".join(store.name for store in added)
    tokens = "Tokens made before now do not see them. Undo with `qt store remove NAME`."
    return [*discovery_view(discovery), "", f"Added {names}.", *indexed_view(indexed), "", tokens]
