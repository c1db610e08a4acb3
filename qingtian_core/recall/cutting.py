"""Shortens a quote: at a line end, or at a whole character inside a line that could never fit."""

import unicodedata
from itertools import accumulate

_JOINER = "\u200d"


def length(lines: list[str]) -> int:
    return sum(map(len, lines)) + len(lines) - 1


def opening(lines: list[str], *, headed: bool) -> int:
    """The length of the shortest quote worth giving: up to the first line of content."""
    content = (at for at, line in enumerate(lines) if at >= headed and line.strip() and not line.startswith("#"))
    return length(lines[: next(content, len(lines) - 1) + 1])


def at_line_end(lines: list[str], room: int) -> str:
    ends = accumulate(len(line) + 1 for line in lines)
    kept = lines[: next((at for at, end in enumerate(ends) if end - 1 > room), len(lines))]
    while len(kept) > 1 and (not kept[-1].strip() or kept[-1].startswith("#")):
        kept.pop()
    return "\n".join(kept)


def at_character(lines: list[str], room: int) -> str:
    text = "\n".join(line[: room + 1] for line in lines[: room + 1])
    end = min(room, len(text))
    while 0 < end < len(text) and _continues(text, end):
        end -= 1
    return text[: end or room].rstrip("\n")


def from_character(line: str, start: int, room: int) -> str:
    while 0 < start < len(line) - 1 and _continues(line, start):
        start += 1
    return at_character([line[start : start + room + 1]], room)


def around(lines: list[str], first: int, last: int, room: int) -> tuple[int, int]:
    """Widens a range of lines on both sides for as long as it fits, and leaves no blank line at either end."""
    size, grew = length(lines[first : last + 1]), True
    while grew:
        grew = False
        if last + 1 < len(lines) and size + len(lines[last + 1]) < room:
            last, size, grew = last + 1, size + len(lines[last + 1]) + 1, True
        if first and size + len(lines[first - 1]) < room:
            first, size, grew = first - 1, size + len(lines[first - 1]) + 1, True
    filled = [at for at in range(first, last + 1) if lines[at].strip()]
    return filled[0], filled[-1]


def _continues(text: str, position: int) -> bool:
    """Whether the code point there belongs to the character before it, as in an accent or an emoji."""
    point = text[position]
    if _is_flag_letter(point):
        start = next((at for at in range(position, 0, -1) if not _is_flag_letter(text[at - 1])), 0)
        return (position - start) % 2 == 1
    skin_tone = "\U0001f3fb" <= point <= "\U0001f3ff"
    return skin_tone or _JOINER in (point, text[position - 1]) or unicodedata.category(point).startswith("M")


def _is_flag_letter(point: str) -> bool:
    return "\U0001f1e6" <= point <= "\U0001f1ff"
