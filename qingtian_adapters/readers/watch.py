"""Which files of a local folder changed since it was listed, by draining inotify at the time of asking.

The kernel queues an event before the write that caused it returns, so no finished change is
missed. Whenever that might not hold, `changes` gives up and the folder is listed again.
"""

import os
import select
import sys
from time import monotonic
from typing import Self

from qingtian_adapters.locations import as_text
from qingtian_adapters.readers.mounts import MOUNT_TABLE, mount_of

_TRUSTED_SECONDS = 60
"""Bounds what inotify cannot see: a write through a mapping, or through a hard link made since."""


class Watch:
    def __init__(self, root: bytes) -> None:
        from inotify_simple import INotify, flags

        self._wanted = (
            flags.CREATE | flags.DELETE | flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE
            | flags.MOVED_FROM | flags.MOVED_TO | flags.DELETE_SELF | flags.MOVE_SELF
        )  # fmt: skip
        self._of_a_folder = flags.ISDIR
        self._root = root
        self._circumstances = self._current_circumstances()
        self._expires = monotonic() + _TRUSTED_SECONDS
        self._prefixes: dict[int, str] = {}
        self._local_devices: set[int] = set()
        self._hard_linked: set[str] = set()
        self._inotify = INotify()
        self._mount_table = open(MOUNT_TABLE, "rb", buffering=0)  # noqa: SIM115 - held until `close`
        self._remounts = select.poll()
        self._remounts.register(self._mount_table, select.POLLPRI)

    @classmethod
    def start(cls, root: bytes) -> Self | None:
        try:
            return cls(root) if sys.platform == "linux" and os.path.exists(MOUNT_TABLE) else None
        except OSError:  # The user's inotify instances are used up. Listing every time is only slower.
            return None

    def add(self, folder: int, prefix: str) -> None:
        if self._expires and not self._watched(folder, prefix):
            self._expires = 0

    def always_check(self, path: str) -> None:
        """A write through another name of the same file raises no event here."""
        self._hard_linked.add(path)

    def is_sure(self) -> bool:
        """Whether the whole folder is still known to be local and watched. It does not touch the folder."""
        if self._remounts.poll(0):
            self._expires = 0
        return monotonic() < self._expires

    def changes(self) -> set[str] | None:
        """None if they are not known for sure."""
        if not self.is_sure() or self._current_circumstances() != self._circumstances:
            return None
        changed = set(self._hard_linked)
        for event in self._inotify.read(timeout=0):
            # An overflow, an unmount and a change to a watched folder itself all come without a name.
            if not event.name or event.mask & self._of_a_folder:
                return None
            changed.add(self._prefixes[event.wd] + as_text(event.name))
        return changed

    def close(self) -> None:
        self._inotify.close()
        self._mount_table.close()

    def _watched(self, folder: int, prefix: str) -> bool:
        try:
            device = os.fstat(folder).st_dev
            if device not in self._local_devices and not ((mount := mount_of(folder)) and mount.is_local):
                return False
            self._local_devices.add(device)
            number = self._inotify.add_watch(f"/proc/self/fd/{folder}", self._wanted)
        except OSError:  # The user's watches are used up.
            return False
        return self._prefixes.setdefault(number, prefix) == prefix  # A bind mount can show a folder twice.

    def _current_circumstances(self) -> object:
        """A renamed ancestor puts another folder at the root's path, and a forked child shares our queue."""
        try:
            status = os.stat(self._root)
        except OSError:
            return object()  # Equal to nothing, so the listing that follows reports the cause.
        return os.getpid(), status.st_dev, status.st_ino
