"""What only several transcripts together show: which messages a fork copied, and which a revert abandoned."""

from collections.abc import Mapping
from math import inf

from attrs import frozen


@frozen
class Lineage:
    names: str = ""
    """Of the messages on its live branch, with a space between. A copy of a message has the same name."""
    roots: tuple[str, ...] = ()
    """The names at which a copy of it would begin."""
    thread: str = ""
    segment: str = ""
    base: tuple[str, int] | None = None
    """The segment that it continues, and before which ordinal. In a thread of segments, a name is an ordinal."""


def trims(files: Mapping[str, Lineage]) -> dict[str, tuple[str, ...]]:
    """For each file, the names of the messages to leave out."""
    return _copies(files) | _reverted(files)


def _copies(files: Mapping[str, Lineage]) -> dict[str, tuple[str, ...]]:
    """The first file by name keeps a message. When the host prunes that file, the next one does."""
    families: dict[str, list[str]] = {}
    for path in sorted(files, key=lambda path: (path.rpartition("/")[2], path)):
        for root in files[path].roots:
            families.setdefault(root, []).append(path)
    copied: dict[str, set[str]] = {}
    for family in (paths for paths in families.values() if len(paths) > 1):
        seen: set[str] = set()
        for path in family:
            names = files[path].names.split()
            copied.setdefault(path, set()).update(seen.intersection(names))
            seen.update(names)
    return {path: tuple(sorted(names)) for path, names in copied.items() if names}


def _reverted(files: Mapping[str, Lineage]) -> dict[str, tuple[str, ...]]:
    """A thread's newest segment is live, and so is whatever a live segment continues."""
    segments = {each.segment: each for each in files.values() if each.segment}
    ends: dict[str, float] = {}
    for newest in {each.thread: name for name, each in sorted(segments.items())}.values():
        at: tuple[str, float] | None = newest, inf
        while at and at[0] in segments and ends.get(at[0], -1) < at[1]:
            ends[at[0]] = at[1]
            base = segments[at[0]].base
            at = (base[0], min(base[1], at[1])) if base else None
    dropped = {
        path: tuple(name for name in each.names.split() if name.isdecimal() and int(name) >= end)
        for path, each in files.items()
        if each.segment and (end := ends.get(each.segment, 0)) < inf
    }
    return {path: names for path, names in dropped.items() if names}
