"""Codex's summary, registry and recaps. One global store holds them all, so only their text can tell their scope."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import takewhile, zip_longest

from attrs import evolve

from qingtian_core.agents.formats import Document, Format
from qingtian_core.agents.projects import project_at, scoping_written
from qingtian_core.patterns import regex
from qingtian_core.records.dating import UNDATED, DateBasis, Dating, dating_at, moment_in
from qingtian_core.records.sections import LABEL_LEVEL, Division, Section
from qingtian_core.scopes import Basis, Evidence, Scope, Scoping

_GROUP = regex(r"task\sgroup\b|任[务務][组組]", re.IGNORECASE)
_TASK = regex(r"(?:task|任[务務])\s?[0-9]+\b", re.IGNORECASE)
_APPLIES_TO = regex(r"(?:[-*] )?\W{0,2}applies_to\W{0,2}?[:：]\**(?P<value>.*)")
_OTHER_SETTINGS = regex(r"[;,；]\s*(?!cwd=)\w+=.*?(?=[;；]\s*cwd=|\Z)")
_PERSON_WIDE = {
    **dict.fromkeys(("user profile", "user preferences", "用户画像", "个人偏好"), Scope.PERSONAL),
    **dict.fromkeys(("general tips", "general preferences", "通用经验", "通用技巧"), Scope.CROSS_PROJECT),
}
_OF_THE_WHOLE_FILE = regex(r"(?:codex )?(?:memory|memories|[记記][忆憶])(?:[ _]summary|\.md|摘要)?", re.IGNORECASE)
_HEAD_LINE = regex(r"(?P<name>[a-z_]+):(?P<value>.*)")
_STARTED = regex(r"([0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2})-([0-9]{2})-([0-9]{2})")


def _handbook(document: Document) -> Division | None:
    """The summary and the registry. A section has its parent's scope unless it declares one."""
    sections = document.headed_sections()
    in_a_group: set[int] = set()
    for (section, parents), following in zip_longest(_nested(sections), sections[1:]):
        parent = parents[-1] if parents else None
        section.mark, section.scoping = None, parent.scoping if parent else None
        section.dating = _day_in(section.heading) or (parent.dating if parent else UNDATED)
        applies = [m["value"] for line in document.own_lines(section, following) if (m := _APPLIES_TO.match(line))]
        if section.heading and (applies or _GROUP.match(section.heading)):
            section.scoping = _group(applies, section, document)
            in_a_group.add(section.line)
        elif parent and parent.line in in_a_group:
            section.scoping = _as_a_task(section, section.scoping or document.scoping)
            in_a_group.add(section.line)
        elif section.heading:
            section.scoping = _by_heading(section, parents, document) or section.scoping
    known = any(section.scoping for section in sections) or document.lines[0].strip() == "v1"
    return Division(UNDATED, sections, document.scoping) if known else None


def _group(applies: list[str], section: Section, document: Document) -> Scoping:
    """`scope:` is prose. Only `applies_to` names a folder."""
    if not applies:
        return Scoping(Scope.UNKNOWN, None, Evidence.of(Basis.SOURCE_DECLARED, section.heading))
    folders = "; ".join(_OTHER_SETTINGS.sub("", value).replace("cwd=", "").strip().rstrip(";；") for value in applies)
    written = Evidence.of(Basis.SOURCE_DECLARED, f"applies_to:{applies[0]}")
    return evolve(scoping_written(folders, document.home), evidence=written)


def _by_heading(section: Section, parents: list[Section], document: Document) -> Scoping | None:
    scope = _PERSON_WIDE.get(section.heading.lower().rstrip(":："))
    if scope and all(_OF_THE_WHOLE_FILE.fullmatch(parent.heading) for parent in parents):
        return Scoping(scope, None, Evidence.of(Basis.SOURCE_DECLARED, section.heading))
    written = scoping_written(document.lines[section.line - 1].lstrip("# "), document.home)
    names_a_folder = written.scope is not Scope.UNKNOWN or re.search(r"(?:^|\s)`?[/~$\\]", section.heading)
    return written if names_a_folder else None


def _as_a_task(section: Section, scoping: Scoping) -> Scoping:
    if not _TASK.match(section.heading):
        return scoping
    declared = f"{section.heading}; {scoping.evidence.declared}".rstrip("; ")
    return Scoping(Scope.TASK, scoping.project, Evidence.of(Basis.SOURCE_DECLARED, declared))


def _recap(document: Document) -> Division | None:
    blank = sum(1 for _ in takewhile(lambda line: not line.strip(), document.lines))
    lines = list(takewhile(bool, map(_HEAD_LINE.fullmatch, document.lines[blank:])))
    head = {line["name"]: line["value"].strip() for line in lines if line} or document.outline.fields
    if not head.keys() & {"thread_id", "updated_at", "cwd"} and not _STARTED.match(document.name):
        return None
    scoping, dating = document.scoping, _last_activity(head.get("updated_at", ""), document)
    if folder := head.get("cwd"):  # The host writes this one, so spaces and words in it are part of a name.
        written = scoping_written(folder, document.home)
        whole = re.match(r"[/~$\\]|[A-Za-z]:[\\/]", folder) and written.scope is not Scope.MIXED
        scoping = Scoping(Scope.PROJECT, project_at(folder, document.home), written.evidence) if whole else written
    sections = document.headed_sections()
    if lines:
        sections[0].body_line = blank + len(lines) + 1
    for section, parents in _nested(sections):
        section.dating = dating
        section.scoping = _as_a_task(section, (parents and parents[-1].scoping) or scoping)
        section.mark = None if _TASK.match(section.heading) else section.mark
    return Division(dating, sections, scoping, zoned=True)


def _last_activity(updated_at: str, document: Document) -> Dating:
    """Failing that, the name gives the thread's start, in UTC."""
    zone = document.conventions.zone
    if moment := moment_in(updated_at.strip("\"'")):
        return dating_at(moment, zone, DateBasis.FRONT_MATTER)
    started = _STARTED.match(document.name)
    moment = moment_in(":".join(started.groups())) if started else None
    return dating_at(moment, zone, DateBasis.FILE_NAME) if moment else UNDATED


def _day_in(heading: str) -> Dating | None:
    try:
        return Dating(date.fromisoformat(heading), DateBasis.DAY_MARKER) if heading[4:5] == "-" else None
    except ValueError:
        return None


def _nested(sections: list[Section]) -> Iterator[tuple[Section, list[Section]]]:
    parents: list[Section] = []
    for section in sections:
        parents = [parent for parent in parents if parent.level < section.level]
        yield section, parents
        parents = [*parents, section] if section.level != LABEL_LEVEL else parents


SUMMARY = Format("codex-summary", 1, _handbook)
REGISTRY = Format("codex-registry", 1, _handbook)
RECAP = Format("codex-recap", 1, _recap)
