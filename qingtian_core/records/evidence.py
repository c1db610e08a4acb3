"""Weighs a file's possible day markers against each other, and keeps those that open a day."""

from qingtian_core.language.words import Mark
from qingtian_core.records.checkpoint import is_label
from qingtian_core.records.dating import Dating
from qingtian_core.records.markers import Form, date_markers
from qingtian_core.records.sections import LABEL_LEVEL, MARKER_LEVEL, Section

_LINES_WITH_WORDS = (Form.TITLED, Form.OPENING)
_FARTHEST_DAYS = 62


def day_markers(
    sections: list[Section], forms: set[Form], lines: list[str], year: int | None
) -> list[tuple[Section, Dating]]:
    def dated(markers: list[Section]) -> list[tuple[Section, Dating]]:
        return list(zip(markers, date_markers([each.marker for each in markers if each.marker], year), strict=True))

    markers = dated(_believable(_outside_plans(sections, forms, lines), lines))
    in_sequence = _in_sequence(markers)
    return markers if len(in_sequence) == len(markers) else dated(in_sequence)


def can_stand_alone(section: Section) -> bool:
    marker = section.marker
    return marker is not None and marker.written.firm and marker.form not in (*_LINES_WITH_WORDS, Form.MENTION)


def _outside_plans(sections: list[Section], forms: set[Form], lines: list[str]) -> list[Section]:
    """A plan names days to come, so neither its heading nor the dates inside it mark anything."""
    markers: list[Section] = []
    plan: Section | None = None
    for section in sections:
        marker = section.marker if section.marker and section.marker.form in forms else None
        if plan and (section.level <= plan.level or (marker and markers and _ends(plan, section, markers[-1], lines))):
            plan = None
        # "## 9月14日 计划与进展" opens a day. "## 9月15日 计划" and "## 明日计划 9月15日" do not.
        opens_a_day = marker and marker.form is not Form.MENTION and not is_label(marker.topic)
        if plan is None and section.mark is Mark.NEXT and not opens_a_day:
            plan = section
        elif plan is None and marker:
            markers.append(section)
    return markers


def _ends(plan: Section, section: Section, last_day: Section, lines: list[str]) -> bool:
    """The next day's marker, in the style of the last one, or set apart after the plan has had its say."""
    assert section.marker is not None
    if section.marker.form in _LINES_WITH_WORDS:
        return (
            last_day.marker is not None and last_day.marker.form in _LINES_WITH_WORDS and _is_set_apart(section, lines)
        )
    opening = next(number for number in range(plan.line + 1, section.line + 1) if lines[number - 1].strip())
    lists_dates = opening == section.line or lines[opening - 1].lstrip("#* ")[:4].isdigit()
    return section.level <= last_day.level or (
        section.level == MARKER_LEVEL and _is_set_apart(section, lines) and not lists_dates
    )


def _is_set_apart(section: Section, lines: list[str]) -> bool:
    return section.line == 1 or not lines[section.line - 2].strip()


def _believable(markers: list[Section], lines: list[str]) -> list[Section]:
    """Where a log marks its days clearly, a vaguer form must look like one of its days, and not like a part of one."""
    has_clear = any(s.marker and s.marker.form in (Form.PLAIN, Form.SHORT, Form.TIMED) for s in markers)
    believed, day_level = [], LABEL_LEVEL
    for section in markers:
        assert section.marker is not None
        form = section.marker.form
        if form in (Form.MENTION, Form.NUMBERED) and section.level > day_level:
            continue
        if has_clear and (form is Form.OPENING or (form is Form.TITLED and not _is_set_apart(section, lines))):
            continue
        believed.append(section)
        day_level = section.level if form is not Form.MENTION or section.level > 1 else day_level
    return believed


def _in_sequence(markers: list[tuple[Section, Dating]]) -> list[Section]:
    """Among clear markers, a vague one such as 3.11 counts only between its neighbours, or near the last."""
    clear = [dating.day if can_stand_alone(section) else None for section, dating in markers]
    if not any(clear):
        return [section for section, _ in markers]
    following = list(clear)
    for at in reversed(range(len(clear) - 1)):
        following[at] = clear[at] or following[at + 1]
    kept, previous = [], None
    for (section, dating), later in zip(markers, following, strict=True):
        day = dating.day
        if day and not can_stand_alone(section):
            if previous and later:
                fits = min(previous, later) <= day <= max(previous, later)
            else:  # A whole run of vague markers may lead up to the first clear one.
                fits = previous is None or abs(day - previous).days <= _FARTHEST_DAYS
            if not fits:
                continue
        kept.append(section)
        previous = (day or previous) if previous or can_stand_alone(section) else None
    return kept
