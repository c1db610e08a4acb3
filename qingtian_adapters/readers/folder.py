"""Reads a folder. Every name is opened relative to its parent, and no link below the root is followed."""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar

from qingtian_adapters.home import cause
from qingtian_adapters.locations import as_text, on_disk
from qingtian_adapters.readers.mounts import ROOT, mount_at, mount_of
from qingtian_adapters.readers.stamps import distrusting_recent, stamp
from qingtian_adapters.readers.watch import Watch
from qingtian_core import limits
from qingtian_core.ports import Content, File, Link, Listing, Unlisted
from qingtian_core.problems import CHANGING, TOO_DEEP, TOO_LARGE, VANISHED, Code, Fault, Problem
from qingtian_core.records.filing import is_ignored

T = TypeVar("T")
Found = File | Link | Unlisted
_FOLDER = os.O_RDONLY | os.O_DIRECTORY
_FILE = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK  # Opening a pipe would otherwise wait for a writer.
_GONE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)
_DISCONNECTED = (errno.ENOTCONN, errno.EHOSTDOWN, errno.EHOSTUNREACH, errno.ECONNABORTED, errno.ESTALE)
_NAMES_ARE_UTF8 = sys.getfilesystemencoding() == "utf-8"
_READ_ATTEMPTS = 3
_MISSING = Problem(Code.STORE_MISSING, "There is no such folder. Check the path, and that it is mounted.")
_REMOUNTED = Problem(
    Code.MOUNT_CHANGED,
    "It is not on the mount that it was added on. Mount that again, or accept the change with `qt store add`.",
)


class FolderReader:
    def __init__(
        self,
        root: str,
        excludes: tuple[str, ...] = (),
        mounts: Mapping[str, str] | None = None,
        own_folders: Sequence[Path] = (),
    ) -> None:
        self._root = on_disk(root)
        self._excludes = excludes
        self._mounts = mounts or {}
        self._own_folders = own_folders
        self._watch: Watch | None = None
        self._worth_watching = False
        self.last_heard = 0.0

    @property
    def is_prompt(self) -> bool:
        return self._watch is not None and self._watch.is_sure()

    def list(self, since_last: bool) -> Listing:
        watch = self._watch
        changed = watch.changes() if watch is not None and since_last else None
        if watch is not None and changed is not None:
            changed = {path for path in changed if not self._is_ignored(path, folder=False)}
            return Listing(self._look_at(changed, watch), changed)
        self.close()
        return Listing(self._everything())

    def read(self, paths: Sequence[str]) -> Iterator[tuple[str, Content | Problem]]:
        for path in paths:
            try:
                attempts = (self._read_whole(path) for _ in range(_READ_ATTEMPTS))
                yield path, next(filter(None, attempts), CHANGING)
            except OSError as error:
                yield path, problem_of(error)

    def close(self) -> None:
        watch, self._watch = self._watch, None
        if watch:
            watch.close()

    def _is_ignored(self, path: str, *, folder: bool) -> bool:
        return is_ignored(path, folder=folder, excludes=self._excludes)

    def _hides_a_folder(self, path: str) -> bool:
        """Whether a link is worth reporting even though a file of its name would be ignored."""
        return False

    def _read_whole(self, path: str) -> Content | Problem | None:
        with self._at(path, open_file) as file:
            before = os.fstat(file.fileno())
            if not stat.S_ISREG(before.st_mode):
                return VANISHED
            if before.st_size > limits.RECORD_BYTES:
                return TOO_LARGE
            data = file.read(before.st_size + 1)
            steady = len(data) <= before.st_size and _identity(os.fstat(file.fileno())) == _identity(before)
            return Content(data, before.st_mtime) if steady else None

    def _at(self, path: str, use: Callable[[bytes, int], T]) -> T:
        """Calls `use` with the path's last name and its open folder."""
        *folders, name = parts = on_disk(path).split(b"/")
        if not {b"", b".", b".."}.isdisjoint(parts):
            raise FileNotFoundError(errno.ENOENT, "It is not beneath the store")
        opened = [os.open(self._root, _FOLDER)]
        try:
            for folder in folders:
                opened.append(os.open(folder, _FOLDER | os.O_NOFOLLOW, dir_fd=opened[-1]))
            return use(name, opened[-1])
        finally:
            for descriptor in opened:
                os.close(descriptor)

    def _look_at(self, paths: set[str], watch: Watch) -> Iterator[Found]:
        for path in paths:
            try:
                status = self._at(path, lambda name, parent: os.lstat(name, dir_fd=parent))
                yield _described(path, status, time.time(), watch)
            except OSError as error:
                if error.errno not in _GONE:
                    yield Unlisted(path, problem_of(error))

    def _everything(self) -> Iterator[Found]:
        try:
            root = os.path.realpath(self._root)
            own = {as_text(os.path.relpath(os.path.realpath(bytes(each)), root)) for each in self._own_folders}
            with _opened(self._root, _FOLDER) as descriptor:
                mount = mount_of(descriptor)
                if mount and self._mounts.get(ROOT, str(mount)) != str(mount):
                    raise Fault.of(_REMOUNTED)
                # A watch costs more than a small listing, so a process that asks only once goes without.
                watch = self._watch = Watch.start(self._root) if self._worth_watching else None
                self._worth_watching = mount is not None and mount.is_local
                found = self._beneath(descriptor, "", own, watch)
                yield from found if self._worth_watching else distrusting_recent(found)
            if mount_at(self._root) != mount:
                raise Fault.of(_REMOUNTED)
        except OSError as error:
            raise root_fault(error) from error

    def _beneath(self, folder: int, prefix: str, own: set[str], watch: Watch | None) -> Iterator[Found]:
        if watch:  # Before listing, so that no change falls between the two.
            watch.add(folder, prefix)
        self.last_heard, now, subfolders = time.monotonic(), time.time(), []
        with os.scandir(folder) as entries:
            for entry in entries:
                self.last_heard = time.monotonic()
                name = entry.name if _NAMES_ARE_UTF8 else as_text(entry.name)
                path, is_folder = prefix + name, entry.is_dir(follow_symlinks=False)
                if entry.is_symlink() and self._hides_a_folder(path):
                    yield Link(path)
                    continue
                if self._is_ignored(path, folder=is_folder) or path in own:
                    continue
                if is_folder:
                    subfolders.append((path, entry.name))
                    continue
                try:
                    yield _described(path, entry.stat(follow_symlinks=False), now, watch)
                except OSError:
                    yield File(path, 0, now, None)  # Reading it will say what is wrong.
        for path, name in subfolders:
            if path.count("/") >= limits.FOLDER_DEPTH:
                yield Unlisted(path, TOO_DEEP)
                continue
            try:
                with _opened(name, _FOLDER | os.O_NOFOLLOW, folder) as descriptor:
                    if path in self._mounts and self._mounts[path] != str(mount_of(descriptor)):
                        yield Unlisted(path, _REMOUNTED)
                    else:
                        yield from self._beneath(descriptor, path + "/", own, watch)
            except OSError as error:
                yield Unlisted(path, problem_of(error))


def open_file(name: bytes, parent: int) -> BinaryIO:
    return open(name, "rb", opener=lambda name, _: os.open(name, _FILE, dir_fd=parent))


@contextmanager
def _opened(name: str | bytes, flags: int, parent: int | None = None) -> Iterator[int]:
    descriptor = os.open(name, flags, dir_fd=parent)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _identity(status: os.stat_result) -> tuple[int, ...]:
    """The change time catches an edit that kept the size and put the modification time back."""
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _described(path: str, status: os.stat_result, now: float, watch: Watch | None) -> File | Link:
    if not stat.S_ISREG(status.st_mode):
        return Link(path)
    if watch and status.st_nlink > 1:
        watch.always_check(path)
    return File(path, status.st_size, status.st_mtime, stamp(_identity(status), status.st_ctime, now))


def root_fault(error: OSError) -> Fault:
    return Fault.of(_MISSING if error.errno in _GONE else problem_of(error))


def problem_of(error: OSError) -> Problem:
    if error.errno in _GONE:
        return VANISHED
    if isinstance(error, PermissionError):
        return Problem(Code.DENIED, "Permission was denied. Let this user read it.")
    if error.errno in _DISCONNECTED:
        return Problem(Code.CONNECTION_LOST, f"Its mount has lost the server ({cause(error)}). Mount it again.")
    return Problem(Code.READ_ERROR, f"The system said: {cause(error)}. Check the disk or the mount.")
