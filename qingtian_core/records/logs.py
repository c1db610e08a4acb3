"""Decides whether a file is a log of many days, and gives each of its sections a day."""

from datetime import date

from attrs import evolve

from qingtian_core.days import Conventions
from qingtian_core.records.clues import date_file
from qingtian_core.records.dating import RECORD_WORD, UNDATED, DateBasis, Dating
from qingtian_core.records.evidence import can_stand_alone, day_markers
from qingtian_core.records.markers import Form
from qingtian_core.records.outline import Outline
from qingtian_core.records.paths import month_of_folder, stem_of, year_hint
from qingtian_core.records.sections import LABEL_LEVEL, MARKER_LEVEL, Section, find_sections, title_of
from qingtian_core.written import CLOCK, clock_time, fold


def divide(
    path: str, lines: list[str], outline: Outline, named_day: date | None, conventions: Conventions
) -> tuple[Dating, list[Section]]:
    """The file's own dating, and its sections. In a log, some of them start a day."""
    first_line = next((n for n in range(outline.front_matter_lines, len(lines)) if lines[n].strip()), 0) + 1
    title = title_of(lines, first_line, outline)
    own = date_file(path, outline.fields, title, named_day, conventions)
    period = own.period or (None if own.day else month_of_folder(path))
    sections = find_sections(lines, outline, conventions.date_order, period)

    year = own.period.start.year if own.period else year_hint(path, title) or (own.day.year if own.day else None)
    markers = day_markers(
        sections, _forms(own, bool(period or RECORD_WORD.search(f"{stem_of(path)} {fold(title)}"))), lines, year
    )
    if own.day and own.basis is not DateBasis.TITLE:
        markers = _without_lists_of_dates(markers)

    days = {evolve(dating, clock=None) for _, dating in markers}
    if len(days) == 1 and not _is_a_log_of_one_day(own, markers):
        markers = []
    for section, dating in markers:
        section.dating, section.starts_a_day, section.mark = dating, True, None
    sections = [section for section in sections if section.level != MARKER_LEVEL or section.starts_a_day]

    if not sections or sections[0].line > first_line:
        sections.insert(0, Section(first_line, first_line, LABEL_LEVEL, ""))
    if outline.front_matter_lines:
        sections.insert(0, Section(1, outline.front_matter_lines + 1, LABEL_LEVEL, ""))
    title_is_a_marker = len(days) > 1 and own.basis is DateBasis.TITLE and markers[0][0].line == first_line
    _inherit(sections, UNDATED if title_is_a_marker else own, lines)
    return (days.pop() if len(days) == 1 and markers and not own.day else own), sections


def _forms(own: Dating, called_a_log: bool) -> set[Form]:
    """The more surely a file is of one day, the clearer a marker must be. A title may be just the first marker."""
    if own.day is None or own.basis is DateBasis.TITLE:
        return (
            set(Form)
            - (set() if called_a_log else {Form.NUMBERED, Form.LISTED})
            - ({Form.LISTED} if own.day else set())
        )
    return {Form.PLAIN, Form.SHORT} if called_a_log and own.basis is DateBasis.FRONT_MATTER else {Form.PLAIN}


def _without_lists_of_dates(markers: list[tuple[Section, Dating]]) -> list[tuple[Section, Dating]]:
    lines = {section.line for section, _ in markers if section.level == MARKER_LEVEL}
    return [
        (each, dating)
        for each, dating in markers
        if each.line not in lines or lines.isdisjoint((each.line - 1, each.line + 1))
    ]


def _is_a_log_of_one_day(own: Dating, markers: list[tuple[Section, Dating]]) -> bool:
    """One day's markers date a file that nothing else dates. In a dated file they can only tell its hours apart."""
    dating = markers[0][1]
    if own.day:
        return dating.day == own.day and len({each.clock for _, each in markers}) > 1
    only_the_title = own.period is not None and own.period == dating.period
    within_its_period = own.period is not None and dating.day is not None and dating.day in own.period
    return not only_the_title and (within_its_period or any(can_stand_alone(section) for section, _ in markers))


def _inherit(sections: list[Section], own: Dating, lines: list[str]) -> None:
    """A day runs until the next marker or a higher heading. A clock time runs through its subsections."""
    days: list[Section] = []
    timed: Section | None = None
    for section in sections:
        if section.starts_a_day:
            days = [day for day in days if 0 < day.level < section.level] + [section]
            timed = None
            continue
        if days and section.level < days[-1].level:
            # A higher heading straight after the marker, or for a part of the checkpoint, is the day's own.
            first = not any(lines[at].strip() for at in range(days[-1].body_line - 1, section.line - 1))
            if section.mark or first or days[-1].level == MARKER_LEVEL:
                days = [evolve(days[-1], level=0 if days[-1].level == MARKER_LEVEL else section.level)]
        days = [day for day in days if day.level <= section.level]
        section.dating = days[-1].dating if days else own
        if timed and section.level <= timed.level:
            timed = None
        if clock := CLOCK.search(fold(section.heading)):
            section.dating, timed = evolve(section.dating, clock=clock_time(clock)), section
        elif timed:
            section.dating = timed.dating
