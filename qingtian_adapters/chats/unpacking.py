"""A file of chats is mostly tool output, and may be huge. What was said in it is kept in small parts."""

from collections.abc import Callable, Generator
from hashlib import sha256
from typing import BinaryIO

from attrs import frozen

from qingtian_adapters.chats.spool import Part, Spool, Unpacked
from qingtian_adapters.parsers.messages import encoded
from qingtian_core import limits
from qingtian_core.agents.chats import OUR_PROMPT, Message
from qingtian_core.problems import Code, Problem
from qingtian_core.stores.store import PART

PART_BYTES = 256 * 1024
TOO_LARGE = Problem(Code.FILE_TOO_LARGE, f"It is past the cap of {limits.CHAT_BYTES >> 30} GiB for chats. Split it.")
_BLOCK_BYTES = 1024 * 1024

Steps = Generator[None, None, Unpacked]
"""It yields often, so that it can be put aside when a call runs out of time."""


@frozen
class Packed:
    """The first `size` bytes of an open file, which may be growing."""

    path: str
    file: BinaryIO
    size: int
    sha256: str
    spool: Spool
    before: Unpacked | None
    """What was unpacked from it, if it still begins with the same bytes."""
    trim: tuple[str, ...]


Unpack = Callable[[Packed], Steps]


def digests(file: BinaryIO, earlier_size: int, size: int) -> Generator[None, None, tuple[str, str]]:
    """Of what the file held before, and of all of it."""
    digest, taken = sha256(), []
    for end in (min(earlier_size, size), size):
        while (wanted := min(_BLOCK_BYTES, end - file.tell())) > 0 and (block := file.read(wanted)):
            digest.update(block)
            yield
        taken.append(digest.hexdigest())
    return taken[0], taken[1]


class Packer:
    """Fills the parts of one chat. Only the last changes when the chat goes on."""

    def __init__(self, packed: Packed, chat: str = "", parts: tuple[Part, ...] = (), last: bytes = b"") -> None:
        self._packed, self._chat = packed, chat
        self._parts = list(parts[:-1])
        self._rows, self._size = [last], len(last)

    def add(self, message: Message) -> None:
        if message.text.startswith(OUR_PROMPT):
            return
        if self._size >= PART_BYTES:
            self._close_part()
        self._rows.append(encoded(message))
        self._size += len(self._rows[-1])

    def finish(self) -> tuple[Part, ...]:
        if self._size:
            self._close_part()
        return tuple(self._parts)

    def _close_part(self) -> None:
        number = len(self._parts) + 1
        name = ".".join(filter(None, (self._chat, str(number) if number > 1 else "")))
        path = self._packed.path
        self._parts.append(self._packed.spool.add(path, path + (PART + name if name else ""), b"".join(self._rows)))
        self._rows, self._size = [], 0
