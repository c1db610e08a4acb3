"""Writes to whatever `sys.stdout` is now, in any encoding, and lines up columns of Chinese."""

import codecs
import json
import os
import sys
from collections.abc import Sequence
from typing import TextIO

import click

from qingtian_adapters.home import cause
from qingtian_adapters.wire import to_data
from qingtian_core import Status

_COLOURS = {Status.FOUND: "green", Status.PARTIAL: "yellow", Status.NO_MATCH: "cyan"}


def verdict(status: Status, sentence: str) -> str:
    return f"{click.style(status.upper().replace('_', ' '), fg=_COLOURS.get(status, 'red'), bold=True)}  {sentence}"


def bold(text: str) -> str:
    return click.style(text, bold=True)


def dim(text: str) -> str:
    return click.style(text, dim=True)


def print_lines(lines: Sequence[str], *, to_stderr: bool = False) -> None:
    print_text("".join(line + "\n" for line in lines), to_stderr=to_stderr)


def print_text(text: str, *, to_stderr: bool = False) -> None:
    """The only escape codes are our own, since the core masks those in records and names."""
    stream = sys.stderr if to_stderr else sys.stdout
    _write(stream, text if stream.isatty() and not os.environ.get("NO_COLOR") else click.unstyle(text))


def print_json(value: object) -> None:
    _write(sys.stdout, json.dumps(to_data(value), ensure_ascii=not _is_utf8(sys.stdout)) + "\n")


def table(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    """The last column is not padded, so the longest text belongs there."""
    widths = [max(map(_width, column)) for column in list(zip(*rows, strict=True))[:-1]]
    padded = ([cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=False)] for row in rows)
    return [(indent + "  ".join([*cells, row[-1]])).rstrip() for cells, row in zip(padded, rows, strict=True)]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _is_utf8(stream: TextIO) -> bool:
    return codecs.lookup(getattr(stream, "encoding", None) or "utf-8").name == "utf-8"


def _write(stream: TextIO, text: str) -> None:
    try:
        try:
            stream.write(text)
        except UnicodeEncodeError:  # A quote must not lose characters to a narrow locale.
            stream.flush()
            stream.buffer.write(text.encode(errors="replace"))
        stream.flush()
    except BrokenPipeError:
        raise  # click ends quietly.
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # Or Python would fail again on its last flush.
        raise click.ClickException(f"The output could not be written ({cause(error)}).") from error
