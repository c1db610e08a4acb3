"""The credentials file. It is read on every call, so a revocation bites on a running server."""

import hmac
import json
from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from attrs import evolve, frozen

from qingtian_adapters.home import LiveFile, cause, write_private
from qingtian_adapters.wire import MALFORMED, from_data, to_json
from qingtian_core.credentials import LOCAL, Bearer, Caller, Credential
from qingtian_core.problems import Code, Fault

FORMAT = 1


@frozen
class _Stored:
    format: int
    credentials: tuple[Credential, ...]


def bearer_of(token: str) -> Bearer:
    """A token is 256 random bits, so a plain digest is as hard to reverse as a slow one."""
    return Bearer(sha256(token.encode(errors="replace")).hexdigest())


class CredentialsFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = LiveFile(path, _parse)

    def find(self, caller: Caller) -> Credential | None:
        known = self.everyone()
        if isinstance(caller, str):
            found = known.get(caller)
        else:
            found = next((each for each in known.values() if _among(caller, [each.digest or ""])), None)
            if not found and (former := next((each for each in known.values() if _among(caller, each.retired)), None)):
                return evolve(former, revoked=True)
        return evolve(found, revoked=True) if found and found.expires and found.expires <= datetime.now(UTC) else found

    def everyone(self) -> dict[str, Credential]:
        try:
            return self._read()
        except OSError as error:
            raise _unavailable(f"{cause(error)}. Check the disk, and the file's owner and permissions.") from error

    def write(self, credentials: Iterable[Credential]) -> None:
        """The caller holds the configuration's lock."""
        write_private(self._path, to_json(_Stored(FORMAT, tuple(credentials))).encode())

    def _read(self) -> dict[str, Credential]:
        try:
            return self._file.read()
        except FileNotFoundError:
            write_private(self._path, to_json(_Stored(FORMAT, (Credential(LOCAL),))).encode(), replace=False)
            return self._file.read()


def _among(bearer: Bearer, digests: Iterable[str]) -> bool:
    return any(hmac.compare_digest(digest, bearer.digest) for digest in digests)


def _parse(data: bytes) -> dict[str, Credential]:
    try:
        stored = json.loads(data)
        if stored["format"] > FORMAT:
            raise _unavailable("It was written by a newer Qingtian. Upgrade Qingtian.")
        return {credential.name: credential for credential in from_data(stored, _Stored).credentials}
    except MALFORMED:
        raise _unavailable("It is damaged. Restore it, or delete it to start again with `local` alone.") from None


def _unavailable(why: str) -> Fault:
    return Fault(Code.CREDENTIALS_UNAVAILABLE, f"credentials.json cannot be used, so nothing was read. {why}")
