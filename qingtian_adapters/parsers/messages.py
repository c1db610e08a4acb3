"""Messages as bytes, one to a line, on their way from a reader of chats to the core."""

import json
from datetime import datetime

from qingtian_core.agents.chats import Message
from qingtian_core.masking import mask
from qingtian_core.scopes import Speaker


def encoded(message: Message) -> bytes:
    """It is masked here too, since these bytes are cached."""
    time, text = message.time and message.time.isoformat(), message.text.replace("\r\n", "\n").replace("\r", "\n")
    row = [message.speaker, time, mask(text), message.folder, mask(message.title)]
    return json.dumps(row, ensure_ascii=False).encode(errors="replace") + b"\n"


def decoded(data: bytes) -> list[Message]:
    rows = map(json.loads, data.splitlines())
    return [Message(Speaker(who), time and datetime.fromisoformat(time), *rest) for who, time, *rest in rows]
