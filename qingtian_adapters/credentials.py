"""The credentials file. It is read on every call, so a revocation bites on a running server."""

import json
from pathlib import Path

from attrs import frozen

from qingtian_adapters.home import LiveFile, cause, write_private
from qingtian_adapters.wire import MALFORMED, from_data, to_json
from qingtian_core.credentials import LOCAL, Credential
from qingtian_core.problems import Code, Fault

FORMAT = 1


@frozen
class _Stored:
    format: int
    credentials: tuple[Credential, ...]


class CredentialsFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = LiveFile(path, _parse)

    def find(self, name: str) -> Credential | None:
        try:
            return self._read().get(name)
        except OSError as error:
            raise _unavailable(f"{cause(error)}. Check the disk, and the file's owner and permissions.") from error

    def _read(self) -> dict[str, Credential]:
        try:
            return self._file.read()
        except FileNotFoundError:
            write_private(self._path, to_json(_Stored(FORMAT, (Credential(LOCAL),))).encode(), replace=False)
            return self._file.read()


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
