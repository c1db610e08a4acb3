"""Versioned parsers: each turns one file into sections that know their scope. These two serve every host."""

from collections.abc import Callable, Iterator

from attrs import evolve, frozen

from qingtian_core.days import Conventions
from qingtian_core.patterns import regex
from qingtian_core.records.clues import depends_on_zone
from qingtian_core.records.dating import UNDATED, DateBasis, dating_at, moment_in
from qingtian_core.records.logs import divide
from qingtian_core.records.outline import Outline
from qingtian_core.records.sections import LABEL_LEVEL, MARKER_LEVEL, Division, Section, find_sections
from qingtian_core.scopes import Basis, Scope, Scoping, Speaker, declared_scoping

UNKNOWN_FORMAT = "unknown"
_MODIFIED = regex(r"""\s+modified: *["']?([-0-9]{10}T[^"'\s]+)""")
"""The host stamps it, under `metadata`, when it writes a note."""
_SAID = regex(r"(user|assistant): ")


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
    stamps = map(_MODIFIED.match, document.lines[: document.outline.front_matter_lines])
    moment = next((moment_in(stamp[1]) for stamp in stamps if stamp), None)
    if moment and all(section.dating == UNDATED for section in sections):
        dating = dating_at(moment, document.conventions.zone, DateBasis.FRONT_MATTER)
        return Division(dating, [evolve(section, dating=dating) for section in sections], scoping, zoned=True)
    return Division(dating, sections, scoping, depends_on_zone(fields))


def _notes_with_talk(document: Document) -> Division:
    """A day's notes, into which a host may copy a chat as `user:` and `assistant:` lines. A turn runs to the next."""
    division = _notes(document)
    prose = ((n, line) for n, line in enumerate(document.lines, start=1) if n not in document.outline.literal_lines)
    turns = {number: Speaker(said[1]) for number, line in prose if (said := _SAID.match(line))}
    if Speaker.ASSISTANT not in turns.values():  # A line such as "user: admin" makes no chat.
        return division
    sections = [section for section in division.sections if section.line < min(turns)]
    if Speaker.USER not in turns.values() and document.lines[0].startswith("# Session"):  # Its head is no record.
        sections = [evolve(section, speaker=Speaker.ASSISTANT) for section in sections]
    dating = sections[-1].dating if sections else division.dating
    sections += (Section(line, line, 1, who.label, dating=dating, speaker=who) for line, who in turns.items())
    return evolve(division, sections=sections)


NOTES = Format("notes", 1, _notes)
DAY_NOTES = Format("day-notes", 1, _notes_with_talk)
