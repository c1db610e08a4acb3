"""The reader port for chats. It lists the parts that their files were unpacked into, as if those were the files."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from qingtian_adapters.chats.jobs import Job, Jobs
from qingtian_adapters.chats.lineage import trims
from qingtian_adapters.chats.spool import Part, Spool, Unpacked
from qingtian_adapters.readers.folder import Found
from qingtian_core import limits
from qingtian_core.ports import Content, File, Listing, Reader, Timeout, Unlisted
from qingtian_core.problems import VANISHED, Code, Problem
from qingtian_core.stores.store import PART

_JOBS_OFFERED = 200
_WAITING = Problem(Code.INDEXING, "It is being unpacked.")
_NOTHING = Unpacked()


class ChatReader:
    def __init__(self, files: Reader, jobs: Jobs, spool: Spool) -> None:
        self._files, self._jobs, self._spool = files, jobs, spool
        self._listed: dict[str, Found] = {}
        self._waiting: dict[str, Job] = {}
        self._unpacked: dict[str, Unpacked] = {}
        self._parts: dict[str, tuple[str, Part]] = {}
        self._touched: set[str] = set()
        self._changed: set[str] = set()
        """The files, and the parts, that the listing in hand speaks of."""

    def list(self, since_last: bool, timeout: Timeout) -> Listing:
        listing = self._files.list(since_last, timeout)
        found = {each.path: each for each in islice(listing.found, limits.FILES_IN_A_STORE + 1)}
        looked_at = {*self._listed, *self._spool.files()} if listing.changed is None else {*listing.changed}
        self._touched, self._changed = set(), set()
        for path in (*looked_at, *found, *self._waiting):
            self._touch(path)
        is_whole = not any(isinstance(each, Unlisted) for each in found.values())
        for path in looked_at - found.keys():
            self._drop(path, forget=is_whole)
        for each in found.values():
            self._note(each)
        changed = None if listing.changed is None else self._changed
        return Listing(self._found(), changed, steps=self._steps(timeout), file_digest=self._file_digest)

    def read(self, paths: Sequence[str], timeout: Timeout) -> Iterable[tuple[str, Content | Problem]]:
        """The listing of the same call has shown that each file is still what was unpacked."""
        return ((path, self._content(path)) for path in paths)

    def forget(self) -> None:
        self._jobs.close()
        for file in {*self._listed, *self._spool.files()}:
            self._drop(file, forget=True)

    def close(self) -> None:
        self._jobs.close()
        self._files.close()
        self._spool.close()

    def _content(self, path: str) -> Content | Problem:
        if path not in self._parts or not isinstance(file := self._listed.get(self._parts[path][0]), File):
            return VANISHED
        if (data := self._spool.part(*self._parts[path])) is None:  # The listing that follows unpacks it again.
            self._drop(file.path, forget=True)
            return VANISHED
        return Content(data, file.modified)

    def _file_digest(self, path: str) -> str | None:
        return self._unpacked[self._parts[path][0]].sha256 if path in self._parts else None

    def _touch(self, file: str) -> None:
        self._touched.add(file)
        self._changed.update((file, file + PART), (part.path for part in self._unpacked.get(file, _NOTHING).parts))

    def _hold(self, file: str, unpacked: Unpacked | None) -> None:
        self._touch(file)
        for part in self._unpacked.pop(file, _NOTHING).parts:
            self._parts.pop(part.path, None)
        if unpacked:
            self._unpacked[file] = unpacked
            self._parts |= {part.path: (file, part) for part in unpacked.parts}

    def _drop(self, file: str, *, forget: bool) -> None:
        self._listed.pop(file, None)
        self._waiting.pop(file, None)
        self._hold(file, None)
        if forget:
            self._spool.forget(file)

    def _note(self, file: Found) -> None:
        self._listed[file.path], waiting = file, self._waiting.pop(file.path, None)
        if not isinstance(file, File):
            self._hold(file.path, None)
        elif waiting and _is_unchanged(waiting.file.stamp, file):
            self._waiting[file.path] = waiting
        elif not _is_unchanged(self._unpacked.get(file.path, _NOTHING).stamp, file):
            saved = self._spool.unpacked(file.path) or _NOTHING  # Another process may have done the work.
            self._hold(file.path, saved)
            if not _is_unchanged(saved.stamp, file):
                self._waiting[file.path] = Job(file, saved.trim)

    def _steps(self, timeout: Timeout) -> Iterator[tuple[int, int]]:
        """Newest first."""
        while self._waiting or (self._touched and self._retrim()):
            queue = sorted(self._waiting.values(), key=lambda job: job.file.modified)
            total = len(queue)
            while queue:
                for job, result in self._jobs.advance(queue[-_JOBS_OFFERED:], timeout()):
                    if self._waiting.get(job.file.path) is job:  # Or else the file has changed since it began.
                        del self._waiting[job.file.path]
                        self._hold(job.file.path, Unpacked(problem=result) if isinstance(result, Problem) else result)
                queue[-_JOBS_OFFERED:] = [job for job in queue[-_JOBS_OFFERED:] if job.file.path in self._waiting]
                if self._waiting:
                    queue = queue if len(queue) == len(self._waiting) else [*self._waiting.values()]
                    yield total - len(queue), total

    def _retrim(self) -> bool:
        wanted = trims({path: each.lineage for path, each in self._unpacked.items() if each.lineage})
        for path, unpacked in self._unpacked.items():
            if (
                unpacked.lineage
                and unpacked.trim != wanted.get(path, ())
                and isinstance(file := self._listed[path], File)
            ):
                self._waiting[path] = Job(file, wanted.get(path, ()))
                self._touch(path)
        return bool(self._waiting)

    def _found(self) -> Iterator[Found]:
        for path in self._touched & self._listed.keys():
            file, unpacked = self._listed[path], self._unpacked.get(path, _NOTHING)
            if not isinstance(file, File):
                yield file
            elif path in self._waiting:
                yield Unlisted(path + PART, _WAITING)
            else:
                yield from (File(part.path, part.size, file.modified, part.stamp) for part in unpacked.parts)
                if unpacked.problem:
                    yield Unlisted(path + PART, unpacked.problem)


def _is_unchanged(stamp: int | None, file: File) -> bool:
    return stamp is not None and stamp == file.stamp
