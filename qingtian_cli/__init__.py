"""The `qt` command."""
