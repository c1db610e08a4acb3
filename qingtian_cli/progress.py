"""Shows that long work is moving, on stderr. Quick work shows nothing."""

import sys
from time import monotonic
from typing import Self

_QUIET_SECONDS = 0.5
_TERMINAL_SECONDS, _LOG_SECONDS = 0.1, 5.0
_ERASE_LINE = "\r\x1b[K"


class ProgressLine:
    def __init__(self) -> None:
        self._due = monotonic() + _QUIET_SECONDS
        self._on_screen = False

    def __call__(self, store: str, done: int, total: int) -> None:
        if monotonic() < self._due:
            return
        line = f"Reading {store}: {done:,} of {total:,} files"
        self._on_screen = sys.stderr.isatty()
        self._due = monotonic() + (_TERMINAL_SECONDS if self._on_screen else _LOG_SECONDS)
        print(_ERASE_LINE + line if self._on_screen else line + "\n", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._on_screen:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
