"""Every request that we can send about a file: open it to read, list it, read it, close it.

Replies are unpacked here, because the library's own parsing would take most of a listing's time.
"""

import struct
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from smbprotocol import open as smb

CREDIT_BYTES = 64 * 1024
JUST_OPENED = b"\xff" * 16
"""In a chain of requests, the file that the first one opened."""

_READ_DATA_AND_ATTRIBUTES = 0x81
_SHARE_READ_WRITE_DELETE = 0x7  # So that the owner can save, rename or delete a file while we read it.
_OPEN_EXISTING = smb.CreateDisposition.FILE_OPEN  # Any other can create or empty a file, even with read access.
_ID_FULL_DIRECTORY_INFORMATION = 0x26
_ENTRY = struct.Struct("<I20xqqq8xIII4xQ")
_TIMES_AND_SIZE = struct.Struct("<24xq16xq")  # The same in the replies to an open and a close.
_HEADER_BYTES = 64
_FOLDER, _REPARSE_POINT = 0x10, 0x400
_NAMES_ANOTHER_FILE, _DFS = 0x20000000, 0x8000000A


class Message:
    """A request that is packed once, however often it is measured and sent."""

    def __init__(self, request: Any, reply_bytes: int = 1, **fields: object) -> None:
        for name, value in fields.items():
            request[name] = value
        self.COMMAND = request.COMMAND
        self.credits = -(-reply_bytes // CREDIT_BYTES)
        self._request = request
        self._packed: bytes = request.pack()

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, name: str) -> object:
        return self._request[name]

    def pack(self) -> bytes:
        return self._packed


@lru_cache(maxsize=512)
def open_for_reading(path: str, *, folder: bool) -> Message:
    name = path.replace("/", "\\").encode("utf-16-le", "surrogatepass")
    return Message(
        smb.SMB2CreateRequest(),
        impersonation_level=smb.ImpersonationLevel.Impersonation,
        desired_access=_READ_DATA_AND_ATTRIBUTES,
        share_access=_SHARE_READ_WRITE_DELETE,
        create_disposition=_OPEN_EXISTING,
        create_options=smb.CreateOptions.FILE_DIRECTORY_FILE if folder else smb.CreateOptions.FILE_NON_DIRECTORY_FILE,
        buffer_path=name or b"\0\0",
    )


@lru_cache(maxsize=4)
def next_page(handle: bytes, size: int) -> Message:
    return Message(
        smb.SMB2QueryDirectoryRequest(),
        size,
        file_information_class=_ID_FULL_DIRECTORY_INFORMATION,
        file_id=handle,
        output_buffer_length=size,
        buffer="*".encode("utf-16-le"),
    )


@lru_cache(maxsize=4)
def read(handle: bytes, offset: int, size: int) -> Message:
    return Message(smb.SMB2ReadRequest(), size, file_id=handle, offset=offset, length=size, padding=b"\x50")


@lru_cache(maxsize=4)
def close(handle: bytes) -> Message:
    return Message(smb.SMB2CloseRequest(), file_id=handle, flags=smb.CloseFlags.SMB2_CLOSE_FLAG_POSTQUERY_ATTRIB)


class Entry(NamedTuple):
    name: str
    written: int
    changed: int
    size: int
    attributes: int
    reparse_tag: int
    file_id: int

    @property
    def is_folder(self) -> bool:
        return bool(self.attributes & _FOLDER)

    @property
    def is_link(self) -> bool:
        """Deduplicated and tiered files are reparse points too, but are the files themselves."""
        return bool(self.attributes & _REPARSE_POINT and self.reparse_tag & _NAMES_ANOTHER_FILE)

    @property
    def is_referral(self) -> bool:
        return bool(self.attributes & _REPARSE_POINT) and self.reparse_tag == _DFS


def entries_in(page: bytes) -> Iterator[Entry]:
    """Raises `struct.error` or `ValueError` for a faulty page. A name that is cut short would be another file's."""
    position, step = struct.unpack_from("<2xH", page)[0] - _HEADER_BYTES, 1
    while step:
        step, written, changed, size, attributes, length, tag, file_id = _ENTRY.unpack_from(page, position)
        end = position + _ENTRY.size + length
        if position < 0 or end > (position + step if step else len(page)):
            raise ValueError("an entry overlaps the next, or the page's end")
        name = page[position + _ENTRY.size : end].decode("utf-16-le", "surrogatepass")
        yield Entry(name, written, changed, size, attributes, tag, file_id)
        position += step


def handle_in(opened: bytes) -> bytes:
    return opened[64:80]


def written_and_size(opened_or_closed: bytes) -> tuple[int, int]:
    return _TIMES_AND_SIZE.unpack_from(opened_or_closed)


def data_in(reply: bytes) -> bytes:
    offset, length = struct.unpack_from("<2xBxI", reply)
    return reply[offset - _HEADER_BYTES : offset - _HEADER_BYTES + length]


def timestamp(file_time: int) -> float:
    """SMB counts tenths of a microsecond from 1601."""
    return (file_time - 116_444_736_000_000_000) / 10_000_000
