"""A folder on an SMB share, as a URL or as Windows writes it."""

import getpass
import os
import re
from urllib.parse import quote, unquote

from attrs import frozen

from qingtian_core.masking import printable
from qingtian_core.patterns import regex
from qingtian_core.problems import Code, Refusal

DEFAULT_PORT = 445
_START = regex(r"smb://|\\\\", re.IGNORECASE)
_PASSWORD = regex(r"[^/\\@\[]*:(?![0-9]{1,5}[/\\]).*@", re.DOTALL)
_SERVER = regex(r"(?:(?P<user>.+)@)?(?:\[(?P<v6>[0-9A-Fa-f:.]+)\]|(?P<host>[\w.-]+))(?::(?P<port>[0-9]{1,5}))?")
_FORM = r"Write it as smb://user@host/share/folder, or as '\\host\share\folder' in single quotes."


@frozen
class SmbAddress:
    user: str
    host: str
    port: int
    share: str
    folder: str

    def __str__(self) -> str:
        return f"smb://{self.account}/" + f"{self.share}/{self.folder}".rstrip("/").replace("%", "%25")

    @property
    def account(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        user = re.sub(r"[%/:]", lambda special: quote(special[0], safe=""), self.user).replace("\\", ";")
        return f"{user}@{host}" + f":{self.port}" * (self.port != DEFAULT_PORT)

    @property
    def share_path(self) -> str:
        return rf"\\{self.host}\{self.share}"

    def inside(self, path: str) -> str:
        """A path in the store, as a path in the share."""
        return f"{self.folder}/{path}".strip("/")


def smb_address(text: str) -> SmbAddress | None:
    """None if `text` is not meant as one. No refusal repeats it, since it may hold a password."""
    start = _START.match(text)
    if start is None:
        return None
    rest, is_url = text[start.end() :], start[0] != "\\\\"
    server, _, path = (rest if is_url else rest.replace("\\", "/")).partition("/")
    if _PASSWORD.match(rest) or ":" in server.rpartition("@")[0]:
        raise _refusal("A location must not hold a password. Set QINGTIAN_SMB_PASSWORD, or let `qt store add` ask.")
    names = [name for name in re.split(r"[/\\]", unquote(path) if is_url else path) if name not in ("", ".")]
    named = _SERVER.fullmatch(server)
    user = unquote(named["user"] or "").replace(";", "\\") if named else ""
    spelt = user + "".join(names)
    if not (named and names) or ".." in names or printable(spelt) != spelt:
        raise _refusal(f"That is not the address of a share. {_FORM}")
    port = int(named["port"] or DEFAULT_PORT)
    if not 0 < port < 65536:
        raise _refusal("A port is a number from 1 to 65535.")
    user = user or os.environ.get("QINGTIAN_SMB_USER") or getpass.getuser()
    return SmbAddress(user, (named["v6"] or named["host"]).lower(), port, names[0], "/".join(names[1:]))


def _refusal(message: str) -> Refusal:
    return Refusal(Code.INVALID_ARGUMENT, message)
