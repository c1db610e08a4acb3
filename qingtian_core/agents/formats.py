"""Versioned parsers: each turns one file into sections that know their scope. These two serve every host."""

import re
from collections.abc import Callable, Iterator

from attrs import evolve, frozen

from qingtian_core.days import Conventions
from qingtian_core.records.clues import depends_on_zone
from qingtian_core.records.dating import UNDATED
from qingtian_core.records.logs import divide
from qingtian_core.records.outline import Outline
from qingtian_core.records.sections import LABEL_LEVEL, MARKER_LEVEL, Division, Section, find_sections
from qingtian_core.scopes import Basis, Scope, Scoping, Speaker, declared_scoping

UNKNOWN_FORMAT = "unknown"
_SAID = re.compile(r"(user|assistant): ")


@frozen
class Document:
    name: str
    """Without its folders: a date in a project's key dates nothing."""
    lines: list[str]
    outline: Outline
    conventions: Conventions
    scoping: Scoping
    """What its place, or else its store, says."""
    home: str | None

    def headed_sections(self) -> list[Section]:
        """One for each heading, and one for whatever comes before the first."""
        sections = [each for each in find_sections(self.lines, self.outline, None, None) if each.level < MARKER_LEVEL]
        return sections if sections and sections[0].line == 1 else [Section(1, 1, LABEL_LEVEL, ""), *sections]

    def own_lines(self, section: Section, following: Section | None) -> Iterator[str]:
        """Those under a heading that are no code."""
        numbers = range(section.body_line, following.line if following else len(self.lines) + 1)
        return (self.lines[number - 1] for number in numbers if number not in self.outline.literal_lines)


@frozen
class Format:
    name: str
    version: int
    """Raise it when a file would be read differently: it retires the indexes of the stores that use it."""
    divide: Callable[[Document], Division | None]
    """None if the file is not in this format."""

    def __str__(self) -> str:
        return f"{self.name}/{self.version}"


def undivided(document: Document) -> Division:
    """A file in no known format is still quoted. Nothing in it is taken for a date or a scope."""
    return Division(UNDATED, document.headed_sections(), document.scoping)


def _notes(document: Document) -> Division:
    fields, placed = document.outline.fields, document.scoping
    scoping = declared_scoping(fields, placed)
    if placed.evidence.basis is Basis.NATIVE_BINDING and scoping != placed:  # A name does not replace the host's path.
        within = scoping.scope in (Scope.PROJECT, Scope.TASK)
        scoping = evolve(scoping, project=placed.project if within else None) if "scope" in fields else placed
    dating, sections = divide(document.name, document.lines, document.outline, None, document.conventions)
    return Division(dating, sections, scoping, depends_on_zone(fields))


def _notes_with_talk(document: Document) -> Division:
    """A day's notes, into which a host may copy a chat as `user:` and `assistant:` lines. A turn runs to the next."""
    division = _notes(document)
    starts = {section.line: section for section in division.sections}
    sections: list[Section] = []
    for number, line in enumerate(document.lines, start=1):
        speaker = sections[-1].speaker if sections else None
        if (said := _SAID.match(line)) and sections:
            dating, speaker = sections[-1].dating, Speaker(said[1])
            sections.append(Section(number, number, 1, speaker.label, dating=dating, speaker=speaker))
        elif number in starts and speaker is None:
            sections.append(starts[number])
    return evolve(division, sections=sections)


NOTES = Format("notes", 1, _notes)
DAY_NOTES = Format("day-notes", 1, _notes_with_talk)
