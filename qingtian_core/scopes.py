"""What content applies to, what shows that, and what kind of material holds it. None is inferred from another."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Self

from attrs import frozen

UNBOUND = "unbound"
HAS_HEARSAY = "(has an assistant's words, which are no evidence)"
_DECLARED_CHARACTERS = 240


class Scope(StrEnum):
    """Declared by a source or by its store's configuration, and never guessed."""

    PERSONAL = "personal"
    CROSS_PROJECT = "cross-project"
    PROJECT = "project"
    TASK = "task"
    MIXED = "mixed"
    UNKNOWN = "unknown"


class Role(StrEnum):
    """In the order in which an agent's files are listed."""

    SUMMARY = "summary"
    REGISTRY = "registry"
    KNOWLEDGE = "knowledge"
    EPISODE = "episode"
    SKILL = "skill"
    EXTENSION = "extension"
    WORKING = "working"
    UNKNOWN = "unknown"


class Speaker(StrEnum):
    USER = "user"
    ASSISTANT = "assistant"

    @property
    def label(self) -> str:
        return "assistant (no evidence)" if self is Speaker.ASSISTANT else "user"


class Basis(StrEnum):
    SOURCE_DECLARED = "source-declared"
    NATIVE_BINDING = "native-binding"
    NATIVE_LAYOUT = "native-layout"
    CONFIGURED = "configured"
    UNDECLARED = "undeclared"


@frozen
class Evidence:
    basis: Basis = Basis.UNDECLARED
    declared: str = ""
    """The words, the key or the place that the scope was taken from."""

    @classmethod
    def of(cls, basis: Basis, declared: str) -> Self:
        return cls(basis, declared.strip()[:_DECLARED_CHARACTERS])


@frozen
class Scoping:
    scope: Scope = Scope.UNKNOWN
    project: str | None = None
    evidence: Evidence = Evidence()


class BindingKind(StrEnum):
    GLOBAL = "global"
    PROJECT = "project"
    CHECKOUT = "checkout"
    UNKNOWN = "unknown"


@frozen
class Binding:
    """Where a host files a source. A global store is full of content that applies to one project."""

    kind: BindingKind
    key: str | None = None
    """The host's own name for the project."""
    paths: tuple[str, ...] = ()
    """None if the key is unbound, and several if the host gives several folders one key."""
    evidence: str = ""


GLOBAL = Binding(BindingKind.GLOBAL, evidence="the host files it under no project")
UNKNOWN_BINDING = Binding(BindingKind.UNKNOWN, evidence="its place does not say")
UNDECIDED = frozenset({Scope.MIXED, Scope.UNKNOWN})
"""Content in these scopes may belong to any other, so a scope filter cannot rule it out."""
ROLE_ORDER = {role: at for at, role in enumerate(Role)}
CURATED = frozenset({Role.SUMMARY, Role.REGISTRY})
"""What an agent has distilled from its episodes, and so what ranks before them."""


def configured_scoping(project: str | None) -> Scoping:
    return Scoping(Scope.PROJECT, project, Evidence.of(Basis.CONFIGURED, project)) if project else Scoping()


def declared_scoping(fields: Mapping[str, str], otherwise: Scoping) -> Scoping:
    """By front matter."""
    named, project = fields.get("scope", "").lower(), fields.get("project", "")[:120]
    if named in tuple(Scope):
        return Scoping(
            Scope(named), project or otherwise.project, Evidence.of(Basis.SOURCE_DECLARED, f"scope: {named}")
        )
    if project:
        return Scoping(Scope.PROJECT, project, Evidence.of(Basis.SOURCE_DECLARED, f"project: {project}"))
    return otherwise
