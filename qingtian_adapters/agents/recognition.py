"""Tells an agent's store from a folder of records, when it is given by its location. It looks only at names."""

import os
import re

from qingtian_adapters.locations import on_disk
from qingtian_adapters.readers.deadline import within
from qingtian_adapters.smb_address import smb_address
from qingtian_core.problems import Code, Fault, Refusal

EXPORT = "chatgpt"
_SECONDS = 0.5
_A_RECORD = re.compile(r"(?!file[-_]).*\.(?:md|txt|docx)|20[0-9]{2}.{0,6}", re.IGNORECASE)


def is_an_archive(location: str) -> bool:
    return location.lower().endswith(".zip") and not os.path.isdir(on_disk(location))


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
        among_records = any(map(_A_RECORD.fullmatch, os.listdir(location)))
        return EXPORT if holds("chat.html", "user.json") or not among_records else None
    return None
