"""One signed connection to one share, on which many small jobs overlap their round trips."""

import socket
import struct
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from cryptography.exceptions import InvalidTag
from smbprotocol.connection import Connection, SMB2Echo
from smbprotocol.exceptions import AccessDenied, SMBConnectionClosed, SMBException, SMBResponseException
from smbprotocol.session import Session
from smbprotocol.tree import SMB2TreeConnectRequest, TreeConnect

from qingtian_adapters.readers.smb import faults
from qingtian_adapters.readers.smb.messages import CREDIT_BYTES, Message
from qingtian_adapters.smb_address import SmbAddress
from qingtian_core.problems import Fault, Problem


class Reply(NamedTuple):
    status: int
    body: bytes


T = TypeVar("T")
Job = Generator[list[Message], list[Reply], T]
"""Yields a chain of requests about one file, is sent their replies, and so on until it has its result."""

_CREDITS_WANTED = 512
_LARGEST_PAGE = 1024 * 1024
_CONNECT_SECONDS = 600  # The caller's deadline ends it sooner.


class Share:
    """Nothing here times out. Another thread ends a wait by calling `close`."""

    def __init__(self, address: SmbAddress) -> None:
        self._address = address
        self._connection: Any = None
        self._session: Any = None
        self._tree: Any = None
        self._closed = False
        self.page_bytes = CREDIT_BYTES
        self.last_heard = 0.0

    def connect(self, password: Callable[[], str]) -> Iterator[tuple[str, str]]:
        """Yields each link of the chain as it holds, with the evidence."""
        address = self._address
        try:
            candidates = socket.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise Fault.of(faults.NAME_NOT_RESOLVED) from error
        yield "name", f"{address.host} is {', '.join(dict.fromkeys(str(each[4][0]) for each in candidates))}"

        connection = self._connection = Connection(uuid.uuid4(), address.host, address.port, require_signing=True)
        with self._translated(faults.NOT_SMB):
            connection.connect(timeout=_CONNECT_SECONDS)
            # The library leaves Nagle's algorithm on, which holds back overlapped requests for a round trip.
            connection.transport._sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield "port", f"Port {address.port} speaks SMB {'.'.join(f'{connection.dialect:x}')}"

        # NTLM alone, since Kerberos would contact another host.
        session = self._session = Session(connection, address.user, password(), False, auth_protocol="ntlm")
        with self._translated(faults.LOST):
            try:
                session.connect()
            except AccessDenied as error:  # How a server that requires encryption turns away a guest.
                raise Fault.of(faults.GUEST) from error
        yield "login", f"Logged in as {address.user}"

        with self._translated(faults.LOST):
            more_credits = connection.send(SMB2Echo(), session.session_id, credit_request=_CREDITS_WANTED)
            self._tree = TreeConnect(session, address.share_path)
            self._tree.connect()
            self._reply(more_credits)
        self._tree.is_dfs_share = False  # Paths stay plain, and a referral is an error.
        if connection.supports_multi_credit:
            affordable = max(1, self._credits() // 4) * CREDIT_BYTES
            self.page_bytes = min(_LARGEST_PAGE, affordable, connection.max_read_size, connection.max_transact_size)
        encrypted = session.encrypt_data or self._tree.encrypt_data
        yield "share", f"Connected to {address.share}, {'encrypted' if encrypted else 'signed and not encrypted'}"

    def rights(self) -> int:
        """The most that the account may do on the share. The library drops this from its own tree connect."""
        session = self._session.session_id
        request = Message(SMB2TreeConnectRequest(), buffer=self._address.share_path.encode("utf-16-le"))
        with self._translated(faults.LOST):
            reply = self._connection.receive(self._connection.send(request, session))
        return int(struct.unpack_from("<12xI", reply["data"].get_value())[0])

    def run(self, jobs: deque[Job[T]]) -> Iterator[T]:
        """Yields results as they come. The caller may add jobs meanwhile."""
        ready: deque[tuple[Job[T], list[Message]]] = deque()
        sent: deque[tuple[Job[T], list[Any]]] = deque()
        with self._translated(faults.LOST):
            while jobs or ready or sent:
                if jobs and not ready:
                    ready.append((jobs[0], next(jobs.popleft())))
                if ready and (not sent or self._can_afford(ready[0][1])):
                    job, chain = ready.popleft()
                    sent.append((job, self._send(chain)))
                    continue
                job, requests = sent.popleft()
                try:
                    ready.appendleft((job, job.send([self._reply(request) for request in requests])))
                except StopIteration as done:
                    yield done.value

    def close(self) -> None:
        """Drops the connection without a goodbye, which a frozen server would never answer."""
        self._closed = True
        transport = self._connection and self._connection.transport
        if transport and transport.connected:
            transport.close()

    def _credits(self) -> int:
        window = self._connection.sequence_window
        return int(window["high"] - window["low"])

    def _can_afford(self, chain: list[Message]) -> bool:
        return sum(message.credits for message in chain) <= self._credits()

    def _send(self, chain: list[Message]) -> list[Any]:
        session, tree = self._session.session_id, self._tree.tree_connect_id
        if not self._can_afford(chain):  # The server has taken credits back.
            self._connection.echo(session, timeout=None, credit_request=_CREDITS_WANTED)
        return list(self._connection.send_compound(chain, session, tree, related=True))

    def _reply(self, request: Any) -> Reply:
        try:
            reply = Reply(faults.SUCCESS, self._connection.receive(request, resolve_symlinks=False)["data"].get_value())
        except SMBResponseException as error:
            reply = Reply(error.status, b"")
            if faults.problem_of(reply.status) is faults.LOST:
                raise
        self.last_heard = monotonic()
        return reply

    @contextmanager
    def _translated(self, if_closed: Problem) -> Iterator[None]:
        try:
            yield
            if self._closed:  # It was given up on while it was still connecting.
                raise Fault.of(faults.LOST)
        except SMBResponseException as error:
            raise Fault.of(faults.problem_of(error.status)) from error
        except (SMBConnectionClosed, OSError) as error:
            raise Fault.of(if_closed) from error
        except (SMBException, InvalidTag, ValueError, LookupError, struct.error) as error:
            raise Fault.of(self._cause_of(error)) from error

    def _cause_of(self, error: Exception) -> Problem:
        if isinstance(error.__cause__, OSError):
            return faults.PORT_CLOSED if isinstance(error.__cause__, ConnectionRefusedError) else faults.UNREACHABLE
        return faults.GUEST if self._session and self._session.session_id is None else faults.NOT_SMB
