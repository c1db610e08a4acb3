"""Lists one folder or reads one file: in one round trip if it is small, and otherwise page by page."""

import struct

from qingtian_adapters.readers.smb import messages
from qingtian_adapters.readers.smb.faults import END_OF_FILE, NO_MORE_FILES, NOT_SMB, SUCCESS, problem_of
from qingtian_adapters.readers.smb.messages import CREDIT_BYTES, JUST_OPENED, Entry, Message
from qingtian_adapters.readers.smb.share import Job, Reply
from qingtian_adapters.readers.stamps import READ_ATTEMPTS
from qingtian_core import limits
from qingtian_core.ports import Content
from qingtian_core.problems import CHANGING, TOO_LARGE, Problem


def list_folder(path: str, page_bytes: int) -> Job[list[Entry] | Problem]:
    opening, page = messages.open_for_reading(path, folder=True), messages.next_page(JUST_OPENED, CREDIT_BYTES)
    opened, *pages, _ = yield from _in_one_trip(opening, page, page)
    if opened.status == pages[-1].status == SUCCESS:
        opened, *pages = yield [opening, *[messages.next_page(JUST_OPENED, page_bytes)] * 2]
        if opened.status == SUCCESS:
            handle = messages.handle_in(opened.body)
            while pages[-1].status == SUCCESS and len(pages) * page_bytes < 600 * limits.FILES_IN_A_STORE:
                pages += yield [messages.next_page(handle, page_bytes)]
            yield [messages.close(handle)]
    # Only the server's own "no more files", after at least one page, proves that the list is whole.
    ending = next((reply for reply in (opened, *pages) if reply.status != SUCCESS), pages[-1])
    if ending.status != NO_MORE_FILES or ending is pages[0]:
        return problem_of(ending.status)
    try:
        return [entry for page in pages[: pages.index(ending)] for entry in messages.entries_in(page.body)]
    except (struct.error, ValueError):
        return NOT_SMB


def read_file(path: str, page_bytes: int) -> Job[Content | Problem]:
    opening = messages.open_for_reading(path, folder=False)
    for _ in range(READ_ATTEMPTS):
        opened, *parts, closed = yield from _in_one_trip(opening, messages.read(JUST_OPENED, 0, CREDIT_BYTES))
        if opened.status == SUCCESS and CREDIT_BYTES < _size(opened) <= limits.RECORD_BYTES:
            opened, *parts, closed = yield from _in_parts(opening, page_bytes)
        if failed := next((reply for reply in (opened, *parts) if reply.status not in (SUCCESS, END_OF_FILE)), None):
            return problem_of(failed.status)
        written, size = messages.written_and_size(opened.body)
        if size > limits.RECORD_BYTES:
            return TOO_LARGE
        data = b"".join(messages.data_in(part.body) for part in parts if part.status == SUCCESS)
        # A server that does not describe the file on closing leaves zeros.
        steady = closed.status == SUCCESS and messages.written_and_size(closed.body) in ((written, size), (0, 0))
        if steady and len(data) == size:
            return Content(data, messages.timestamp(written))
    return CHANGING


def _in_one_trip(opening: Message, *requests: Message) -> Job[list[Reply]]:
    opened, *replies, closed = yield [opening, *requests, messages.close(JUST_OPENED)]
    if opened.status == SUCCESS != closed.status:  # A server may fail the rest of a chain after any error.
        (closed,) = yield [messages.close(messages.handle_in(opened.body))]
    return [opened, *replies, closed]


def _in_parts(opening: Message, page_bytes: int) -> Job[list[Reply]]:
    opened, *parts = yield [opening, messages.read(JUST_OPENED, 0, page_bytes)]
    if opened.status != SUCCESS:
        return [opened, opened]
    handle, offset = messages.handle_in(opened.body), 0
    while parts[-1].status == SUCCESS and (received := len(messages.data_in(parts[-1].body))):
        offset += received
        if offset >= min(_size(opened), limits.RECORD_BYTES):
            break
        parts += yield [messages.read(handle, offset, page_bytes)]
    return [opened, *parts, *(yield [messages.close(handle)])]


def _size(opened: Reply) -> int:
    return messages.written_and_size(opened.body)[1]
