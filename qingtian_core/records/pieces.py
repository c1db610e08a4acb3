"""Cuts a section further where it has no headings: at a page, at five in the morning, at a branch, or for length."""

from collections.abc import Iterator

from attrs import evolve

from qingtian_core.patterns import regex
from qingtian_core.records.dating import Dating
from qingtian_core.records.outline import Outline
from qingtian_core.records.sections import LABEL_LEVEL, Section, is_a_branch
from qingtian_core.written import CLOCK, clock_time, fold

_TIMED = regex(r"(?:[-+*] )?[*_\[(【（]{0,2}(?=[0-9０-９]{1,2}[:：]|[凌半深上下晚中傍])")
_LONG = 800
"""Characters after which the next paragraph starts a new entry. Past twice this, the next line does."""


def pieces_of(section: Section, last: int, lines: list[str], outline: Outline) -> Iterator[Section]:
    """The section, then whatever is cut from it. A part of the checkpoint stays whole."""
    yield section
    if section.level == LABEL_LEVEL and section.heading and is_a_branch(lines, section.line):
        # An outliner's label heads only its own branch.
        end = next((n for n in range(section.line + 1, last + 1) if is_a_branch(lines, n)), None)
        if end:
            yield from _from_branch(Section(end, end, LABEL_LEVEL, "", dating=section.dating), last, lines, outline)
    elif section.mark is None:
        yield from _cuts(section, last, lines, outline)


def _from_branch(section: Section, last: int, lines: list[str], outline: Outline) -> Iterator[Section]:
    yield section
    yield from _cuts(section, last, lines, outline)


def _cuts(section: Section, last: int, lines: list[str], outline: Outline) -> Iterator[Section]:
    dating, size, had_children = section.dating, 0, False
    for number in range(section.body_line, last + 1):
        line = lines[number - 1]
        if not line.strip():
            continue
        inside_a_block = number in outline.literal_lines and number - 1 in outline.literal_lines
        later = dating if number in outline.literal_lines else _timed(line, dating)
        starts = not lines[number - 2].strip() or is_a_branch(lines, number)
        branches = not section.heading and is_a_branch(lines, number) and (had_children or _has_children(lines, number))
        too_long = not inside_a_block and size > (_LONG if starts else 2 * _LONG)
        if later.small_hours != dating.small_hours and not size:
            section.dating = later
        elif size and (later.small_hours != dating.small_hours or number in outline.pages or branches or too_long):
            yield Section(number, number, LABEL_LEVEL, section.heading, dating=later, continues=True)
            size, had_children = 0, False
        dating, size = later, size + len(line)
        had_children = had_children or line.startswith(("\t", "  "))


def _has_children(lines: list[str], number: int) -> bool:
    return number < len(lines) and lines[number].lstrip().startswith(("- ", "* ", "+ ")) and lines[number][0] in " \t"


def _timed(line: str, dating: Dating) -> Dating:
    start = None if dating.exact else _TIMED.match(line)
    clock = CLOCK.match(fold(line[start.end() : start.end() + 20])) if start and dating.day else None
    return evolve(dating, clock=clock_time(clock)) if clock else dating
