"""Decides whether a file is a log of many days, and gives each of its sections a day."""

from datetime import date

from attrs import evolve

from qingtian_core.days import Conventions
from qingtian_core.records.clues import date_file
from qingtian_core.records.dating import RECORD_WORD, DateBasis, Dating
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

    forms = {Form.PLAIN}
    if own.day is None or own.basis is DateBasis.TITLE:  # Its title may be only its first day's marker.
        called_a_log = period or RECORD_WORD.search(f"{stem_of(path)} {fold(title)}")
        forms = set(Form) - (set() if called_a_log else {Form.NUMBERED})
    year = own.period.start.year if own.period else year_hint(path, title)
    markers = day_markers(sections, forms, lines, year)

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
    _inherit(sections, own)
    return (days.pop() if len(days) == 1 and markers and not own.day else own), sections


def _is_a_log_of_one_day(own: Dating, markers: list[tuple[Section, Dating]]) -> bool:
    """One day's markers date a file that nothing else dates. In a dated file they can only tell its hours apart."""
    dating = markers[0][1]
    if own.day:
        return dating.day == own.day and len({each.clock for _, each in markers}) > 1
    only_the_title = own.period is not None and own.period == dating.period
    within_its_period = own.period is not None and dating.day is not None and dating.day in own.period
    return not only_the_title and (within_its_period or any(can_stand_alone(section) for section, _ in markers))


def _inherit(sections: list[Section], own: Dating) -> None:
    """A day runs until the next marker or a higher heading. A clock time runs through its subsections."""
    days: list[Section] = []
    timed: Section | None = None
    for section in sections:
        if section.starts_a_day:
            days = [day for day in days if day.level < section.level] + [section]
            timed = None
            continue
        days = [day for day in days if day.level <= section.level or day.level == MARKER_LEVEL]
        section.dating = days[-1].dating if days else own
        if timed and section.level <= timed.level:
            timed = None
        if clock := CLOCK.search(fold(section.heading)):
            section.dating, timed = evolve(section.dating, clock=clock_time(clock)), section
        elif timed:
            section.dating = timed.dating
