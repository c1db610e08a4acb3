"""Calls a function in another process, which ends when it is idle. Run as a program, this is that process.

It keeps large libraries out of a server's memory, and a document that explodes away from the
caller. It imports only the module that it runs, and never the caller's `__main__`.
"""

import resource
import runpy
import subprocess
import sys
from multiprocessing.connection import Connection, Pipe
from threading import Lock
from typing import Any

MEMORY_BYTES = 768 * 1024 * 1024
WORK_SECONDS = 60


class Overwhelmed(Exception):
    """The work ran out of memory or time, or crashed."""


class Helper:
    def __init__(self, module_file: str, function: str, idle_seconds: int = 2) -> None:
        self._command = [sys.executable, "-P", __file__, module_file, function, str(idle_seconds)]
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._lock = Lock()

    def call(self, arguments: tuple[object, ...], seconds: float | None) -> Any:
        """Raises `TimeoutError` if the caller cannot wait, which says nothing about the work."""
        hurried = seconds is not None and seconds < WORK_SECONDS
        with self._lock:
            try:
                connection = self._accepted(arguments)
            except (EOFError, ConnectionError):  # It has ended since the last call.
                self._stop()
                connection = self._accepted(arguments)
            try:
                if connection.poll(seconds if hurried else WORK_SECONDS):
                    return connection.recv()
            except (EOFError, ConnectionError):
                hurried = False  # It died of the work.
            self._stop()
            raise TimeoutError if hurried else Overwhelmed

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _accepted(self, arguments: object) -> Connection:
        if self._running is None:
            ours, theirs = Pipe()
            with theirs:
                quiet = subprocess.DEVNULL
                self._running = subprocess.Popen(self._command, stdin=theirs.fileno(), stdout=quiet, stderr=quiet), ours
        connection = self._running[1]
        connection.send(arguments)
        connection.recv_bytes()
        return connection

    def _stop(self) -> None:
        if self._running:
            (process, connection), self._running = self._running, None
            process.kill()
            process.wait()
            connection.close()


def _help(connection: Connection, module_file: str, function: str, idle_seconds: str) -> None:
    work = runpy.run_path(module_file)[function]
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while connection.poll(int(idle_seconds)):
        arguments = connection.recv()
        connection.send_bytes(b"")
        connection.send(work(*arguments))


if __name__ == "__main__":
    _help(Connection(sys.stdin.fileno()), *sys.argv[1:])
