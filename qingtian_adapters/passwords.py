"""SMB passwords: from the environment, else from an owner-only file, else from whoever can be asked."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from threading import Lock

from qingtian_adapters.home import cause, write_private
from qingtian_adapters.wire import MALFORMED, from_data
from qingtian_core.problems import Code, Fault

FORMAT = 1
VARIABLE = "QINGTIAN_SMB_PASSWORD"
AskPassword = Callable[[str], str]
"""Is given an account, as user@host, and returns its password."""


class Passwords:
    def __init__(self, path: Path, ask: AskPassword | None = None) -> None:
        self._path = path
        self._ask = ask
        self._asking = Lock()
        self._typed: dict[str, str] = {}

    def prepare(self, account: str) -> None:
        """Asks now if that will be needed, so that the typing is not charged to a deadline."""
        with self._asking:
            if self._ask and account not in self._typed and not self.known(account):
                self._typed[account] = self._ask(account)

    def of(self, account: str) -> str:
        if password := self.known(account) or self._typed.get(account):
            return password
        message = f"There is no password for it. Set {VARIABLE}, or run `qt store add` with --save-password."
        raise Fault(Code.PASSWORD_REQUIRED, message)

    def save(self, account: str, password: str | None) -> None:
        """None forgets it. The caller holds the configuration's lock."""
        saved = self._saved()
        changed = {name: value for name, value in (saved | {account: password}).items() if value is not None}
        if changed != saved:
            write_private(self._path, json.dumps({"format": FORMAT, "passwords": changed}).encode())

    def known(self, account: str) -> str | None:
        return os.environ.get(VARIABLE) or self._saved().get(account)

    def _saved(self) -> dict[str, str]:
        try:
            with open(self._path, "rb") as file:
                if os.fstat(file.fileno()).st_mode & 0o077:
                    raise self._unusable("Others can read it. Run chmod 600 on it, and consider changing the password.")
                stored = json.load(file)
            if stored["format"] > FORMAT:
                raise self._unusable("It was written by a newer Qingtian. Upgrade Qingtian.")
            return from_data(stored["passwords"], dict[str, str])
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise self._unusable(f"{cause(error)}. Check its owner and permissions.") from error
        except MALFORMED:
            raise self._unusable("It is damaged. Delete it, and save the password again.") from None

    def _unusable(self, why: str) -> Fault:
        return Fault(Code.PASSWORD_REQUIRED, f"{self._path.name} cannot be used. {why}")
