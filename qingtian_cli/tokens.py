"""qt token."""

import re
from datetime import UTC, datetime, timedelta

import click

from qingtian_adapters.config import ConfigFile
from qingtian_adapters.credentials import CredentialsFile
from qingtian_adapters.home import Home
from qingtian_adapters.wiring import stores_at
from qingtian_cli import terminal
from qingtian_cli.command import TEXT, Group, finish, json_flag, time_given
from qingtian_core import Code, Refusal, Status
from qingtian_core.masking import mask_name

_expires_flag = click.option(
    "--expires", metavar="WHEN", help="A time such as 2027-06-01, or a length such as 90d or 12h."
)
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


@click.group(cls=Group)
def token() -> None:
    """Give each caller a token of its own, which can be limited, rotated and revoked.

    \b
      qt token create laptop
    """


@token.command()
@click.argument("name", type=TEXT)
@click.option(
    "--store", type=TEXT, metavar="NAME", multiple=True, help="A store that it sees. Default: those of today."
)
@click.option("--project", type=TEXT, help="Let it see only what is bound to this project.")
@click.option("--from", "locations", metavar="LOCATION", multiple=True, help="For a server that runs with this --from.")
@_expires_flag
@json_flag
def create(
    name: str,
    store: tuple[str, ...],
    project: str | None,
    locations: tuple[str, ...],
    expires: str | None,
    as_json: bool,
) -> None:
    """Create a token. It is shown once, on stdout, and only its digest is kept.

    \b
      qt token create chatgpt --store notes --expires 90d
    """
    from qingtian_adapters.tokens import create_token

    home = Home.find()
    existing = [each.name for each in stores_at(locations) or ConfigFile(home.config).read().stores]
    _hand_over(name, create_token(home, name, store, existing, project, _expiry(expires)), as_json)


@token.command()
@click.argument("name", type=TEXT)
@_expires_flag
@json_flag
def rotate(name: str, expires: str | None, as_json: bool) -> None:
    """Replace a token with a new one of the same limits. The old one fails from the next call.

    \b
      qt token rotate chatgpt
    """
    from qingtian_adapters.tokens import rotate_token

    _hand_over(name, rotate_token(Home.find(), name, _expiry(expires)), as_json)


@token.command()
@click.argument("name", type=TEXT)
@json_flag
def revoke(name: str, as_json: bool) -> None:
    """Revoke a token. It fails from the next call.

    \b
      qt token revoke chatgpt
    """
    from qingtian_adapters.tokens import revoke_token

    revoke_token(Home.find(), name)
    finish(Status.FOUND, {"name": name, "revoked": True}, as_json, lambda: [f"Revoked {name}."])


@token.command("list")
@json_flag
def list_tokens(as_json: bool) -> None:
    """List the credentials and their limits.

    \b
      qt token list
    """
    file = CredentialsFile(Home.find().credentials)
    listed, rows = [], [["NAME", "STATE", "PROJECT", "EXPIRES", "STORES"]]
    for name, each in file.everyone().items():
        state = "revoked" if each.revoked else "active" if file.find(name) == each else "expired"
        listed.append(
            {"name": name, "state": state, "stores": each.stores, "project": each.project, "expires": each.expires}
        )
        stores = "all" if each.stores is None else ", ".join(each.stores) or "none"
        expires = each.expires.isoformat(timespec="minutes") if each.expires else "-"
        rows.append([mask_name(cell) for cell in (name, state, each.project or "-", expires, stores)])
    finish(Status.FOUND, {"tokens": listed}, as_json, lambda: terminal.table(rows))


def _expiry(text: str | None) -> datetime | None:
    if text is None:
        return None
    now = datetime.now(UTC)
    if length := re.fullmatch(r"([0-9]{1,5})([smhd])", text):
        expires = now + timedelta(**{_UNITS[length[2]]: int(length[1])})
    else:
        expires = time_given(text)
    if expires <= now:
        raise Refusal(Code.INVALID_ARGUMENT, "That expiry has passed. Give a later time, or a length such as 90d.")
    return expires


def _hand_over(name: str, secret: str, as_json: bool) -> None:
    if not as_json:
        terminal.print_lines([f"The token for {name} follows. Keep it now: it cannot be shown again."], to_stderr=True)
    finish(Status.FOUND, {"name": name, "token": secret}, as_json, lambda: [secret])
