"""The owner is whoever can write to the owner's files. `qt ui` leaves a code there, and a server takes it once."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from qingtian_adapters.credentials import bearer_of
from qingtian_adapters.home import Home, cause, make_private_folder, write_private
from qingtian_core import Code, Fault

CODE_SECONDS = 5 * 60
SESSION_SECONDS = 30 * 24 * 3600


class Door:
    """Of the explorer on one port. A code opens no other, so it is of no use to a stranger's server."""

    def __init__(self, home: Home, port: int) -> None:
        self._folder = home.state / "explorer" / str(port)
        self.cookie = f"qingtian-{port}"
        self._sessions: dict[str, float] = {}

    @contextmanager
    def kept(self, url: str) -> Iterator[None]:
        """While a server runs, so that `qt ui` knows it for the owner's own without sending it anything."""
        with _writing():
            write_private(self._folder / "url", url.encode())
            lock = FileLock(self._folder / "lock", timeout=5, mode=0o600).acquire()
        with lock:
            yield

    def running_at(self) -> str | None:
        with _writing():
            make_private_folder(self._folder)
            try:
                with FileLock(self._folder / "lock", timeout=0, mode=0o600):
                    return None
            except Timeout:
                return (self._folder / "url").read_text()

    def new_link(self, url: str) -> str:
        code = secrets.token_urlsafe(32)
        with _writing():
            for stale in (each for each in self._folder.glob("*.code") if _is_stale(each)):
                stale.unlink(missing_ok=True)
            write_private(self._file_of(code), b"")
        return f"{url}/memory/sign-in?code={code}"

    def redeem(self, code: str) -> str | None:
        """A new session's secret. Sessions end with the server."""
        file = self._file_of(code)
        try:
            is_stale = _is_stale(file)
            os.unlink(file)
        except OSError:
            return None
        if is_stale:
            return None
        secret = secrets.token_urlsafe(32)
        self._sessions[bearer_of(secret).digest] = time.time() + SESSION_SECONDS
        return secret

    def admits(self, secret: str) -> bool:
        return self._sessions.get(bearer_of(secret).digest, 0) > time.time()

    def _file_of(self, code: str) -> Path:
        return self._folder / f"{bearer_of(code).digest}.code"


def _is_stale(file: Path) -> bool:
    try:
        return time.time() - file.stat().st_mtime > CODE_SECONDS
    except FileNotFoundError:
        return True


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"The explorer's sign-in cannot be written beside the audit log ({cause(error)}). Check the disk."
        raise Fault(Code.CREDENTIALS_UNAVAILABLE, message) from error
