"""What content applies to, and what kind of material holds it."""

from enum import StrEnum


class Scope(StrEnum):
    """Declared by a source or by its store's configuration, and never guessed."""

    PERSONAL = "personal"
    CROSS_PROJECT = "cross-project"
    PROJECT = "project"
    TASK = "task"
    MIXED = "mixed"
    UNKNOWN = "unknown"


class Role(StrEnum):
    SUMMARY = "summary"
    REGISTRY = "registry"
    KNOWLEDGE = "knowledge"
    EPISODE = "episode"
    SKILL = "skill"
    EXTENSION = "extension"
    WORKING = "working"
    UNKNOWN = "unknown"


UNDECIDED = frozenset({Scope.MIXED, Scope.UNKNOWN})
"""Content in these scopes may belong to any other, so a scope filter cannot rule it out."""


def declared_scope(named: str | None, project: str | None) -> Scope:
    if named is not None and named.lower() in tuple(Scope):
        return Scope(named.lower())
    return Scope.PROJECT if project else Scope.UNKNOWN
