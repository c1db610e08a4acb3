"""What the hosts' records have in common."""

from datetime import UTC, datetime

from qingtian_adapters.chats.transcripts import Unreadable

_TEXT = ("text", "Text", "input_text", "output_text")
_NOT_SAID = ("thinking", "reasoning_text", "summary_text", "tool_use", "tool_result")
_LAST_SECOND = 7e9


def texts_in(content: object) -> list[str]:
    """The words in a message's content: a string, or blocks of which only some are text."""
    if isinstance(content, str):
        content = [{"type": "text", "text": content}]
    if not isinstance(content, list):
        raise Unreadable
    worded = [each for each in content if isinstance(each, dict) and isinstance(each.get("text"), str)]
    if any(each.get("type", "text") not in _TEXT + _NOT_SAID and each["text"].strip() for each in worded):
        raise Unreadable  # It has words, and nothing says whose.
    return [text for each in worded if each.get("type") not in _NOT_SAID and (text := each["text"].strip())]


def time_at(seconds: object) -> datetime | None:
    if not (isinstance(seconds, int | float) and 0 < seconds < _LAST_SECOND * 1000):
        return None
    return datetime.fromtimestamp(seconds if seconds < _LAST_SECOND else seconds / 1000, UTC)  # Or milliseconds.
