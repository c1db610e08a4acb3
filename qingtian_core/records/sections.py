"""Finds where a text's sections start: at headings, at labels such as 下一步：, and at what may be a day's marker."""

import re

from attrs import define, frozen

from qingtian_core import limits
from qingtian_core.days import DateOrder, DateRange
from qingtian_core.language.words import Mark
from qingtian_core.patterns import regex
from qingtian_core.records.checkpoint import is_label, mark_of_heading
from qingtian_core.records.dating import UNDATED, Dating
from qingtian_core.records.markers import Form, Marker, marker_in
from qingtian_core.records.outline import Outline
from qingtian_core.scopes import Scoping, Speaker

# Lines of their own act as headings too, below every real one.
MARKER_LEVEL, LABEL_LEVEL = 7, 8
_LONGEST_TITLE_LINE = 60
_HEADING_START = regex(r"[\s>]*+(?:(?:[-+*]|[0-9]{1,3}[.)])\s++)*+#{1,6}+\s*+|[-+*] ")
_INLINE_MARKUP = regex(r"\*\*|__|`|\[\[|\]\]|\s#++\s*+\Z")
_LABEL_SHAPE = regex(r"(?![-+*>] |\s)(?:.{1,39}[:：】]|\*\*.{1,36}\*\*|[一二三四五六七八九十]、.{1,20}|\w{2,8})")
_COULD_BE_A_MARKER = regex(
    r"(?![>|] |[-+*] (?![*_\[<]{0,2}[0-9])).{0,24}?(?:[0-9０-９][-/._－／．年 0-9０-９a-zA-Z]|月| [0-9])"
)
_LONGEST_DAY_ALONE = 24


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
    continues: bool = False
    scoping: Scoping | None = None
    """If it differs from the file's."""
    speaker: Speaker | None = None


@frozen
class Division:
    dating: Dating
    sections: list[Section]
    scoping: Scoping
    zoned: bool = False
    """Whether another zone could give another day."""


def find_sections(
    lines: list[str], outline: Outline, order: DateOrder | None, period: DateRange | None
) -> list[Section]:
    headings = {heading.line: heading for heading in outline.headings}
    sections = []
    for number, line in enumerate(lines, start=1):
        if heading := headings.get(number):
            text = _heading_text(line)
            mark, marker = mark_of_heading(text), marker_in(text, order, period, heading=True)
            sections.append(Section(number, heading.last_line + 1, heading.level, text, mark, marker))
        elif not line or number <= outline.front_matter_lines or number in outline.literal_lines:
            continue
        elif (_LABEL_SHAPE.fullmatch(line.rstrip()) or _heads_a_branch(lines, number)) and is_label(line):
            text = _heading_text(line).rstrip(":：")
            sections.append(Section(number, number + 1, LABEL_LEVEL, text, mark_of_heading(text)))
        elif _may_mark_a_day(line, period) and (marker := marker_in(line[:200], order, period, heading=False)):
            text, has_notes = _heading_text(line), marker.form in (Form.TIMED, Form.TITLED, Form.OPENING, Form.LISTED)
            sections.append(
                Section(number, number + (not has_notes), MARKER_LEVEL, text, mark_of_heading(text), marker)
            )
    _unmark_title(sections)
    return sections


def title_of(lines: list[str], first_line: int, outline: Outline) -> str:
    """The front matter's title and the text's own, either of which may hold the date."""
    heading = next(iter(outline.headings), None)
    opening = lines[first_line - 1].strip()
    if heading and (heading.line == first_line or heading.level == 1):
        own = _heading_text(lines[heading.line - 1])
    else:
        sentence = len(opening) > _LONGEST_TITLE_LINE or re.search(r"[。，！？.!?]\Z|^[-+*>|] |，", opening)
        own = "" if sentence or first_line in outline.literal_lines else opening
    return f"{outline.fields.get('title', '')[: 4 * limits.HEADING_CHARACTERS]} | {own}"


def is_a_branch(lines: list[str], number: int) -> bool:
    return lines[number - 1].startswith(("- ", "* ", "+ "))


def _may_mark_a_day(line: str, period: DateRange | None) -> bool:
    return _COULD_BE_A_MARKER.match(line) is not None or (period is not None and len(line) <= _LONGEST_DAY_ALONE)


def _heads_a_branch(lines: list[str], number: int) -> bool:
    """A bullet at the margin with others under it, which is how an outliner writes a heading."""
    return is_a_branch(lines, number) and number < len(lines) and lines[number].startswith(("\t", "  "))


def _heading_text(line: str) -> str:
    line = line[: 4 * limits.HEADING_CHARACTERS]
    start = _HEADING_START.match(line)
    return _INLINE_MARKUP.sub("", line[start.end() if start else 0 :]).strip()[: limits.HEADING_CHARACTERS]


def _unmark_title(sections: list[Section]) -> None:
    """A title that mentions a plan or a result must not turn the whole record into one item."""
    if not sections or sections[0].level >= MARKER_LEVEL:
        return
    first, rest = sections[0], sections[1:]
    encloses = all(section.level > first.level for section in rest)
    if encloses and (first.level == 1 or rest):
        other_parts = any(s.mark not in (None, first.mark) and is_label(s.heading) for s in rest)
        if other_parts or (first.level == 1 and not is_label(first.heading)):
            first.mark = None
