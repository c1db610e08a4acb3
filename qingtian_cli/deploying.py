"""qt connect and service."""

import os
import shlex
import shutil
from pathlib import Path

import click

from qingtian_adapters.config import ConfigFile
from qingtian_adapters.credentials import CredentialsFile
from qingtian_adapters.home import Home, cause
from qingtian_cli.command import Command, finish, json_flag
from qingtian_core import Code, Fault, Status

_CLIENTS = ("chatgpt", "claude-desktop", "claude-code", "codex", "cursor", "vscode")


@click.command(cls=Command)
@click.argument("client", type=click.Choice(_CLIENTS, case_sensitive=False))
@json_flag
def connect(client: str, as_json: bool) -> None:
    """Print the exact set-up for a client. No file is changed.

    \b
      qt connect claude-code
    """
    from qingtian_adapters.deployment.clients import set_up_for

    set_up = set_up_for(client, Home.find())
    steps = [f"{number}. {step}" for number, step in enumerate(set_up.steps, start=1)]
    finish(Status.FOUND, set_up, as_json, lambda: [f"Put this in {set_up.where}:", "", set_up.text, "", *steps])


@click.command(cls=Command)
@click.option("--write", "folder", type=click.Path(file_okay=False, path_type=Path), help="Write them to this folder.")
@click.option("--tunnel-client", metavar="PATH", help="Where that program is, if it is not on the PATH.")
@json_flag
def service(folder: Path | None, tunnel_client: str | None, as_json: bool) -> None:
    """Print systemd units for the API, the adapter and the tunnel client, or write them with their secrets' files.

    \b
      qt service --write ~/.config/systemd/user
    """
    from qingtian_adapters.deployment.units import units_for, write_units

    home = Home.find()
    program = os.path.abspath(tunnel_client or shutil.which("tunnel-client") or "/usr/local/bin/tunnel-client")
    units = units_for(home, ConfigFile(home.config).read(), program)
    if folder is None:
        finish(Status.FOUND, units, as_json, lambda: [f"# {name}\n{text}" for name, text in units.units.items()])
    CredentialsFile(home.credentials).everyone()  # The hardened units could not make it.
    try:
        write_units(home, units, folder)
    except OSError as error:
        message = f"The units cannot be written ({cause(error)}). Write them to a folder of your own, and copy them."
        raise Fault(Code.CONFIG_INVALID, message) from error
    steps = [
        "Wrote the units. Fill in these files, which only you can read:",
        *(f"  {path}" for path in units.secrets),
        "Then run:",
        f"  sudo cp {shlex.quote(str(folder.absolute()))}/qingtian-*.service /etc/systemd/system/",
        f"  sudo systemctl daemon-reload && sudo systemctl enable --now {' '.join(units.units)}",
    ]
    finish(Status.FOUND, units, as_json, lambda: steps)
