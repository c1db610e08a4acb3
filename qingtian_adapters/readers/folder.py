"""Lists and reads a folder. No link below the root is followed."""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from qingtian_adapters.home import cause
from qingtian_adapters.locations import as_text, on_disk
from qingtian_adapters.readers.beneath import FOLDER, Beneath
from qingtian_adapters.readers.mounts import ROOT, mount_at, mount_of
from qingtian_adapters.readers.stamps import READ_ATTEMPTS, distrusting_recent, stamp
from qingtian_adapters.readers.watch import Watch
from qingtian_core import limits
from qingtian_core.ports import Content, File, Link, Listing, Unlisted
from qingtian_core.problems import CHANGING, TOO_DEEP, TOO_LARGE, VANISHED, Code, Fault, Problem
from qingtian_core.records.filing import is_ignored

Found = File | Link | Unlisted
_GONE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)
_DISCONNECTED = (errno.ENOTCONN, errno.EHOSTDOWN, errno.EHOSTUNREACH, errno.ECONNABORTED, errno.ESTALE)
_NAMES_ARE_UTF8 = sys.getfilesystemencoding() == "utf-8"
_MANY_FILES, _AHEAD_BYTES = 16, 128 * 1024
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
        with Beneath(self._root) as beneath:
            if len(paths) >= _MANY_FILES and hasattr(os, "posix_fadvise"):
                for path in paths:
                    self.last_heard = time.monotonic()
                    _ask_the_disk_for(path, beneath)
            yield from ((path, _content(path, beneath)) for path in paths)

    def close(self) -> None:
        watch, self._watch = self._watch, None
        if watch:
            watch.close()

    def _is_ignored(self, path: str, *, folder: bool) -> bool:
        return is_ignored(path, folder=folder, excludes=self._excludes)

    def _hides_a_folder(self, path: str) -> bool:
        """Whether a link is worth reporting even though a file of its name would be ignored."""
        return False

    def _look_at(self, paths: set[str], watch: Watch) -> Iterator[Found]:
        with Beneath(self._root) as beneath:
            for path in paths:
                try:
                    yield _described(path, beneath.status(path), time.time(), watch)
                except OSError as error:
                    if error.errno not in _GONE:
                        yield Unlisted(path, problem_of(error))

    def _everything(self) -> Iterator[Found]:
        try:
            root = os.path.realpath(self._root)
            own = {as_text(os.path.relpath(os.path.realpath(bytes(each)), root)) for each in self._own_folders}
            with _opened(self._root, FOLDER) as descriptor:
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
                with _opened(name, FOLDER | os.O_NOFOLLOW, folder) as descriptor:
                    if path in self._mounts and self._mounts[path] != str(mount_of(descriptor)):
                        yield Unlisted(path, _REMOUNTED)
                    else:
                        yield from self._beneath(descriptor, path + "/", own, watch)
            except OSError as error:
                yield Unlisted(path, problem_of(error))


def _ask_the_disk_for(path: str, beneath: Beneath) -> None:
    """So that it fetches many files at once, and not each when it is wanted."""
    with suppress(OSError):  # Reading it will say what is wrong.
        file = beneath.open(path)
        try:
            os.posix_fadvise(file, 0, _AHEAD_BYTES, os.POSIX_FADV_WILLNEED)
        finally:
            os.close(file)


def _content(path: str, beneath: Beneath) -> Content | Problem:
    try:
        for _ in range(READ_ATTEMPTS):
            file = beneath.open(path)
            try:
                if content := _if_steady(file):
                    return content
            finally:
                os.close(file)
    except OSError as error:
        return problem_of(error)
    return CHANGING


def _if_steady(file: int) -> Content | Problem | None:
    before = os.fstat(file)
    if not stat.S_ISREG(before.st_mode):
        return VANISHED
    if before.st_size > limits.RECORD_BYTES:
        return TOO_LARGE
    pieces, room = [], before.st_size + 1
    while room and (piece := os.read(file, room)):
        pieces.append(piece)
        room -= len(piece)
    steady = room and _identity(os.fstat(file)) == _identity(before)
    return Content(b"".join(pieces), before.st_mtime) if steady else None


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
