"""qt mcp."""

from importlib.util import find_spec

import click

from qingtian_adapters import open_memory
from qingtian_cli.command import TEXT, Command, reading_flags
from qingtian_core import Code, Fault
from qingtian_core.credentials import LOCAL


@click.command(cls=Command)
@click.option("--as", "credential", type=TEXT, metavar="NAME", default=LOCAL, help="Act as this credential.")
@reading_flags
def mcp(credential: str, locations: tuple[str, ...], now: str | None, tz: str | None) -> None:
    """Serve the records to a chat or a coding agent, over MCP on stdio.

    \b
      claude mcp add qingtian -- qt mcp
    """
    if find_spec("mcp") is None:
        raise Fault(
            Code.MISSING_EXTRA, "The server needs the mcp extra. In Qingtian's folder, run: pip install '.[mcp]'"
        )
    from qingtian_adapters.mcp.server import serve_stdio

    with open_memory(*locations, now=now, tz=tz, credential=credential, served=True) as memory:
        serve_stdio(memory.transport)
