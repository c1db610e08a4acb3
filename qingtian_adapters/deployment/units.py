"""systemd units for the API, the adapter and the tunnel client. Each reads only its own secrets."""

import getpass
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from qingtian_adapters.api.addresses import API_PORT, TOKEN_VARIABLE
from qingtian_adapters.config import Config
from qingtian_adapters.deployment.clients import AUTHORIZATION_VARIABLE, profile_text
from qingtian_adapters.deployment.installation import home_variables, qt_command, tunnel_profile
from qingtian_adapters.home import Home, make_private_folder, write_private
from qingtian_adapters.passwords import VARIABLE
from qingtian_adapters.smb_address import smb_address

API, ADAPTER, TUNNEL = "qingtian-api", "qingtian-mcp", "qingtian-tunnel"
_SECRETS = {
    API: f"# Only for an smb:// store whose password is not saved.\n#{VARIABLE}=\n",
    ADAPTER: f"# From `qt token create chatgpt`.\n{TOKEN_VARIABLE}=\n",
    TUNNEL: "CONTROL_PLANE_TUNNEL_ID=\nCONTROL_PLANE_API_KEY=\n"
    f'# The word Bearer, a space, and the same token.\n{AUTHORIZATION_VARIABLE}="Bearer "\n',
}
_HARDENING = """\
Restart=always
RestartSec=3
UMask=0077
NoNewPrivileges=yes
CapabilityBoundingSet=
ProtectSystem=strict
ProtectHome=read-only
PrivateDevices=yes
ProtectClock=yes
ProtectControlGroups=yes
ProtectKernelLogs=yes
ProtectKernelModules=yes
ProtectKernelTunables=yes
RestrictAddressFamilies=AF_INET AF_INET6 AF_UNIX AF_NETLINK
RestrictNamespaces=yes
RestrictRealtime=yes
RestrictSUIDSGID=yes
LockPersonality=yes
SystemCallArchitectures=native
"""


@frozen
class Units:
    units: dict[str, str]
    secrets: tuple[str, ...]
    """The environment files that the owner must fill in."""


def environment_file(home: Home, unit: str) -> Path:
    return home.settings / f"{unit}.env"


def units_for(home: Home, config: Config, tunnel_client: str) -> Units:
    folders = [store.location for store in config.stores if smb_address(store.location) is None]
    ours = [f"Environment={_quoted(f'{name}={value}')}" for name, value in home_variables(home).items()]
    ours += [f"ReadWritePaths={_quoted(str(folder))}" for folder in (home.state, home.index)]
    api = [*ours, *(f"ReadOnlyPaths={_quoted('-' + folder)}" for folder in folders)]
    adapter_command = [*qt_command(), "mcp", "--http", "--api", f"http://127.0.0.1:{API_PORT}"]
    tunnel_command = [tunnel_client, "run", "--config", str(tunnel_profile(home))]
    units = {
        API: _unit(home, API, "Memory API", "remote-fs.target", [*qt_command(), "serve"], api),
        ADAPTER: _unit(home, ADAPTER, "MCP adapter", f"{API}.service", adapter_command, ours),
        TUNNEL: _unit(home, TUNNEL, "tunnel client", f"{ADAPTER}.service", tunnel_command, []),
    }
    secrets = tuple(str(environment_file(home, unit)) for unit in units)
    return Units({f"{name}.service": text for name, text in units.items()}, secrets)


def write_units(home: Home, units: Units, folder: Path) -> None:
    """The environment files and the profile are made only if they are not there: they hold the owner's entries."""
    for path in (home.state, home.index):
        make_private_folder(path)
    for unit, template in _SECRETS.items():
        write_private(environment_file(home, unit), template.encode(), replace=False)
    write_private(tunnel_profile(home), (profile_text() + "\n").encode(), replace=False)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in units.units.items():
        (folder / name).write_text(text, encoding="utf-8")


def _unit(home: Home, name: str, role: str, after: str, command: Sequence[str], own: Sequence[str]) -> str:
    # Wants, and not Requires: with the link before it down, a server must stay up to say that it failed.
    lines = [
        *("[Unit]", f"Description=Qingtian {role}", "StartLimitIntervalSec=0"),
        *(f"{order}=network-online.target {after}" for order in ("Wants", "After")),
        *("", "[Service]", f"User={getpass.getuser()}"),
        f"EnvironmentFile={str(environment_file(home, name)).replace('%', '%%')}",
        f"ExecStart={' '.join(_quoted(word).replace('$', '$$') for word in command)}",
        *own,
        _HARDENING,
        *("[Install]", "WantedBy=multi-user.target", ""),
    ]
    return "\n".join(lines)


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("%", "%%")
    return f'"{escaped}"' if escaped != word or " " in word or "'" in word else word
