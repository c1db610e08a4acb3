"""The records of a Claude Code transcript. Each names its parent, so a rewind leaves a branch behind."""

import re
from typing import Any

from qingtian_adapters.chats.blocks import may_hide_words, texts_in
from qingtian_adapters.chats.transcripts import Thread, Unreadable
from qingtian_core.agents.chats import Message
from qingtian_core.patterns import regex
from qingtian_core.records.dating import moment_in
from qingtian_core.scopes import Speaker

_TAGS = (
    r"system-reminder|ide_\w+|local-command-\w+|command-message|bash-(?:input|stdout|stderr)|task-notification|teammate-message"
    r"|user-prompt-submit-hook|session-start-hook|cross-session-message|fork-boilerplate|mcp-resource"
)
_INJECTED = regex(
    rf"\A<command-name>.*|(?:^|(?<=>))<({_TAGS})\b[^>]*>.*?</\1>|<system-reminder>.*?</system-reminder>"
    r"|</?(?:command-name|command-args|pasted_content|user-memory-input)\b[^>]{0,80}>"
    r"|\A\[(?:Request interrupted|This turn ended|Tool call|Agent call interrupted)[^\]]*\]",
    re.DOTALL | re.MULTILINE,
)
_KINDS = ("user", "assistant", "summary", "file-history-snapshot")
_A_PLAN = "Implement the following plan:"
"""An approved plan starts a new chat in the person's role, although the assistant wrote it."""
_NOT_SAID = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage")


def take(row: dict[str, Any], thread: Thread) -> Message | None:
    thread.known = thread.known or "sessionId" in row or row.get("type") in _KINDS
    name = str(row.get("uuid") or "")
    if row.get("isSidechain") or name in thread.nodes:
        return None
    if isinstance(row.get("cwd"), str):  # The first, since later ones follow the shell into subfolders.
        thread.notes.setdefault("cwd", row["cwd"])
    # A record with no known parent, as after compaction, abandons nothing.
    follows = thread.nodes.get(str(row.get("parentUuid") or row.get("logicalParentUuid")), thread.leaf)
    message = _message(row, thread)
    if message:
        thread.leaf, copy_of = follows, row.get("forkedFrom")
        thread.name_next(str(copy_of.get("messageUuid")) if isinstance(copy_of, dict) else name)
    elif row.get("subtype") == "compact_boundary":  # A fork copies from here on.
        thread.since_a_root = 0
    if name:
        thread.nodes[name] = len(thread.parents) if message else follows
    return message


def _message(row: dict[str, Any], thread: Thread) -> Message | None:
    if any(map(row.get, _NOT_SAID)) or not _may_be_typed(row):
        return None
    match row:
        case {"type": "assistant", "message": {"model": "<synthetic>"}}:
            return None
        case {"type": "assistant", "message": {"content": content}}:
            speaker, texts = Speaker.ASSISTANT, texts_in(content)
        case {"type": "user", "planContent": str()}:
            speaker, texts = Speaker.USER, texts_in(row.get("planFeedback") or "")
        case {"type": "user", "message": {"content": content}}:
            speaker, texts = Speaker.USER, _typed(content, thread)
        case {"attachment": {"type": "queued_command", "prompt": content} as queued} if _may_be_typed(queued):
            # What is typed while a turn runs has no other record.
            speaker, texts = Speaker.USER, _typed(content, thread)
        case {"type": "user"}:
            raise Unreadable
        case _:
            return None
    text, folder = "\n".join(filter(None, texts)), thread.notes.get("cwd") or None
    return Message(speaker, moment_in(str(row.get("timestamp"))), text, folder) if text else None


def _typed(content: object, thread: Thread) -> list[str]:
    if may_hide_words(content):
        thread.lose_this_line()
    texts = (text for text in texts_in(content) if not text.startswith(_A_PLAN))
    return [_INJECTED.sub("", text.replace("</command-name>\n<command-args>", " ")).strip() for text in texts]


def _may_be_typed(record: dict[str, Any]) -> bool:
    """Other agents, tasks and the host itself write in the person's role too."""
    match record:
        case {"rowSource": "harness"} | {"promptSource": "system"} | {"commandMode": "task-notification"}:
            return record.get("type") == "assistant"
        case {"origin": {"kind": kind}}:
            return kind == "human" or record.get("type") == "assistant"
    return True
