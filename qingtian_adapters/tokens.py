"""Creates, rotates and revokes tokens. Only a token's digest is kept."""

import secrets
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from attrs import evolve

from qingtian_adapters.config import STORE_NAME
from qingtian_adapters.config_editing import locked
from qingtian_adapters.credentials import CredentialsFile, bearer_of
from qingtian_adapters.home import Home
from qingtian_core.arguments import quoted
from qingtian_core.credentials import LOCAL, Credential
from qingtian_core.masking import printable
from qingtian_core.problems import Code, Refusal

_RETIRED_KEPT = 20


def create_token(
    home: Home, name: str, stores: Sequence[str], existing: Sequence[str], project: str | None, expires: datetime | None
) -> str:
    """Without `stores` it sees the `existing` ones, and never one that is added later."""
    if not STORE_NAME.fullmatch(name) or name == LOCAL:
        raise _invalid(f"A token's name is up to 64 letters, digits, spaces, dots and dashes, and not {LOCAL}.")
    if project is not None and not (project.strip() and printable(project) == project):
        raise _invalid("Give the project's name as the records or the store declare it.")
    if not existing:
        raise Refusal(Code.NO_STORE, "A token sees only the stores that exist now. Add one with `qt store add` first.")
    if unknown := [store for store in stores if store not in existing]:
        raise Refusal(Code.UNKNOWN_STORE, f"There is no store “{quoted(unknown[0])}”. Use: {', '.join(existing)}.")
    token = _new_token()

    def create(old: Credential | None) -> Credential:
        if old and not old.revoked:
            raise _invalid(f"There is a token {name} already. Rotate it, or revoke it first.")
        version, seen = old.version + 1 if old else 1, tuple(dict.fromkeys(stores or existing))
        return Credential(name, version, stores=seen, project=project, expires=expires, digest=bearer_of(token).digest)

    _change(home, name, create)
    return token


def rotate_token(home: Home, name: str, expires: datetime | None) -> str:
    token = _new_token()

    def rotate(old: Credential | None) -> Credential:
        if old is None or old.revoked or old.digest is None:
            raise _invalid(f"There is no active token “{quoted(name)}”. See `qt token list`, or create one.")
        if not expires and old.expires and old.expires <= datetime.now(UTC):
            raise _invalid(f"The token {name} has expired. Give --expires to renew it.")
        return evolve(old, version=old.version + 1, digest=bearer_of(token).digest, expires=expires or old.expires)

    _change(home, name, rotate)
    return token


def revoke_token(home: Home, name: str) -> None:
    """The digest stays, so that the audit log can name a revoked token that is still being tried."""

    def revoke(old: Credential | None) -> Credential:
        if old is None:
            raise _invalid(f"There is no token “{quoted(name)}”. See `qt token list`.")
        return evolve(old, version=old.version + 1, revoked=True)

    _change(home, name, revoke)


def _new_token() -> str:
    return "qtk_" + secrets.token_urlsafe(32)


def _change(home: Home, name: str, change: Callable[[Credential | None], Credential]) -> None:
    with locked(home):
        file = CredentialsFile(home.credentials)
        known = file.everyone()
        old = known.get(name)
        new = change(old)
        if old and old.digest and old.digest != new.digest:
            new = evolve(new, retired=(*old.retired, old.digest)[-_RETIRED_KEPT:])
        file.write((known | {name: new}).values())


def _invalid(message: str) -> Refusal:
    return Refusal(Code.INVALID_ARGUMENT, message)
