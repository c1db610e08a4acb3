"""Unpacks files of chats a slice of time at a go, so that a huge one can be put aside for a question."""

import os
from collections.abc import Callable, Sequence
from time import monotonic
from typing import BinaryIO

from attrs import evolve, frozen

from qingtian_adapters.chats.spool import Spool, Unpacked
from qingtian_adapters.chats.unpacking import TOO_LARGE, Packed, Steps, Unpack, digests
from qingtian_adapters.readers.deadline import within
from qingtian_adapters.readers.folder import problem_of
from qingtian_core import limits
from qingtian_core.ports import File
from qingtian_core.problems import CHANGING, Problem

_SLICE_SECONDS = 0.1


@frozen(eq=False)
class Job:
    file: File
    trim: tuple[str, ...]


Running = tuple[Job, Steps]
Finished = list[tuple[Job, Unpacked | Problem]]


class Jobs:
    def __init__(self, open_file: Callable[[str], BinaryIO], unpack: Unpack, spool: Spool) -> None:
        self._open, self._unpack, self._spool = open_file, unpack, spool
        self._running: Running | None = None

    def advance(self, waiting: Sequence[Job], timeout: float) -> Finished:
        """From the last. It works on a thread, since the disk may be a mount that hangs."""
        running, self._running = self._running, None
        finished, self._running = within(timeout, lambda: self._slice(running, waiting))
        return finished

    def close(self) -> None:
        running, self._running = self._running, None
        if running:
            running[1].close()

    def _slice(self, running: Running | None, waiting: Sequence[Job]) -> tuple[Finished, Running | None]:
        queue = [job for job in waiting if not running or job.file.path != running[0].file.path]
        finished, end = Finished(), monotonic() + _SLICE_SECONDS
        while (running or queue) and monotonic() < end:
            job, steps = running = running or (queue[-1], self._steps(queue.pop()))
            try:
                next(steps)
            except (StopIteration, OSError) as ending:
                finished.append((job, problem_of(ending) if isinstance(ending, OSError) else ending.value))
                running = None
        return finished, running

    def _steps(self, job: Job) -> Steps:
        path, before = job.file.path, self._spool.unpacked(job.file.path)
        with self._open(path) as file:
            status = os.fstat(file.fileno())
            if status.st_size > limits.CHAT_BYTES:
                return Unpacked(problem=TOO_LARGE, stamp=job.file.stamp)
            earlier, whole = yield from digests(file, before.size if before else 0, status.st_size)
            before = before if before and before.sha256 == earlier else None
            if before and (before.sha256, before.trim) == (whole, job.trim):
                unpacked = before
            else:
                file.seek(0)
                packed = Packed(path, file, status.st_size, whole, self._spool, before, job.trim)
                unpacked = yield from self._unpack(packed)
            after = os.fstat(file.fileno())
            if after.st_mtime_ns != status.st_mtime_ns and after.st_size <= status.st_size:  # More than an append.
                return Unpacked(problem=CHANGING)
        unpacked = evolve(unpacked, trim=job.trim, size=status.st_size, sha256=whole, stamp=job.file.stamp)
        self._spool.finish(path, unpacked)
        return unpacked
