"""A store's location as people type it, and the name that it goes by unless they choose one."""

import os
import re
from collections.abc import Collection
from itertools import count

from qingtian_adapters.smb_address import smb_address
from qingtian_core.masking import mask_name
from qingtian_core.patterns import regex
from qingtian_core.problems import Code, Refusal

_REMOTE = regex(r"[A-Za-z][A-Za-z0-9+.-]+://")


def as_text(name: str | bytes) -> str:
    """Names are taken for UTF-8 in every locale, so that ids and the configuration do not depend on it."""
    return os.fsencode(name).decode(errors="surrogateescape")


def on_disk(name: str) -> bytes:
    return name.encode(errors="surrogateescape")


def locate(typed: str | os.PathLike[str], relative_to: str | os.PathLike[str] = "") -> str:
    """One spelling for each place, so that `notes` and `./notes/` are the same store."""
    text = os.fspath(typed)
    if not text or "\0" in text:
        raise Refusal(Code.INVALID_ARGUMENT, "The location is empty or holds a null. Give a folder of records.")
    if address := smb_address(as_text(text)):
        return str(address)
    if _REMOTE.match(text):
        raise Refusal(Code.INVALID_ARGUMENT, "A location is a folder, or smb://user@host/share/folder.")
    return as_text(os.path.abspath(os.path.join(relative_to, os.path.expanduser(text))))


def name_for(location: str, taken: Collection[str]) -> str:
    name = (
        re.sub(r"[^\w. -]+", "-", mask_name(os.path.basename(location).removesuffix(".zip")))[:56].strip(". -")
        or "records"
    )
    return next(each for n in count(1) if (each := name if n == 1 else f"{name}-{n}") not in taken)
