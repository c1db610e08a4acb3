"""The reader of a folder on a share. It lists every folder for every answer: change notices and folder times lie."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from attrs import frozen

from qingtian_adapters.readers.smb import faults, jobs
from qingtian_adapters.readers.smb.messages import Entry, timestamp
from qingtian_adapters.readers.smb.share import Job, Share
from qingtian_adapters.readers.stamps import distrusting_recent, stamp
from qingtian_adapters.smb_address import SmbAddress
from qingtian_core import limits
from qingtian_core.ports import Content, File, Link, Listing, Unlisted
from qingtian_core.problems import TOO_DEEP, VANISHED, Code, Fault, Problem
from qingtian_core.records.filing import is_ignored

T = TypeVar("T")
K = TypeVar("K")
Identity = tuple[int, int]
_IDLE_SECONDS = 60
"""A router may have forgotten an older connection, and asking on it would cost the whole deadline."""
_MOST_NAMES_OF_A_FOLDER = 8
_TANGLED = Problem(Code.LINK, "Links on the server lead to it again and again. Remove them there.")


@frozen
class _Folder:
    path: str
    ancestors: frozenset[Identity] = frozenset()
    parent_id: int = 0


class SmbReader:
    is_prompt = False

    def __init__(self, address: SmbAddress, password: Callable[[], str], excludes: tuple[str, ...] = ()) -> None:
        self._address = address
        self._password = password
        self._excludes = excludes
        self._share: Share | None = None

    @property
    def last_heard(self) -> float:
        share = self._share
        return share.last_heard if share else 0

    def list(self, since_last: bool) -> Listing:
        return Listing(distrusting_recent(self._on_the_share(self._everything)))

    def read(self, paths: Sequence[str]) -> Iterator[tuple[str, Content | Problem]]:
        inside = [path for path in paths if all(map(_is_a_name, path.split("/")))]
        yield from ((path, VANISHED) for path in set(paths).difference(inside))
        yield from self._on_the_share(
            lambda share: share.run(
                deque(_keyed(path, jobs.read_file(self._address.inside(path), share.page_bytes)) for path in inside)
            )
        )

    def close(self) -> None:
        share, self._share = self._share, None
        if share:
            share.close()

    def _on_the_share(self, work: Callable[[Share], Iterator[T]]) -> Iterator[T]:
        if time.monotonic() - self.last_heard > _IDLE_SECONDS:
            self.close()
        share, may_retry = self._share or Share(self._address), self._share is not None
        try:
            if self._share is None:
                self._share = share
                deque(share.connect(self._password), maxlen=0)
            for result in work(share):
                may_retry = False
                yield result
            return
        except BaseException as error:  # Replies may still be on their way, so the connection is not used again.
            given_up = self._share is not share
            share.close()
            self._share = None
            if given_up or not (may_retry and isinstance(error, Fault)):
                raise
        yield from self._on_the_share(work)  # The server had restarted, or the share was replaced, since the last call.

    def _everything(self, share: Share) -> Iterator[File | Link | Unlisted]:
        def listing(folder: _Folder) -> Job[tuple[_Folder, Sequence[Entry] | Problem]]:
            return _keyed(folder, jobs.list_folder(self._address.inside(folder.path), share.page_bytes))

        pending, names = deque([listing(_Folder(""))]), Counter[Identity]()
        for folder, entries in share.run(pending):
            if isinstance(entries, Problem):
                if not folder.path:
                    raise Fault.of(faults.MISSING if entries is VANISHED else entries)
                yield Unlisted(folder.path, entries)
                continue
            # Samba shows a link as what it leads to: a folder with another parent, or one inside itself.
            own_id, parent_id = (next((e.file_id for e in entries[:2] if e.name == dots), 0) for dots in (".", ".."))
            if folder.parent_id and parent_id not in (0, own_id, folder.parent_id):
                yield Link(folder.path)
                continue
            ancestors = folder.ancestors | {_identity(e) for e in entries[:2] if e.name in (".", "..") and e.file_id}
            prefix, now = folder.path and folder.path + "/", time.time()
            for entry in entries:
                path, is_folder = prefix + entry.name, entry.is_folder
                if entry.name in (".", "..") or is_ignored(path, folder=is_folder, excludes=self._excludes):
                    continue
                if not _is_a_name(entry.name):
                    yield Unlisted(path, faults.NOT_SMB)
                elif entry.is_link or (is_folder and _identity(entry) in ancestors):
                    yield Link(path)
                elif not is_folder:
                    identity, changed = (entry.size, entry.written, entry.changed, entry.file_id), entry.changed
                    yield File(path, entry.size, timestamp(entry.written), stamp(identity, timestamp(changed), now))
                elif obstacle := _obstacle(path, entry, names):
                    yield Unlisted(path, obstacle)
                else:
                    pending.append(listing(_Folder(path, ancestors, own_id)))


def _obstacle(path: str, folder: Entry, names: Counter[Identity]) -> Problem | None:
    names[_identity(folder)] += bool(folder.file_id)
    if names[_identity(folder)] > _MOST_NAMES_OF_A_FOLDER:
        return _TANGLED
    if path.count("/") >= limits.FOLDER_DEPTH:
        return TOO_DEEP
    return faults.REFERRAL if folder.is_referral else None


def _identity(folder: Entry) -> Identity:
    """Ids alone repeat where a share spans several volumes."""
    return folder.file_id, folder.written


def _is_a_name(name: str) -> bool:
    return name not in ("", ".", "..") and "/" not in name and "\\" not in name


def _keyed(key: K, job: Job[T]) -> Job[tuple[K, T]]:
    return key, (yield from job)
