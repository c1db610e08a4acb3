"""What a host's module says: its layouts, and where to look for them."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from attrs import field, frozen

from qingtian_adapters.chats.unpacking import Unpack
from qingtian_core.agents.layouts import Layout, Pattern

UNLISTED = "unlisted"
_MOST_NAMES = 2_000


@frozen
class Anchor:
    """Files that tie a project's key to a folder. Nothing else is taken from them."""

    pattern: Pattern = field(converter=Pattern)
    folder_in: Callable[[BinaryIO, str], str | None]
    """Is given the open file and the key."""
    other_key: Callable[[str], str] | None = None
    """If the host has a second key for a folder."""


@frozen(eq=False)
class HostLayout(Layout):
    anchor: Anchor | None = None
    unpack: Unpack | None = None
    """For chats."""


@frozen
class Place:
    name: str
    layout: HostLayout
    root: Path
    account: str | None = None


@frozen
class Surroundings:
    """The user's home and a host's own variables are taken as given. No link below them is followed."""

    environment: Mapping[str, str]

    @property
    def home(self) -> Path:
        return Path(os.path.realpath(os.path.expanduser("~")))

    def named(self, variable: str) -> Path | None:
        value = self.environment.get(variable, "").strip()
        return Path(os.path.realpath(os.path.expanduser(value))) if value else None

    def folders(self, parent: Path, pattern: str) -> list[Path]:
        """If `parent` is a link or cannot be listed, one place under it stands for what it hides."""
        try:
            if os.path.realpath(parent) != str(parent):
                return [parent / UNLISTED] if os.path.exists(parent) else []
            with os.scandir(parent) as entries:
                named = (entry for entry in islice(entries, _MOST_NAMES) if re.fullmatch(pattern, entry.name))
                return sorted(parent / entry.name for entry in named if not entry.is_file(follow_symlinks=False))
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError:
            return [parent / UNLISTED]


@frozen
class Host:
    name: str
    layouts: tuple[HostLayout, ...]
    places: Callable[[Surroundings], Iterable[Place]] | None = None
