"""Chats in the shapes that their hosts write."""

import json
from datetime import datetime
from itertools import count

EVENING = "2026-09-14T14:10:00.000Z"
"""22:10 in Kuala Lumpur."""
CWD = "/srv/pottery/kiln"


def lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def claude(name, parent, role, content, time=EVENING, **more):
    blocks = [{"type": "text", "text": content}] if role == "assistant" and isinstance(content, str) else content
    said = {"message": {"role": role, "content": blocks}}
    return {"type": role, "uuid": name, "parentUuid": parent, "timestamp": time, "cwd": CWD, **said, **more}


def claude_chat(*turns):
    return lines(*(claude(f"u{at}", f"u{at - 1}", *turn) for at, turn in enumerate(turns)))


def codex(kind, time=EVENING, **payload):
    return {"timestamp": time, "type": kind, "payload": payload}


def codex_item(role, text):
    return codex("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])


def codex_event(role, text):
    kind = "UserMessage" if role == "user" else "AgentMessage"
    return codex("event_msg", type="item_completed", item={"type": kind, "content": [{"type": "Text", "text": text}]})


def codex_segment(thread, first_ordinal, *texts, base=None, **meta):
    based = {"history_base": {"thread_id": base, "end_ordinal_exclusive": first_ordinal}} if base else {}
    rows = [codex("session_meta", id=thread, cwd=CWD, history_mode="paginated", **based, **meta)]
    rows += [codex_event("user", text) for text in texts]
    return lines(*({**row, "ordinal": ordinal} for ordinal, row in zip(count(first_ordinal), rows)))


def node(parent, role, *parts, time=EVENING, kind="text", **more):
    seconds = time and datetime.fromisoformat(time).timestamp()
    content = {"content_type": kind, "parts": list(parts)}
    message = {"author": {"role": role}, "create_time": seconds, "content": content, "recipient": "all", **more}
    return {"parent": parent, "message": message}


def conversation(name, *nodes, title="Titleword"):
    """Each node's name is its place, and the last is current."""
    mapping = {"root": {"parent": None, "message": None}} | {str(at): each for at, each in enumerate(nodes)}
    return {"id": name, "title": title, "current_node": str(len(nodes) - 1), "mapping": mapping}
