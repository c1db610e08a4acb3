"""Ways in which hosts tie a project's key to its folder. A key is never turned back by guessing."""

import json
import re
from typing import BinaryIO

_CWD = re.compile(rb'"cwd"\s*:\s*("(?:[^"\\]|\\.){1,4096}")')
_FIRST_BYTES, _MOST_BYTES = 16 * 1024, 4 * 1024 * 1024
_LONGEST_KEY = 200


def declared_cwd(file: BinaryIO, key: str) -> str | None:
    """The first `cwd` in some JSON. Most transcripts have one in their first lines."""
    head = file.read(_FIRST_BYTES)
    found = _CWD.search(head) or _CWD.search(head + file.read(_MOST_BYTES))
    try:
        return str(json.loads(found[1])) if found else None
    except ValueError:
        return None


def dashed_key(folder: str) -> str:
    """The hosts count UTF-16 units."""
    return re.sub("[^A-Za-z0-9]", lambda other: "--" if other[0] > "\uffff" else "-", folder)


def cwd_with_this_key(file: BinaryIO, key: str) -> str | None:
    """A chat can be moved, or begun in a worktree, so its folder counts only if it gives the key."""
    folder = declared_cwd(file, key)
    if folder is None:
        return None
    dashed = dashed_key(folder)  # A long one is cut and gets a hash, and on Windows it may be in lower case.
    is_cut = len(dashed) > _LONGEST_KEY and key.startswith(dashed[:_LONGEST_KEY])
    return folder if is_cut or key == dashed or (folder[1:2] == ":" and key == dashed.lower()) else None


def whole_text(file: BinaryIO, key: str) -> str | None:
    return file.read(_FIRST_BYTES).decode("utf-8-sig", errors="replace").strip() or None
