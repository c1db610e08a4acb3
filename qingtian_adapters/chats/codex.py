"""The records of a Codex transcript. Most words stand twice: as an item for the model, and as an event."""

from datetime import datetime
from typing import Any
from zlib import crc32

from qingtian_adapters.chats.blocks import may_hide_words, texts_in, time_at
from qingtian_adapters.chats.transcripts import START, Thread
from qingtian_core.agents.chats import Message
from qingtian_core.patterns import regex
from qingtian_core.records.dating import moment_in
from qingtian_core.scopes import Speaker

_EVENTS = {"user_message": "user", "UserMessage": "user", "agent_message": "assistant", "AgentMessage": "assistant"}
_BY_THE_HOST = (
    r"<(?:environment_context|turn_aborted|user_instructions|user_shell_command|subagent_notification|heartbeat"
    r"|(?:codex|realtime)_delegation|codex_internal_context|agent_message_board_notification)\b"
)
_INJECTED = {
    "event": regex(_BY_THE_HOST),
    # An item that only looks injected is not lost, since its event follows.
    "item": regex(
        rf"{_BY_THE_HOST}|</?[a-z]+[-_ ][a-z_ ]+[ >]|</?(?:skill|image)\b|# AGENTS\.md instructions"
        r"|Warning: (?:apply_patch|The maximum number|Your account)|Another language model started to solve"
    ),
}
_AFTER_THE_EDITORS_CONTEXT = "## My request for Codex:"


def take(row: dict[str, Any], thread: Thread) -> Message | None:
    notes, payload = thread.notes, row.get("payload", row)  # The oldest builds have no envelope.
    match row.get("type"), payload:
        case "session_meta", dict() if "id" not in notes:  # A fork repeats its parent's.
            _begin(payload, thread)
        case "turn_context", {"cwd": str(folder)}:
            notes["cwd"] = folder
        case "event_msg", {"type": "task_started", "turn_id": str(turn)}:
            notes["turn"], notes["in_turn"], notes["started"] = turn, 0, payload.get("started_at")
        case "event_msg", {"type": "thread_rolled_back", "num_turns": int(turns)}:
            _roll_back(thread, turns)
        case "response_item" | "message", {"type": "message", "role": "user" | "assistant" as role}:
            if not notes.get("has_events"):
                return _said(row, thread, "item", role, payload.get("content"))
        case "event_msg", {"type": "user_message" | "agent_message" as kind}:
            return _said(row, thread, "event", _EVENTS[kind], payload.get("message"))
        case "event_msg", {"type": "item_completed", "item": {"type": "UserMessage" | "AgentMessage" as kind} as item}:
            return _said(row, thread, "event", _EVENTS[kind], item.get("content", item.get("text")))
    return None


def _begin(meta: dict[str, Any], thread: Thread) -> None:
    source, notes = meta.get("source"), thread.notes
    thread.known, notes["id"], notes["cwd"] = True, str(meta.get("id")), meta.get("cwd")
    # In a sub-agent's thread, the "user" is an assistant.
    notes["by_a_machine"] = meta.get("thread_source") == "subagent" or (
        isinstance(source, dict) and "custom" not in source
    )
    notes["has_events"], notes["is_a_fork"] = "history_mode" in meta, bool(meta.get("forked_from_id"))
    if meta.get("history_mode") == "paginated":
        thread.thread = notes["id"]
        match meta.get("history_base"):
            case {"thread_id": str(segment), "end_ordinal_exclusive": int(end)}:
                thread.base = segment, end


def _said(row: dict[str, Any], thread: Thread, channel: str, role: str, content: object) -> Message | None:
    notes, texts, thread.known = thread.notes, texts_in(content), True
    if role == "user":
        if may_hide_words(content) and not notes.get("by_a_machine"):
            thread.lose_this_line()
        texts = [
            text.rpartition(_AFTER_THE_EDITORS_CONTEXT)[2].strip() if text.startswith("#") else text
            for text in texts
            if not _INJECTED[channel].match(text)
        ]
    if not (text := "\n".join(filter(None, texts))) or notes.get("by_a_machine"):
        return None
    words = f"{role} {crc32(''.join(text.split()).encode(errors='replace'))}"
    form = f"{channel} {row.get('payload', row).get('type')}"
    if notes.get("words") == words and form not in notes["forms"]:  # In the same form, it was said again.
        notes["forms"].append(form)
        return None
    notes["words"], notes["forms"] = words, [form]
    if role == "user":
        notes.setdefault("turns", []).append(thread.leaf)
    if thread.thread:
        thread.name_next(str(row.get("ordinal")), may_be_copied=False)
    elif "turn" in notes:
        notes["in_turn"] += 1
        thread.name_next(f"{notes['turn']} {notes['in_turn']} {words}")
    folder = notes["cwd"] if isinstance(notes.get("cwd"), str) else None
    return Message(Speaker(role), _time_of(row, notes), text, folder or None)


def _time_of(row: dict[str, Any], notes: dict[str, Any]) -> datetime | None:
    """A fork stamps the lines that it copies anew. Their turns' ids, which sort by time, are older than its own."""
    is_copied = notes.get("is_a_fork") and notes.get("turn", "~") < notes["id"]
    return time_at(notes.get("started")) if is_copied else moment_in(str(row.get("timestamp")))


def _roll_back(thread: Thread, count: int) -> None:
    turns = thread.notes.get("turns", [])
    if count > 0 and turns:
        thread.leaf = turns[-count] if count <= len(turns) else START
        thread.notes["turns"], thread.notes["words"] = turns[:-count], None
