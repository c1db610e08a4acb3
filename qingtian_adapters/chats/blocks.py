"""What the hosts' records have in common."""

from datetime import UTC, datetime

from qingtian_adapters.chats.transcripts import Unreadable
from qingtian_core.patterns import regex

_TEXT = ("text", "Text", "input_text", "output_text", "audio_transcription")
_NOT_TYPED = regex("(?i)image|audio$|asset_pointer|document|file|tool|skill|mention")
"""In the name of a kind of block that a person attaches, or that a host adds."""
_LAST_SECOND = 7e9


def texts_in(content: object) -> list[str]:
    """The words in a message's content: a string, or blocks of which only some are text."""
    return [text for each in _blocks(content) if (text := (_text_of(each) or "").strip())]


def may_hide_words(content: object) -> bool:
    """Whether a person's message has a block of a kind that is not known."""
    return any(_text_of(each) is None and not _NOT_TYPED.search(_kind_of(each)) for each in _blocks(content))


def _blocks(content: object) -> list[object]:
    if not isinstance(content, str | list):
        raise Unreadable
    return [content] if isinstance(content, str) else content


def _kind_of(block: object) -> str:
    return str(block.get("type") or block.get("content_type") or "text") if isinstance(block, dict) else "text"


def _text_of(block: object) -> str | None:
    text = block.get("text") if isinstance(block, dict) else block or ""
    return text if isinstance(text, str) and _kind_of(block) in _TEXT else None


def time_at(seconds: object) -> datetime | None:
    if not (isinstance(seconds, int | float) and 0 < seconds < _LAST_SECOND * 1000):
        return None
    return datetime.fromtimestamp(seconds if seconds < _LAST_SECOND else seconds / 1000, UTC)  # Or milliseconds.
