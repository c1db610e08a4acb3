"""Names the encoding of some bytes. Run as a program, it does so for another process.

The detector's models take 28 MB and cannot be unloaded, so a server keeps them in a helper
that ends when it is idle. This module imports nothing of ours, so that the helper starts quickly.
"""

import re
import subprocess
import sys
from multiprocessing.connection import Connection, Pipe
from threading import Lock

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = (*_UNICODE, "gb18030", "big5hkscs", "cp1252")
_ASCII_RUN = re.compile(rb"[\x01-\x7f]{12,}")
_WITHOUT_CONTROLS = bytes.maketrans(bytes(range(32)), b" " * 32)
_IDLE_SECONDS = 2


def encoding_of(data: bytes) -> str | None:
    import chardet

    telling = _ASCII_RUN.sub(_ends_of, data)  # In a bilingual record the English would outvote the Chinese.
    return chardet.detect(
        telling, max_bytes=len(telling) or 1, include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False
    )["encoding"]


def _ends_of(run: re.Match[bytes]) -> bytes:
    """Whole code units go, so UTF-16 stays aligned. A control code that stayed would now weigh too much."""
    return (run[0][:4] + run[0][-4 - len(run[0]) % 4 :]).translate(_WITHOUT_CONTROLS)


class Helper:
    def __init__(self) -> None:
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._lock = Lock()

    def encoding_of(self, data: bytes) -> str | None:
        with self._lock:
            try:
                return self._ask(data)
            except (EOFError, ConnectionError):  # It has ended since the last file.
                self._stop()
                return self._ask(data)

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _ask(self, data: bytes) -> str | None:
        if self._running is None:
            ours, theirs = Pipe()
            with theirs:
                command = [sys.executable, "-P", __file__]
                self._running = (subprocess.Popen(command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL), ours)
        connection = self._running[1]
        connection.send_bytes(data)
        return connection.recv_bytes().decode() or None

    def _stop(self) -> None:
        if self._running:
            (process, connection), self._running = self._running, None
            process.kill()
            process.wait()
            connection.close()


def _help(connection: Connection) -> None:
    try:
        while connection.poll(_IDLE_SECONDS):
            connection.send_bytes((encoding_of(connection.recv_bytes()) or "").encode())
    except (EOFError, ConnectionError, KeyboardInterrupt):  # The server is ending.
        return


if __name__ == "__main__":
    _help(Connection(sys.stdin.fileno()))
