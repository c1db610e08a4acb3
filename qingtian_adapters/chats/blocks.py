"""What the hosts' records have in common."""

from datetime import UTC, datetime

from qingtian_adapters.chats.transcripts import Unreadable

_TEXT = ("text", "Text", "input_text", "output_text")
_LAST_SECOND = 7e9


def texts_in(content: object) -> list[str]:
    """The words in a message's content: a string, or blocks of which only some are text."""
    if isinstance(content, str):
        content = [{"type": "text", "text": content}]
    if not isinstance(content, list):
        raise Unreadable
    texts = (each.get("text") for each in content if isinstance(each, dict) and each.get("type", "text") in _TEXT)
    return [text.strip() for text in texts if isinstance(text, str) and text.strip()]


def time_at(seconds: object) -> datetime | None:
    if not (isinstance(seconds, int | float) and 0 < seconds < _LAST_SECOND * 1000):
        return None
    return datetime.fromtimestamp(seconds if seconds < _LAST_SECOND else seconds / 1000, UTC)  # Or milliseconds.
