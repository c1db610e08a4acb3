"""The entry point. It keeps no state, so one process can call it again and again."""

from importlib import import_module

import click

from qingtian_core.version import __version__

_FAMILIES = {
    "asking": "query when show verify compare",
    "stores": "store sources index",
    "auditing": "audit",
    "checking": "doctor",
    "tokens": "token",
    "serving": "mcp serve",
    "deploying": "connect service",
    "exploring": "ui analyze",
}
_MODULES = {name: module for module, names in _FAMILIES.items() for name in names.split()}


class _Families(click.Group):
    """Only the family of the command that was given is imported."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for name in [cmd_name] if cmd_name in _MODULES else _MODULES:  # All, so that a near one can be suggested.
            self.add_command(getattr(import_module(f"qingtian_cli.{_MODULES[name]}"), name))
        return super().get_command(ctx, cmd_name)


@click.group(cls=_Families, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="qt")
def main() -> None:
    """Qingtian (晴天): cited work records, proof that there are none, or a plain failure.

    \b
      qt store add ~/notes
      qt query last-night

    Exit codes: 0 found, 1 failed, 2 refused or bad usage, 3 partial, 4 no_match.
    """
