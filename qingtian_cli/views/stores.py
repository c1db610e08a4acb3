"""Stores, their sources, and what indexing found."""

import shlex
from collections import Counter
from collections.abc import Sequence

from qingtian_adapters.config import Config, StoreConfig
from qingtian_adapters.home import Home
from qingtian_cli.terminal import bold, dim, table, verdict
from qingtian_cli.views.answer import gaps_view, label
from qingtian_core import Indexed, Inventory, ListedSource, ListedStore, Role
from qingtian_core.masking import mask_name

_HOW_TO_DATE = "An undated file answers no date question. Put a date such as 2026-09-14 in its name or its title."


def stores_view(config: Config, home: Home) -> list[str]:
    rows = [(s.name, s.layout or "records", s.location, s.project or "-", " ".join(s.exclude)) for s in config.stores]
    lines = table([("NAME", "LAYOUT", "LOCATION", "PROJECT", "EXCLUDE"), *(list(map(mask_name, row)) for row in rows)])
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


def inventory_view(inventory: Inventory, unfold: bool) -> list[str]:
    agents = {store.name: store for store in inventory.stores if store.host}
    records = [source for source in inventory.sources if source.store not in agents]
    skipped = table([(f"{gap.store}/{gap.path}", gap.message) for gap in inventory.skipped], "  ")
    lines = _sources_table(records) + ["", _HOW_TO_DATE] * any(source.date_basis is None for source in records)
    for store in agents.values():
        own = [source for source in inventory.sources if source.store == store.name]
        lines += [""] * bool(lines) + _agents_store(store, own, unfold)
    return [*lines, *_trouble(inventory), *(["", bold("Skipped"), *skipped] if skipped else [])]


def _sources_table(sources: Sequence[ListedSource]) -> list[str]:
    heads = "DATE", "DATED BY", "ROLE", "SCOPE", "ENTRIES", "ID", "SOURCE"
    rows = [
        (_days(s), s.date_basis or "-", s.role, s.scope, str(len(s.entries)), s.id, f"{s.store}/{s.path}{label(s)}")
        for s in sources
    ]
    return table([heads, *rows]) if rows else []


def _agents_store(store: ListedStore, sources: Sequence[ListedSource], unfold: bool) -> list[str]:
    """A file is not a memory: history is folded, and what the rest applies to is counted by entries."""
    whose = ", ".join(filter(None, (store.host, store.account, store.machine, store.root)))
    filed = "/".join(dict.fromkeys(source.binding.kind for source in sources if source.binding)) or "nothing"
    folded = [] if unfold else [source for source in sources if source.role is Role.EPISODE]
    shown = [source for source in sources if unfold or source.role is not Role.EPISODE]
    entries = (entry for source in shown if source.role is not Role.WORKING for entry in source.entries)
    scopes = sorted(Counter((entry.scope, entry.project or "") for entry in entries).items())
    days = sorted({entry.date for source in folded for entry in source.entries if entry.date})
    history = f"History: {len(folded):,} files{f', {days[0]}..{days[-1]}' if days else ''}. --all lists them."
    return [
        f"{bold(store.name)}  {whose}",
        dim(f"Files: {store.files:,}, filed as {filed}. Coverage: {store.coverage}. Use by the host: unknown."),
        *_sources_table(shown),
        *[history] * bool(folded),
        *table([("ENTRIES", "SCOPE", "PROJECT")] * bool(scopes) + [(str(n), *key) for key, n in scopes], "  "),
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
