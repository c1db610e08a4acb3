"""Reads a transcript of JSON lines, and goes on from where it stopped when lines are appended."""

import json
import sys
from collections.abc import Callable, Container, Generator, Iterator
from hashlib import blake2s
from typing import Any

from attrs import asdict, define, field, frozen

from qingtian_adapters.chats.lineage import Lineage
from qingtian_adapters.chats.spool import Part, Unpacked
from qingtian_adapters.chats.unpacking import TOO_LARGE, Packed, Packer, Steps
from qingtian_core import limits
from qingtian_core.agents.chats import Message
from qingtian_core.problems import Code, Problem

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

START = -1
_ROOT_MESSAGES = 8  # A copy may begin with a few that its compaction preserved.
_UNKNOWN = Problem(Code.UNSUPPORTED_FORMAT, "It is in no format of transcript that is known. Upgrade Qingtian.")
_BROKEN = Problem(Code.DOCUMENT_BROKEN, "It is compressed, and damaged.")


class Unreadable(Exception):
    """A record that should hold someone's words has another shape."""


@define
class Thread:
    """What a dialect remembers between lines. Messages are numbered as they are taken."""

    parents: list[int] = field(factory=list)
    leaf: int = START
    """The message that the next one follows. Moving it back abandons those after it."""
    nodes: dict[str, int] = field(factory=dict)
    notes: dict[str, Any] = field(factory=dict)
    known: bool = False
    """Whether any line has shown that this is the dialect's format."""
    offset: int = 0
    lines: int = 0
    lost_line: int = 0
    left_out: list[int] = field(factory=list)
    names: dict[str, int] = field(factory=dict)
    roots: list[str] = field(factory=list)
    since_a_root: int = 0
    thread: str = ""
    base: tuple[str, int] | None = None
    """See `Lineage` for these."""

    def lose_this_line(self) -> None:
        self.lost_line = self.lost_line or self.lines

    def name_next(self, name: str, *, may_be_copied: bool = True) -> None:
        if name and may_be_copied:
            name = blake2s(name.encode(errors="replace"), digest_size=8).hexdigest()
            self.roots += [name] * (self.since_a_root < _ROOT_MESSAGES)
            self.since_a_root += 1
        if name:
            self.names[name] = len(self.parents)

    def lineage(self, path: str, abandoned: Container[int]) -> Lineage:
        names = " ".join(name for name, number in self.names.items() if number not in abandoned)
        segment = path.rpartition(".jsonl")[0][-len(self.thread) :] if self.thread else ""
        base = (self.base[0], self.base[1]) if self.base else None
        return Lineage(names, tuple(self.roots), self.thread, segment, base)

    def abandoned(self) -> set[int]:
        live, at = set(), self.leaf
        while at != START:
            live.add(at)
            at = self.parents[at]
        return set(range(len(self.parents))) - live


Dialect = Callable[[dict[str, Any], Thread], Message | None]


@frozen
class Transcripts:
    _dialect: Dialect

    def __call__(self, packed: Packed) -> Steps:
        thread, packer = _resumed(packed) or (Thread(), Packer(packed))
        problem = yield from self._read(packed, thread, packer)
        abandoned = thread.abandoned()  # Only the end shows which branch was kept.
        left_out = sorted(abandoned.union(thread.names[name] for name in packed.trim if name in thread.names))
        if left_out != thread.left_out:
            thread, packer = Thread(left_out=left_out), Packer(packed)
            problem = yield from self._read(packed, thread, packer)
        packed.spool.mark(packed.path, packed.sha256, json.dumps(asdict(thread, recurse=False)).encode())
        if thread.lines and not thread.known:
            problem = problem or _UNKNOWN
        elif thread.lost_line:
            message = f"Its line {thread.lost_line:,} may be a message, and is damaged, too long or of a new kind."
            problem = problem or Problem(Code.READ_ERROR, f"{message} The rest was read.")
        return Unpacked(packer.finish(), problem, thread.lineage(packed.path, abandoned))

    def _read(self, packed: Packed, thread: Thread, packer: Packer) -> Generator[None, None, Problem | None]:
        packed.file.seek(thread.offset)
        compressed, left_out = packed.path.endswith(".zst"), set(thread.left_out)
        stream, end = (zstd.ZstdFile(packed.file), limits.CHAT_BYTES + 1) if compressed else (packed.file, packed.size)
        try:
            for line, length, finished in _lines(stream.readline, end - thread.offset):
                row = _row(line)
                if row is None and not finished:  # It is being written.
                    break
                thread.offset += length
                thread.lines += not line.isspace()
                if (message := self._message(line, row, thread)) is not None:
                    thread.parents.append(thread.leaf)
                    thread.leaf = len(thread.parents) - 1
                    if thread.leaf not in left_out:
                        packer.add(message)
                yield
        except (zstd.ZstdError, EOFError):
            return _BROKEN
        return TOO_LARGE if compressed and stream.tell() >= end else None

    def _message(self, line: bytes, row: dict[str, Any] | None, thread: Thread) -> Message | None:
        try:
            if row is None and b'"user"' in line and b'"tool_result"' not in line:
                raise Unreadable
            return self._dialect(row, thread) if row else None
        except Unreadable:
            thread.lose_this_line()
            return None


def _resumed(packed: Packed) -> tuple[Thread, Packer] | None:
    if not packed.before or packed.path.endswith(".zst"):
        return None
    parts: tuple[Part, ...] = packed.before.parts
    bookmark = packed.spool.bookmark(packed.path, packed.before.sha256)
    last = packed.spool.part(packed.path, parts[-1]) if parts else b""
    if bookmark is None or last is None:
        return None
    return Thread(**json.loads(bookmark)), Packer(packed, "", parts, last)


def _lines(readline: Callable[[int], bytes], size: int) -> Iterator[tuple[bytes, int, bool]]:
    """Each line, or the start of one past the cap; its whole length; and whether it has its line end."""
    while line := readline(min(size, limits.RECORD_BYTES)):
        length, rest = len(line), line
        while not rest.endswith(b"\n") and (more := readline(min(size - length, limits.RECORD_BYTES))):
            length, rest = length + len(more), more
        size -= length
        yield line, length, rest.endswith(b"\n")


def _row(line: bytes) -> dict[str, Any] | None:
    try:
        row = json.loads(line.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None
