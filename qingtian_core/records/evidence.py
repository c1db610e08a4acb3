"""Weighs a file's possible day markers against each other, and keeps those that open a day."""

from datetime import date

from qingtian_core.language.words import Mark
from qingtian_core.records.checkpoint import is_label
from qingtian_core.records.dating import Dating
from qingtian_core.records.markers import Form, date_markers
from qingtian_core.records.sections import LABEL_LEVEL, MARKER_LEVEL, Section

Dated = list[tuple[Section, Dating]]
_LINES_WITH_WORDS = (Form.TITLED, Form.OPENING, Form.TIMED, Form.LISTED)
_FARTHEST_DAYS = 62


def day_markers(sections: list[Section], forms: set[Form], lines: list[str], year: int | None) -> Dated:
    markers = _at_the_days_level(_outside_plans(sections, forms, lines))
    if any(_form(each) is not Form.LISTED for each in markers):
        markers = [each for each in markers if _form(each) is not Form.LISTED]
    clear = _dated([each for each in markers if _is_clear(each)], year)
    if clear and len(clear) < len(markers):
        markers = _in_sequence(markers, {section.line: dating.day for section, dating in clear}, lines)
    return clear if len(clear) == len(markers) else _dated(markers, year)


def can_stand_alone(section: Section) -> bool:
    return _is_clear(section) or _form(section) is Form.TIMED


def _form(section: Section) -> Form | None:
    return section.marker.form if section.marker else None


def _is_clear(section: Section) -> bool:
    return section.marker is not None and section.marker.written.firm and _form(section) in (Form.PLAIN, Form.SHORT)


def _dated(markers: list[Section], year: int | None) -> Dated:
    return list(zip(markers, date_markers([each.marker for each in markers if each.marker], year), strict=True))


def _outside_plans(sections: list[Section], forms: set[Form], lines: list[str]) -> list[Section]:
    """A plan names days to come, so neither its heading nor the dates inside it mark anything."""
    markers: list[Section] = []
    plan: Section | None = None
    lists_dates = False
    for section in sections:
        marker = section.marker if _form(section) in forms else None
        if plan and (
            section.level <= plan.level or (marker and markers and _ends(section, markers[-1], lists_dates, lines))
        ):
            plan = None
        # "## 9月14日 计划与进展" opens a day. "## 9月15日 计划" and "## 明日计划 9月15日" do not.
        opens_a_day = marker and marker.form is not Form.MENTION and not is_label(marker.topic)
        if plan is None and section.mark is Mark.NEXT and not opens_a_day:
            plan = section
            opening = next((lines[at] for at in range(plan.line, len(lines)) if lines[at].strip()), "")
            lists_dates = opening.lstrip("#* ")[:1].isdigit() and not opening.lstrip()[1:3].startswith(
                (". ", "、", ") ")
            )
        elif plan is None and marker:
            markers.append(section)
    return markers


def _ends(section: Section, last_day: Section, lists_dates: bool, lines: list[str]) -> bool:
    """A plan ends at a marker in the style of the last day's, or at one set apart after the plan has had its say."""
    if _form(section) in _LINES_WITH_WORDS:
        return _form(last_day) in _LINES_WITH_WORDS and _is_set_apart(section, lines)
    return section.level <= last_day.level or (
        section.level == MARKER_LEVEL and _is_set_apart(section, lines) and not lists_dates
    )


def _is_set_apart(section: Section, lines: list[str]) -> bool:
    return section.line == 1 or not lines[section.line - 2].strip()


def _at_the_days_level(markers: list[Section]) -> list[Section]:
    """A heading inside a day that mentions a date is a part of that day."""
    kept, day_level = [], LABEL_LEVEL
    for section in markers:
        if _form(section) not in (Form.MENTION, Form.NUMBERED) or section.level <= day_level:
            kept.append(section)
            day_level = section.level if _form(section) is not Form.MENTION or section.level > 1 else day_level
    return kept


def _in_sequence(markers: list[Section], clear: dict[int, date | None], lines: list[str]) -> list[Section]:
    """Among clear markers, a vague one such as 3.11 or a pasted line of a log counts only where it continues them."""
    days = [day for day in clear.values() if day]
    if not days:
        return markers
    direction, passed = -1 if days[-1] < days[0] else 1, 0
    kept: list[Section] = []
    previous: date | None = None
    for section in markers:
        assert section.marker is not None
        if section.line in clear:
            previous, passed = clear[section.line] or previous, passed + bool(clear[section.line])
        elif previous:  # Before the first clear marker, the log may simply have had another style.
            day = section.marker.written.readings[0].nearest_to(previous)
            if day is None or not _continues(section, previous, day, days[passed : passed + 1], direction, lines):
                continue
            previous = day
        kept.append(section)
    return kept


def _continues(
    section: Section, previous: date, day: date, later: list[date], direction: int, lines: list[str]
) -> bool:
    if day == previous:
        return _form(section) is Form.TIMED
    stands_out = _is_set_apart(section, lines) or _form(section) not in _LINES_WITH_WORDS
    if later:
        between = min(previous, later[0]) < day < max(previous, later[0])
        return between and (stands_out or _form(section) is Form.TITLED)
    return stands_out and 0 < (day - previous).days * direction <= _FARTHEST_DAYS
