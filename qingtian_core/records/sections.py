"""Finds where a text's sections start, and the day that each belongs to."""

import re

from attrs import define, evolve

from qingtian_core import limits
from qingtian_core.days import Conventions
from qingtian_core.language.words import Mark
from qingtian_core.records.checkpoint import is_label, mark_of_heading
from qingtian_core.records.dating import UNDATED, DateBasis, Dating, date_file, year_hint
from qingtian_core.records.markers import Marker, date_markers, marker_in
from qingtian_core.records.outline import Outline
from qingtian_core.written import CLOCK, clock_time, fold

# Lines of their own act as headings too, below every real one.
_MARKER_LEVEL, _LABEL_LEVEL = 7, 8
_LONGEST_TITLE_LINE = 60
_HEADING_START = re.compile(r"[\s>]*+(?:(?:[-+*]|[0-9]{1,3}[.)])\s++)*+#{1,6}(?:\s++|\Z)")
_INLINE_MARKUP = re.compile(r"\*\*|__|`|\[\[|\]\]|\s#++\s*+\Z")
_LABEL_SHAPE = re.compile(r"(?![-+*>] |\s)(?:.{1,39}[:：】]|\*\*.{1,36}\*\*|[一二三四五六七八九十]、.{1,20}|\w{2,8})")
_COULD_BE_A_MARKER = re.compile(r"(?![-+*>|] ).{0,24}?(?:[0-9０-９][-/._－／．年 0-9０-９a-zA-Z]|月| [0-9])")


@define
class Section:
    """A heading and the lines up to the next."""

    line: int
    body_line: int
    level: int
    heading: str
    mark: Mark | None = None
    marker: Marker | None = None
    dating: Dating = UNDATED
    starts_a_day: bool = False


def divide(path: str, lines: list[str], outline: Outline, conventions: Conventions) -> tuple[Dating, list[Section]]:
    """The file's own dating, which a log of many days lacks, and its sections."""
    sections = _find(lines, outline, conventions)
    first_line = next((n for n in range(outline.front_matter_lines, len(lines)) if lines[n].strip()), 0) + 1
    title = _title(lines, first_line, sections, outline)
    own = date_file(path, outline.fields, title, conventions)
    _unmark_title(sections)

    markers = _markers(sections, trust_all=own.basis in (None, DateBasis.TITLE) or own.period is not None)
    datings = date_markers([s.marker for s in markers if s.marker], year_hint(path, title))
    days = {evolve(dating, clock=None) for dating in datings}
    if len(days) < (2 if own.day else 1) or (len(days) == 1 and not any(map(_is_firm, markers))):
        markers, datings = [], []
    for section, dating in zip(markers, datings, strict=True):
        section.dating, section.starts_a_day, section.mark = dating, True, None
    sections = [s for s in sections if s.level != _MARKER_LEVEL or s.starts_a_day]

    if not sections or sections[0].line > first_line:
        sections.insert(0, Section(first_line, first_line, _LABEL_LEVEL, ""))
    if outline.front_matter_lines:
        sections.insert(0, Section(1, outline.front_matter_lines + 1, _LABEL_LEVEL, ""))
    _inherit(sections, own)
    if len(days) == 1 and markers:
        return evolve(datings[0], clock=None), sections
    return (UNDATED if markers else own), sections


def _is_firm(section: Section) -> bool:
    return section.marker is not None and section.marker.written.firm


def _find(lines: list[str], outline: Outline, conventions: Conventions) -> list[Section]:
    headings = {heading.line: heading for heading in outline.headings}
    order = conventions.date_order
    sections = []
    for number, line in enumerate(lines, start=1):
        if heading := headings.get(number):
            text = _heading_text(line)
            mark, marker = mark_of_heading(text), marker_in(text, order, heading=True)
            sections.append(Section(number, heading.last_line + 1, heading.level, text, mark, marker))
        elif not line or number <= outline.front_matter_lines or number in outline.literal_lines:
            continue
        elif _LABEL_SHAPE.fullmatch(line.rstrip()) and is_label(line):
            text = _heading_text(line).rstrip(":：")
            sections.append(Section(number, number + 1, _LABEL_LEVEL, text, mark_of_heading(text)))
        elif _COULD_BE_A_MARKER.match(line) and (marker := marker_in(line[:200], order, heading=False)):
            text = _heading_text(line)
            body = number if CLOCK.search(marker.text) else number + 1  # Notes may follow the time.
            sections.append(Section(number, body, _MARKER_LEVEL, text, mark_of_heading(text), marker))
    return sections


def _heading_text(line: str) -> str:
    line = line[: 4 * limits.HEADING_CHARACTERS]
    start = _HEADING_START.match(line)
    return _INLINE_MARKUP.sub("", line[start.end() if start else 0 :]).strip()[: limits.HEADING_CHARACTERS]


def _title(lines: list[str], first_line: int, sections: list[Section], outline: Outline) -> str:
    """The front matter's title and the text's own, either of which may hold the date."""
    heading = next((section for section in sections if section.level < _MARKER_LEVEL), None)
    opening = lines[first_line - 1].strip()
    if heading and (heading.line == first_line or heading.level == 1):
        own = heading.heading
    else:
        sentence = len(opening) > _LONGEST_TITLE_LINE or re.search(r"[。，！？.!?]\Z|^[-+*>|] |，", opening)
        own = "" if sentence or first_line in outline.literal_lines else opening
    return f"{outline.fields.get('title', '')[: 4 * limits.HEADING_CHARACTERS]} | {own}"


def _unmark_title(sections: list[Section]) -> None:
    """A title that mentions a plan or a result must not turn the whole record into one item."""
    if not sections or sections[0].level >= _MARKER_LEVEL:
        return
    first, rest = sections[0], sections[1:]
    encloses = all(section.level > first.level for section in rest)
    if encloses and (first.level == 1 or rest):
        other_parts = any(s.mark not in (None, first.mark) and is_label(s.heading) for s in rest)
        if other_parts or (first.level == 1 and not is_label(first.heading)):
            first.mark = None


def _markers(sections: list[Section], *, trust_all: bool) -> list[Section]:
    """A plan names days to come, so neither its heading nor the dates inside it mark anything."""
    markers: list[Section] = []
    plan: Section | None = None
    for section in sections:
        # In a log whose days are plain lines, the next such line also ends the last day's plan.
        same_style = bool(markers) and section.marker and section.level <= markers[-1].level
        if plan and (section.level <= plan.level or same_style):
            plan = None
        if plan is None and section.mark is Mark.NEXT:
            plan = section
        elif plan is None and section.marker and (trust_all or section.marker.certain):
            markers.append(section)
    return markers


def _inherit(sections: list[Section], own: Dating) -> None:
    """A day runs until the next marker or a higher heading. A clock time runs through its subsections."""
    days: list[Section] = []
    timed: Section | None = None
    for section in sections:
        if section.starts_a_day:
            days = [day for day in days if day.level < section.level] + [section]
            timed = None
            continue
        days = [day for day in days if day.level <= section.level or day.level == _MARKER_LEVEL]
        section.dating = days[-1].dating if days else own
        if timed and section.level <= timed.level:
            timed = None
        if ":" in (text := fold(section.heading)) and (clock := CLOCK.search(text)):
            section.dating, timed = evolve(section.dating, clock=clock_time(clock)), section
        elif timed:
            section.dating = timed.dating
