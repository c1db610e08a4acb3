"""Opens what lies beneath a folder. Every name is opened relative to its parent, and no link is followed."""

import errno
import os
from typing import Self

from qingtian_adapters.locations import on_disk

FOLDER = os.O_RDONLY | os.O_DIRECTORY
_FILE = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK  # Opening a pipe would otherwise wait for a writer.
_NO_NAMES = frozenset({b"", b".", b".."})


class Beneath:
    """For one short task. It keeps the last path's folders open, since the next path mostly shares them."""

    def __init__(self, root: bytes) -> None:
        self._root = root
        self._names: list[bytes] = []
        self._opened: list[int] = []

    def open(self, path: str) -> int:
        name = self._go_to(path)
        return os.open(name, _FILE, dir_fd=self._opened[-1])

    def status(self, path: str) -> os.stat_result:
        name = self._go_to(path)
        return os.lstat(name, dir_fd=self._opened[-1])

    def _go_to(self, path: str) -> bytes:
        *folders, name = parts = on_disk(path).split(b"/")
        if not _NO_NAMES.isdisjoint(parts):
            raise FileNotFoundError(errno.ENOENT, "It is not beneath the store")
        if not self._opened:
            self._opened.append(os.open(self._root, FOLDER))
        while self._names != folders[: len(self._names)]:
            self._names.pop()
            os.close(self._opened.pop())
        for folder in folders[len(self._names) :]:
            self._opened.append(os.open(folder, FOLDER | os.O_NOFOLLOW, dir_fd=self._opened[-1]))
            self._names.append(folder)
        return name

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._names = []
        while self._opened:
            os.close(self._opened.pop())
