"""A record as the catalogue knows it: its entries, which cover every non-blank line exactly once."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from datetime import date
from hashlib import blake2s

from attrs import evolve, frozen

from qingtian_core.language.words import Mark
from qingtian_core.patterns import regex
from qingtian_core.problems import Problem
from qingtian_core.records.checkpoint import marks_of_tasks
from qingtian_core.records.dating import UNDATED, DateBasis, Dating
from qingtian_core.records.outline import Outline
from qingtian_core.records.pieces import pieces_of
from qingtian_core.records.sections import Division, Section
from qingtian_core.scopes import Binding, Evidence, Role, Scope, Speaker

RULES_VERSION = 10
"""Raise this when a file would be masked, divided, dated, tokenised or indexed differently: it retires every index."""

_NO_CONTENT = regex(r"[-*_=\s]*+")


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
    evidence: Evidence = Evidence()  # noqa: RUF009 - it is frozen
    speaker: Speaker | None = None

    @property
    def is_hearsay(self) -> bool:
        """What an assistant said is no evidence, or an invented checkpoint would come back as a record."""
        return self.speaker is Speaker.ASSISTANT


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
    role: Role | None = None
    binding: Binding | None = None
    format: str | None = None
    """These three are for an agent's files."""

    def entry(self, key: str | None) -> Entry | None:
        return next((entry for entry in self.entries if entry.key == key), None) if key else None


def describe(path: str, record: Record, lines: list[str], outline: Outline, division: Division, zone: str) -> Record:
    """Fills in `record` from its `lines`, which are already masked."""
    dating, sections = division.dating, division.sections
    days = {section.dating.day for section in sections if section.starts_a_day}
    # A log's title and front matter are no record of any day, unless nothing else is of the day that it is named for.
    keeps_its_day = not days or (dating.basis is DateBasis.FILE_NAME and dating.day and dating.day not in days)
    entries = []
    seen: Counter[str] = Counter()
    day_started = False
    for leader, section, last in _extents(sections, lines, outline):
        body = [n for n in range(section.body_line, last + 1) if not _NO_CONTENT.fullmatch(lines[n - 1])]
        if leader.speaker:  # Talk is no checkpoint.
            marks = set()
        elif section.mark and body:
            marks = {section.mark}
        else:
            marks = marks_of_tasks(lines[n - 1] for n in body if n not in outline.literal_lines)
        day_started = day_started or section.starts_a_day
        own = section.dating if keeps_its_day or body or day_started else UNDATED
        name = f"{own.day if days else ''}\n{section.heading}"
        seen[name] += 1
        key = blake2s(f"{name}\n{seen[name]}".encode(), digest_size=5).hexdigest()
        scoping = leader.scoping or division.scoping
        entries.append(
            Entry(
                key=key,
                heading=_with_page(section, outline),
                first=section.line,
                last=last,
                dating=own,
                scope=scoping.scope,
                project=scoping.project,
                marks=frozenset(marks),
                bare=not body,
                continues=section.continues,
                evidence=scoping.evidence,
                speaker=leader.speaker,
            )
        )
    zoned = zone if division.zoned else None
    identity = ascii((path, record.sha256, zoned, record.named_day, record.binding)).encode()
    record = evolve(record, fingerprint=int.from_bytes(blake2s(identity, digest_size=8).digest()) >> 4)
    return evolve(record, dating=UNDATED if len(days) > 1 else dating, entries=tuple(entries), zone=zoned)


def _with_page(section: Section, outline: Outline) -> str:
    page = bisect_right(outline.page_starts, section.line)
    return f"{section.heading} (p. {page})".lstrip() if page else section.heading


def _extents(sections: list[Section], lines: list[str], outline: Outline) -> Iterator[tuple[Section, Section, int]]:
    """For each entry: the section that it was cut from, its own, and its last line."""
    leaders: list[Section] = []
    for section in sections:
        if not (leaders and _takes_in(leaders[-1], section)):
            leaders.append(section)
    for leader, leaders_end in _with_ends(leaders, len(lines)):
        for piece, end in _with_ends(list(pieces_of(leader, leaders_end, lines, outline)), leaders_end):
            if last := next((n for n in range(end, piece.line - 1, -1) if lines[n - 1].strip()), None):
                yield leader, piece, last


def _takes_in(leader: Section, section: Section) -> bool:
    """A checkpoint heading and its subsections are one entry."""
    alike = (section.scoping, section.speaker) == (leader.scoping, leader.speaker)
    return bool(leader.mark) and section.level > leader.level and not section.starts_a_day and alike


def _with_ends(sections: list[Section], last: int) -> Iterator[tuple[Section, int]]:
    return zip(sections, [*(section.line - 1 for section in sections[1:]), last], strict=False)
