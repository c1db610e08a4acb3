"""The `qt` command."""

from qingtian_cli.app import main

__all__ = ["main"]
