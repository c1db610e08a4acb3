"""A record as the catalogue knows it: its entries, which cover every non-blank line exactly once."""

import re
from collections import Counter
from collections.abc import Iterator
from hashlib import blake2s

from attrs import frozen

from qingtian_core.days import Conventions
from qingtian_core.language.words import Mark
from qingtian_core.records.checkpoint import marks_of_tasks
from qingtian_core.records.dating import UNDATED, Dating, depends_on_zone
from qingtian_core.records.outline import Outline
from qingtian_core.records.sections import Section, divide
from qingtian_core.scopes import Scope, declared_scope

RULES_VERSION = 1
"""Raise this when a file would be masked, divided or dated differently: it retires every index."""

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


@frozen
class Record:
    sha256: str
    encoding: str
    dating: Dating
    entries: tuple[Entry, ...]
    zone: str | None = None
    """The zone that it was dated in, if another zone could give another day."""
    needs_masking: bool = True


def describe(
    path: str,
    sha256: str,
    encoding: str,
    lines: list[str],
    outline: Outline,
    conventions: Conventions,
    store_project: str | None,
) -> Record:
    """`lines` are already masked."""
    dating, sections = divide(path, lines, outline, conventions)
    project = outline.fields.get("project", "")[:120] or store_project
    scope = declared_scope(outline.fields.get("scope"), project)
    is_log = any(section.starts_a_day for section in sections)
    entries = []
    seen: Counter[str] = Counter()
    day_started = False
    for section, last in _extents(sections, lines):
        body = [n for n in range(section.body_line, last + 1) if not _NO_CONTENT.fullmatch(lines[n - 1])]
        if section.mark and body:
            marks = {section.mark}
        else:
            marks = marks_of_tasks(lines[n - 1] for n in body if n not in outline.literal_lines)
        day_started = day_started or section.starts_a_day
        # A log's title and front matter are no record of any day.
        own = UNDATED if is_log and not (body or day_started) else section.dating
        name = f"{own.day if is_log else ''}\n{section.heading}"
        seen[name] += 1
        key = blake2s(f"{name}\n{seen[name]}".encode(), digest_size=5).hexdigest()
        entries.append(Entry(key, section.heading, section.line, last, own, scope, project, frozenset(marks), not body))
    zone = conventions.zone_name if depends_on_zone(outline.fields) else None
    return Record(sha256, encoding, dating, tuple(entries), zone)


def _extents(sections: list[Section], lines: list[str]) -> Iterator[tuple[Section, int]]:
    """Each entry's first section and last line. A checkpoint heading takes in its subsections."""
    leaders: list[Section] = []
    for section in sections:
        leader = leaders[-1] if leaders else None
        if not (leader and leader.mark and section.level > leader.level and not section.starts_a_day):
            leaders.append(section)
    for section, end in zip(leaders, [*(s.line - 1 for s in leaders[1:]), len(lines)], strict=True):
        last = next((n for n in range(end, section.line - 1, -1) if lines[n - 1].strip()), None)
        if last:
            yield section, last
