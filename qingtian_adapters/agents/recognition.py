"""Tells an agent's store from a folder of records, when it is given by its location. It looks only at names."""

import os
import re

from qingtian_adapters.locations import on_disk
from qingtian_adapters.readers.deadline import within
from qingtian_adapters.smb_address import smb_address
from qingtian_core.patterns import regex
from qingtian_core.problems import Code, Fault, Refusal

EXPORT = "chatgpt"
_SECONDS = 0.5
_ONE_FILE = regex(r"(?:\.zip|/conversations(?:-[0-9]+)?\.json)\Z", re.IGNORECASE)
_DATED = regex(r"20[0-9]{2}(?:\Z|[-_.年/]?[01]?[0-9](?![0-9a-f]{3}))")
_A_RECORD = regex(r"(?!file[-_]).*\.(?:md|txt|docx)|20[0-9]{2}.{0,6}", re.IGNORECASE)


def is_an_archive(location: str) -> bool:
    """Whether it is an export's one file."""
    return bool(_ONE_FILE.search(location)) and not os.path.isdir(on_disk(location))


def layout_at(location: str) -> str | None:
    if smb_address(location):
        if location.lower().endswith(".zip"):
            raise Refusal(Code.INVALID_ARGUMENT, "An export is read from a disk. Copy it, or mount the share.")
        return None
    try:
        return within(_SECONDS, lambda: _layout_at(location))
    except (Fault, OSError):  # Reading it will say what is wrong.
        return None


def _layout_at(location: str) -> str | None:
    def holds(*names: str) -> bool:
        return any(os.path.lexists(os.path.join(on_disk(location), name.encode())) for name in names)

    if is_an_archive(location):
        return EXPORT
    if holds("rollout_summaries") or (holds("memory_summary.md") and holds("MEMORY.md")):
        return "codex"
    if holds("conversations.json", "conversations-000.json"):
        # One that was only dropped among records must not hide them. It is then skipped, as any JSON is.
        names = os.listdir(location)
        telling = _DATED.match if holds("chat.html", "user.json") else _A_RECORD.fullmatch
        return None if any(map(telling, names)) else EXPORT
    return _of_a_host(location) if "/." in location else None


def _of_a_host(location: str) -> str | None:
    """As records, a host's drafts and its assistant's words would decide an answer."""
    from qingtian_adapters.agents.discovery import agent_stores

    real = os.path.realpath(location)
    stores = agent_stores(chats=False)
    if same := next((store for store in stores if store.location == real), None):
        return same.layout
    if any(store.location.startswith(f"{real}/") for store in stores):
        raise Refusal(Code.INVALID_ARGUMENT, "That is an agent's own folder. Use `qt store add --agents`, or --layout.")
    return None
