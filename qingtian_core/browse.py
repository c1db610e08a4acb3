"""Shows one source or entry by its id, whole or in pages."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from qingtian_core import limits
from qingtian_core.answers import Shown
from qingtian_core.arguments import quoted
from qingtian_core.ids import split_id
from qingtian_core.outcomes import Coverage, Gap, Outcome, judge, problem_of
from qingtian_core.patterns import regex
from qingtian_core.ports import Pace
from qingtian_core.problems import Code, Refusal
from qingtian_core.recall import cutting
from qingtian_core.records.entries import Record
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.survey import Opened, Survey

_PAGE = regex(r"(?P<id>[0-9a-fs]+)p(?P<start>[0-9]{1,9})v(?P<digest>[0-9a-f]{8})")
_LINES = regex(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


def show(shelves: Sequence[Shelf], pace: Pace, id: str, lines: str | None = None) -> Shown:
    (source, key), span = parts_of(id), span_of(lines)
    return Survey.run(shelves, pace, lambda survey: _show(survey, source, key, span))


def fetch(shelves: Sequence[Shelf], pace: Pace, id: str) -> Shown:
    """A page's id names the digest too, so that pages of two versions of a file are never joined."""
    page = _PAGE.fullmatch(id)
    whole, start = (page["id"], int(page["start"])) if page else (id, 0)
    shown = show(shelves, pace, whole)
    if not (shown.source and shown.lines):
        return shown
    digest = shown.source.sha256[:8]
    if page and (page["digest"] != digest or start >= len(shown.text)):
        raise Refusal(Code.INVALID_ARGUMENT, f"The file has changed since the last page. Fetch {whole} again.")
    end = start + limits.PAGE_CHARACTERS
    if end < len(shown.text):
        at_a_line_end = shown.text.rfind("\n", start, end) + 1
        end = at_a_line_end or start + len(cutting.at_character([shown.text[start : end + 1]], limits.PAGE_CHARACTERS))
    text, first = shown.text[start:end], shown.lines[0] + shown.text.count("\n", 0, start)
    following = f"{whole}p{end}v{digest}" if end < len(shown.text) else None
    lines = first, first + text.count("\n", 0, -1)
    return evolve(shown, text=text, lines=lines, assistant_lines=_within(shown.assistant_lines, *lines), next=following)


def assistants_lines(record: Record, first: int, last: int) -> tuple[tuple[int, int], ...]:
    """A range can start below the line that names its speaker."""
    return _within(
        ((entry.first, entry.last) for entry in record.entries if entry.speaker and entry.is_hearsay), first, last
    )


def _within(spans: Iterable[tuple[int, int]], first: int, last: int) -> tuple[tuple[int, int], ...]:
    return tuple((max(start, first), min(end, last)) for start, end in spans if start <= last and first <= end)


def find_source(survey: Survey, source: str) -> tuple[Opened | None, tuple[Gap, ...]]:
    """The source as it is now, or else the gaps that could be hiding it."""
    for shelf in survey.shelves:
        path = shelf.catalogue.path_of(source)
        if path is not None:
            is_read = path in shelf.catalogue.paths
            return (survey.open(shelf, path), ()) if is_read else (None, (shelf.catalogue.holes[path].gap,))
    # A listed file has a known id even if it is unread. Only what was not listed can hide this one.
    unnamed = (gap for shelf in survey.shelves if shelf.store.only_project for gap in shelf.catalogue.unread())
    return None, tuple(dict.fromkeys((*survey.unlisted(), *unnamed)))


def parts_of(id: str) -> tuple[str, str | None]:
    if parts := split_id(id):
        return parts
    raise Refusal(Code.UNKNOWN_ID, f"“{quoted(id)}” is not an id. Take one from an answer or `qt sources`.")


def span_of(lines: str | None) -> tuple[int, int] | None:
    wanted = _LINES.fullmatch(lines) if lines else None
    if lines and not wanted:
        raise Refusal(Code.INVALID_ARGUMENT, "lines must be a range such as 10-25.")
    return (int(wanted[1]), int(wanted[2] or wanted[1])) if wanted else None


def _show(survey: Survey, source: str, key: str | None, span: tuple[int, int] | None) -> Shown:
    opened, gaps = find_source(survey, source)
    return lines_of(opened, key, span) if opened else _unshown(judge(0, Coverage(survey.stores_read, gaps)))


def _unshown(outcome: Outcome) -> Shown:
    return Shown(status=outcome.status, error=problem_of(outcome))


def lines_of(opened: Opened, key: str | None, span: tuple[int, int] | None) -> Shown:
    lines = opened.text.lines
    entry = opened.text.record.entry(key)
    outcome = judge(int(key is None or entry is not None), Coverage((opened.source.store,), ()))
    if key and entry is None:
        return _unshown(outcome)
    first, last = span or ((entry.first, entry.last) if entry else (1, len(lines)))
    if not 1 <= first <= min(last, len(lines)):
        raise Refusal(Code.INVALID_ARGUMENT, f"The source has lines 1-{len(lines)}. Ask for a range within them.")
    last = min(last, len(lines))
    day, heading = (entry.dating.day, entry.heading) if entry else (opened.source.date, "")
    text = "\n".join(lines[first - 1 : last])
    return Shown(
        status=outcome.status,
        source=opened.source,
        date=day,
        heading=heading,
        lines=(first, last),
        text=text,
        assistant_lines=assistants_lines(opened.text.record, first, last),
    )
