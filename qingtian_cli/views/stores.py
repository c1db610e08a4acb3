"""Stores, their sources, and what indexing found."""

import shlex

from qingtian_adapters.config import Config, StoreConfig
from qingtian_adapters.home import Home
from qingtian_cli.terminal import bold, dim, table, verdict
from qingtian_cli.views.answer import gaps_view, label
from qingtian_core import Indexed, Inventory, ListedSource
from qingtian_core.masking import mask_name

_HOW_TO_DATE = "An undated file answers no date question. Put a date such as 2026-09-14 in its name or its title."


def stores_view(config: Config, home: Home) -> list[str]:
    rows = [(store.name, store.location, store.project or "-", " ".join(store.exclude)) for store in config.stores]
    lines = table([("NAME", "LOCATION", "PROJECT", "EXCLUDE"), *(list(map(mask_name, row)) for row in rows)])
    settings = dim(f"Zone {config.timezone}. Settings are in {mask_name(str(home.config))}")
    return [*lines, "", settings] if rows else ["There is no store yet. Add one with `qt store add FOLDER`."]


def added_view(store: StoreConfig, indexed: Indexed, password_saved: bool) -> list[str]:
    saved = ["Its password is kept in passwords.json, which only you can read."] if password_saved else []
    undo = (
        f"The store stays added. Check it with `qt doctor`, or undo with `qt store remove {shlex.quote(store.name)}`."
    )
    hint = "Now try: qt query last-night" if indexed.stores else undo
    return [f"Added {store.name}: {mask_name(store.location)}", *saved, *indexed_view(indexed), "", hint]


def indexed_view(indexed: Indexed) -> list[str]:
    lines = [
        f"{count.store}: {count.sources:,} source{'s' * (count.sources != 1)} ({count.parsed:,} new or changed, "
        f"{count.undated:,} undated). Newest date: {count.newest or 'none'}."
        for count in indexed.stores
    ]
    return lines + _trouble(indexed)


def inventory_view(inventory: Inventory) -> list[str]:
    heads = "DATE", "DATED BY", "ROLE", "SCOPE", "ENTRIES", "ID", "SOURCE"
    rows = [
        (_days(s), s.date_basis or "-", s.role, s.scope, str(len(s.entries)), s.id, f"{s.store}/{s.path}{label(s)}")
        for s in inventory.sources
    ]
    skipped = table([(f"{gap.store}/{gap.path}", gap.message) for gap in inventory.skipped], "  ")
    return [
        *(table([heads, *rows]) if rows else []),
        *(["", _HOW_TO_DATE] if any(source.date_basis is None for source in inventory.sources) else []),
        *_trouble(inventory),
        *(["", bold("Skipped"), *skipped] if skipped else []),
    ]


def _days(source: ListedSource) -> str:
    days = sorted({entry.date for entry in source.entries if entry.date})
    none = "a range" if source.date_basis else "undated"
    return f"{days[0]}..{days[-1]}" if len(days) > 1 else str(source.date or next(iter(days), none))


def _trouble(reply: Indexed | Inventory) -> list[str]:
    if reply.error is None:
        return gaps_view(reply.gaps, len(reply.gaps))
    untold = [gap for gap in reply.gaps if not reply.error.message.startswith(gap.message)]
    return [verdict(reply.status, reply.error.message), *gaps_view(untold, len(untold))]
