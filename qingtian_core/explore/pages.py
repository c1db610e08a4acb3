"""A window on one document, around what was cited, so that a huge log opens as quickly as a note."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from qingtian_core import limits
from qingtian_core.browse import assistants_lines, parts_of, span_of
from qingtian_core.explore.opening import open_source
from qingtian_core.explore.overview import placed_by_text
from qingtian_core.explore.results import Page
from qingtian_core.inventory import listed_entry
from qingtian_core.outcomes import Status
from qingtian_core.ports import Pace
from qingtian_core.records.entries import Entry
from qingtian_core.stores.shelf import Shelf

_LONGEST = 3 * limits.WINDOW_CHARACTERS
"""Only a window of one line can be longer."""
_LINE_WEIGHT = 80
"""A short line costs a page about as much as so many characters."""


def page(
    shelves: Sequence[Shelf],
    pace: Pace,
    id: str,
    lines: str | None = None,
    sha256: str = "",
    before: int | None = None,
    after: int | None = None,
) -> Page:
    """`lines` and `sha256`, or its start, are as they were cited. `before` and `after` ask for the next window."""
    (source, key), span = parts_of(id), span_of(lines)
    opened = open_source(shelves, pace, source)
    if opened is None:
        return Page(status=Status.NO_MATCH)
    record, text = opened.text.record, opened.text.lines
    entry = record.entry(key)
    changed = not opened.source.sha256.startswith(sha256.lower()) or (key is not None and entry is None)
    if key and (changed or span is None):  # An entry is followed to where it is now, and one that is gone is nowhere.
        span = (entry.first, entry.last) if entry else None
    cited = (span[0], min(span[1], len(text))) if span and 1 <= span[0] <= min(span[1], len(text)) else None
    first, last = _window(text, record.entries, cited[0] if cited else 1, before, after)
    shown = "\n".join(text[first - 1 : last])
    at = bisect_right(record.entries, cited[0] if cited else first, key=lambda entry: entry.first)
    nearby = record.entries[max(0, at - limits.ENTRIES_LISTED // 2) :][: limits.ENTRIES_LISTED]
    return Page(
        status=Status.FOUND,
        source=opened.source,
        date=entry.dating.day if entry else opened.source.date,
        heading=entry.heading if entry else "",
        lines=(first, last),
        text=shown[:_LONGEST],
        cut=len(shown) > _LONGEST,
        assistant_lines=assistants_lines(record, first, last),
        in_a_fence=_in_a_fence(text, record.entries, first),
        total_lines=len(text),
        cited=cited,
        changed=changed,
        entries=tuple(listed_entry(opened.source, each) for each in nearby),
        entries_total=len(record.entries),
        placed=placed_by_text(opened),
        binding=record.binding,
        format=record.format,
    )


def _window(
    lines: list[str], entries: Sequence[Entry], anchor: int, before: int | None, after: int | None
) -> tuple[int, int]:
    """It holds the anchor, and ends where entries do if it can, so that a list or a table stays whole."""
    room = limits.WINDOW_CHARACTERS
    back, forward = (room, 0) if before else (0, room) if after else (room // 2, room)
    anchor = min(max(before - 1 if before else after + 1 if after else anchor, 1), len(lines))
    if len(lines[anchor - 1]) > room:
        return anchor, anchor
    first = anchor - _fitting((lines[at] for at in range(anchor - 2, -1, -1)), back)
    last = anchor + _fitting((lines[at] for at in range(anchor, len(lines))), forward)
    low = bisect_left(entries, first, key=lambda entry: entry.first)
    high = bisect_right(entries, last + 1, key=lambda entry: entry.first) - 1
    if first > 1 and low < len(entries) and entries[low].first <= anchor:
        first = entries[low].first
    if last < len(lines) and high >= 0 and entries[high].first > anchor:
        last = entries[high].first - 1
    return first, last


def _in_a_fence(lines: list[str], entries: Sequence[Entry], number: int) -> bool:
    """No entry starts inside one."""
    holder = bisect_right(entries, number, key=lambda entry: entry.first)
    above = lines[entries[holder - 1].first - 1 : number - 1] if holder else ()
    return sum(line.lstrip().startswith(("```", "~~~")) for line in above) % 2 == 1


def _fitting(lines: Iterable[str], room: int) -> int:
    count = 0
    for line in lines:
        room -= max(len(line), _LINE_WEIGHT)
        if room < 0:
            break
        count += 1
    return count
