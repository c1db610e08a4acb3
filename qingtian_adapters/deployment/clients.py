"""Each client's set-up."""

import json
import shlex
from collections.abc import Callable

import tomlkit
from attrs import frozen

from qingtian_adapters.api.addresses import ADAPTER_PORT, API_PORT, TOKEN_VARIABLE
from qingtian_adapters.deployment.installation import home_variables, qt_command, tunnel_profile
from qingtian_adapters.home import Home

NAME = "qingtian"
AUTHORIZATION_VARIABLE = "QINGTIAN_AUTHORIZATION"
TUNNEL_PORT = 8080
CHAT_INSTRUCTION = (
    "When I ask about my work or say 晴天, call Qingtian. Answer only from the items that it quotes, and give their "
    "path, date and its receipt. If it says no_match, say that there is no record. If it fails or the call is "
    "blocked, say that it could not be read. Label anything from your own memory as not from the records."
)


@frozen
class SetUp:
    client: str
    where: str
    """The file that `text` belongs in, or "a terminal"."""
    text: str
    steps: tuple[str, ...] = ()


def _entry(home: Home) -> dict[str, object]:
    command, *arguments = qt_command()
    environment = home_variables(home)
    return {"command": command, "args": [*arguments, "mcp"], **({"env": environment} if environment else {})}


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _claude_code(home: Home) -> tuple[str, str]:
    environment = [word for name, value in home_variables(home).items() for word in ("--env", f"{name}={value}")]
    return "a terminal", shlex.join(["claude", "mcp", "add", NAME, *environment, "--", *qt_command(), "mcp"])


_OVER_STDIO: dict[str, Callable[[Home], tuple[str, str]]] = {
    "claude-desktop": lambda home: ("claude_desktop_config.json", _json({"mcpServers": {NAME: _entry(home)}})),
    "claude-code": _claude_code,
    "codex": lambda home: ("~/.codex/config.toml", tomlkit.dumps({"mcp_servers": {NAME: _entry(home)}}).strip()),
    "cursor": lambda home: ("~/.cursor/mcp.json", _json({"mcpServers": {NAME: _entry(home)}})),
    "vscode": lambda home: (".vscode/mcp.json", _json({"servers": {NAME: {"type": "stdio", **_entry(home)}}})),
}


def set_up_for(client: str, home: Home) -> SetUp:
    if client == "chatgpt":
        return SetUp(client, str(tunnel_profile(home)), profile_text(), _chatgpt_steps(home))
    steps = ("It sees every store. To limit it, run `qt token create NAME --store S`, and add --as NAME after mcp.",)
    return SetUp(client, *_OVER_STDIO[client](home), steps)


def profile_text() -> str:
    """It holds no secret. The tunnel's id comes from CONTROL_PLANE_TUNNEL_ID."""
    return f"""\
control_plane:
  api_key: env:CONTROL_PLANE_API_KEY
mcp:
  server_urls:
    - channel: main
      url: http://127.0.0.1:{ADAPTER_PORT}/mcp
  extra_headers:
    Authorization: env:{AUTHORIZATION_VARIABLE}
  discovery_extra_headers:
    Authorization: env:{AUTHORIZATION_VARIABLE}
health:
  listen_addr: 127.0.0.1:{TUNNEL_PORT}"""


def _chatgpt_steps(home: Home) -> tuple[str, ...]:
    qt, profile = shlex.join(qt_command()), shlex.quote(str(tunnel_profile(home)))
    return (
        f"Make a token: {qt} token create chatgpt",
        f"Start the API: {qt} serve",
        f"Put the token in {TOKEN_VARIABLE}, and start the adapter: {qt} mcp --http --api http://127.0.0.1:{API_PORT}",
        "At OpenAI, create a tunnel and attach it to your ChatGPT workspace. Create a Restricted key with only "
        "Tunnels Read and Use. Never use an admin key.",
        f'Set CONTROL_PLANE_TUNNEL_ID, CONTROL_PLANE_API_KEY and {AUTHORIZATION_VARIABLE} ("Bearer " and the token), '
        f"and run: tunnel-client run --config {profile}",
        f"To keep all three running, use: {qt} service",
        "In ChatGPT, add a plugin on that tunnel with no authentication, and open a new chat.",
        "After an upgrade, restart the API and the adapter, press Refresh on the plugin, and open a new chat: ChatGPT "
        "keeps the old tool definitions.",
        f"Paste this into the chat's instructions: {CHAT_INSTRUCTION}",
    )
