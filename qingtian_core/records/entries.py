"""A record as the catalogue knows it: its entries, which cover every non-blank line exactly once."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from datetime import date
from hashlib import blake2s

from attrs import evolve, frozen

from qingtian_core.days import Conventions
from qingtian_core.language.words import Mark
from qingtian_core.problems import Problem
from qingtian_core.records.checkpoint import marks_of_tasks
from qingtian_core.records.clues import depends_on_zone
from qingtian_core.records.dating import UNDATED, DateBasis, Dating
from qingtian_core.records.logs import divide
from qingtian_core.records.outline import Outline
from qingtian_core.records.pieces import pieces_of
from qingtian_core.records.sections import Section
from qingtian_core.scopes import Scope, declared_scope

RULES_VERSION = 6
"""Raise this when a file would be masked, divided, dated or tokenised differently: it retires every index."""

_NO_CONTENT = re.compile(r"[-*_=\s]*+")


@frozen
class Entry:
    key: str
    """Stays the same when other parts of the file are edited."""
    heading: str
    first: int
    last: int
    dating: Dating
    scope: Scope
    project: str | None
    marks: frozenset[Mark]
    bare: bool
    """A heading with nothing under it, or front matter."""
    continues: bool = False
    """It was cut from the entry before, and shares its heading."""


@frozen
class Record:
    sha256: str
    encoding: str = ""
    dating: Dating = UNDATED
    entries: tuple[Entry, ...] = ()
    zone: str | None = None
    """The zone that it was dated in, if another zone could give another day."""
    named_day: date | None = None
    """What its notebook's settings made of its name."""
    needs_masking: bool = True
    problem: Problem | None = None
    """Why these bytes cannot be read. It is remembered, since they never will be."""
    fingerprint: int = 0
    """Differs whenever the path, the bytes or the settings that dated them do."""


def describe(
    path: str,
    record: Record,
    lines: list[str],
    outline: Outline,
    conventions: Conventions,
    store_project: str | None,
) -> Record:
    """Fills in `record` from its `lines`, which are already masked."""
    dating, sections = divide(path, lines, outline, record.named_day, conventions)
    project = outline.fields.get("project", "")[:120] or store_project
    scope = declared_scope(outline.fields.get("scope"), project)
    days = {section.dating.day for section in sections if section.starts_a_day}
    # A log's title and front matter are no record of any day, unless nothing else is of the day that it is named for.
    keeps_its_day = not days or (dating.basis is DateBasis.FILE_NAME and dating.day and dating.day not in days)
    entries = []
    seen: Counter[str] = Counter()
    day_started = False
    for section, last in _extents(sections, lines, outline):
        body = [n for n in range(section.body_line, last + 1) if not _NO_CONTENT.fullmatch(lines[n - 1])]
        if section.mark and body:
            marks = {section.mark}
        else:
            marks = marks_of_tasks(lines[n - 1] for n in body if n not in outline.literal_lines)
        day_started = day_started or section.starts_a_day
        own = section.dating if keeps_its_day or body or day_started else UNDATED
        name = f"{own.day if days else ''}\n{section.heading}"
        seen[name] += 1
        key = blake2s(f"{name}\n{seen[name]}".encode(), digest_size=5).hexdigest()
        heading = _with_page(section, outline)
        entries.append(
            Entry(key, heading, section.line, last, own, scope, project, frozenset(marks), not body, section.continues)
        )
    zone = conventions.zone_name if depends_on_zone(outline.fields) else None
    identity = ascii((path, record.sha256, zone, record.named_day)).encode()
    record = evolve(record, fingerprint=int.from_bytes(blake2s(identity, digest_size=8).digest()) >> 4)
    return evolve(record, dating=UNDATED if len(days) > 1 else dating, entries=tuple(entries), zone=zone)


def _with_page(section: Section, outline: Outline) -> str:
    page = bisect_right(outline.page_starts, section.line)
    return f"{section.heading} (p. {page})".lstrip() if page else section.heading


def _extents(sections: list[Section], lines: list[str], outline: Outline) -> Iterator[tuple[Section, int]]:
    """Each entry's first section and last line. A checkpoint heading takes in its subsections."""
    leaders: list[Section] = []
    for section in sections:
        leader = leaders[-1] if leaders else None
        if not (leader and leader.mark and section.level > leader.level and not section.starts_a_day):
            leaders.append(section)
    pieces = [piece for section, end in _with_ends(leaders, lines) for piece in pieces_of(section, end, lines, outline)]
    for piece, end in _with_ends(pieces, lines):
        if last := next((n for n in range(end, piece.line - 1, -1) if lines[n - 1].strip()), None):
            yield piece, last


def _with_ends(sections: list[Section], lines: list[str]) -> Iterator[tuple[Section, int]]:
    return zip(sections, [*(section.line - 1 for section in sections[1:]), len(lines)], strict=True)
