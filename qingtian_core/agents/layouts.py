"""Which files of a host's folder are memory, and what their place alone says about them."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cached_property

from attrs import field, frozen

from qingtian_core.agents.formats import NOTES, Format
from qingtian_core.agents.projects import project_at
from qingtian_core.masking import mask_name
from qingtian_core.scopes import GLOBAL, UNBOUND, Basis, Binding, BindingKind, Evidence, Role, Scope, Scoping

Anchors = Mapping[str, tuple[str, ...]]
"""For each of a host's project keys, the folders that the host's own files tie it to."""

_WILDCARDS = {"{key}": "(?P<key>[^/]+)", "**/": r"(?:[^./][^/]*/)*", "*": r"(?!(?<![^/])\.)[^/]*", "?": "[^/]"}


@frozen(slots=False)
class Pattern:
    """A glob from the store's root. `{key}` is a host's name for a project. No `*` matches a hidden name."""

    glob: str

    def match(self, path: str) -> re.Match[str] | None:
        return self._regex.fullmatch(path)

    def may_lie_in(self, folder: str) -> bool:
        wanted, names = self.glob.split("/")[:-1], folder.split("/")
        for depth, (glob, name) in enumerate(zip(wanted, names, strict=False)):
            if glob == "**":
                return not any(each.startswith(".") for each in names[depth:])
            if glob != "{key}" and not fnmatchcase(name, glob):
                return False
        return len(names) <= len(wanted)

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        pieces = re.split(r"(\{key\}|\*\*/|\*|\?)", self.glob)
        return re.compile("".join(_WILDCARDS.get(piece) or re.escape(piece) for piece in pieces))


@frozen
class Kind:
    pattern: Pattern = field(converter=Pattern)
    role: Role
    format: Format | None = NOTES
    """None for a file that the host is not known to write."""
    scope: Scope | None = None
    """If the host keeps only content of one scope here."""
    named_for_its_day: bool = False


@frozen(eq=False)
class Layout:
    name: str
    host: str
    kinds: tuple[Kind, ...]
    """The first that matches holds. A file that none matches is never listed or opened."""
    keys_name: BindingKind = BindingKind.PROJECT
    unkeyed: Binding = GLOBAL
    of_chats: bool = False

    def kind_of(self, path: str) -> Kind | None:
        return next((kind for kind in self.kinds if kind.pattern.match(path)), None)

    def key_of(self, path: str) -> str | None:
        kind = self.kind_of(path)
        match = kind.pattern.match(path) if kind else None
        return match.groupdict().get("key") if match else None


@frozen
class AgentStore:
    """Whose memory it is, and where it lies. None of this says what its content applies to."""

    layout: Layout
    root: str
    account: str | None = None
    machine: str | None = None
    home: str | None = None
    """What `~` means in its files, if it is this user's on this machine."""

    @property
    def rules(self) -> tuple[object, ...]:
        """All that could change how its files are read."""
        return self.layout.name, self.account, self.home, *(str(kind.format) for kind in self.layout.kinds)

    def role_of(self, path: str) -> Role:
        kind = self.layout.kind_of(path)
        return Role.EPISODE if self.layout.of_chats else kind.role if kind else Role.UNKNOWN

    def binding_of(self, path: str, anchors: Anchors) -> Binding:
        key = None if self.layout.of_chats else self.layout.key_of(path)
        if key is None:
            return self.layout.unkeyed
        paths = tuple(sorted({mask_name(project_at(each, self.home)) for each in anchors.get(key, ())}))
        evidence = (
            f"{UNBOUND}: nothing ties the host's key to a folder",
            "the host's own files tie its key to this folder",
            "the host gives these folders one key",
        )[min(len(paths), 2)]
        return Binding(self.layout.keys_name, mask_name(key), paths, evidence)

    def scoping_by_place(self, kind: Kind | None, binding: Binding) -> Scoping | None:
        if binding.key is None:
            declared = kind and kind.scope and Evidence.of(Basis.NATIVE_LAYOUT, kind.pattern.glob)
            return Scoping(kind.scope, None, declared) if kind and kind.scope and declared else None
        evidence = Evidence.of(Basis.NATIVE_BINDING, binding.key)
        if len(binding.paths) > 1:
            return Scoping(Scope.MIXED, None, evidence)
        return Scoping(Scope.PROJECT, next(iter(binding.paths), self.unbound(binding.key)), evidence)

    def unbound(self, key: str) -> str:
        """A key means one project only within its host and account."""
        return f"{UNBOUND}:{'/'.join(filter(None, (self.layout.host, self.account, key)))}"


def memory_folder(folder: str) -> tuple[Kind, ...]:
    """An index and a file for each topic, as several hosts keep them."""
    return (
        Kind(f"{folder}MEMORY.md", Role.REGISTRY),
        Kind(f"{folder}**/*.md", Role.KNOWLEDGE),
        Kind(f"{folder}**/*", Role.UNKNOWN, None),
    )
