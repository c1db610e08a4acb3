"""A project is a whole path, so two with one base name stay two. Models write these paths, and not always alone."""

import re

from qingtian_core.patterns import regex
from qingtian_core.scopes import Basis, Evidence, Scope, Scoping

_HOME = r"(?:~|\$HOME|\$\{HOME\}|%USERPROFILE%)(?![\w-])"
_ROOT = rf"(?:{_HOME}|\\\\(?=[\w?])|/(?=[^\s/])|[A-Za-z]:[\\/])"
_STARTS = regex(rf"(?:^|(?<=[\s,;|+&`\"'(（，、；])|(?<=[A-Za-z0-9][和与與及或])){_ROOT}")
_QUOTED = regex(r"([`\"'])(?P<path>[^`\"]+)\1")
_JOINING_WORD = regex(
    r"\s(?:and|or|plus|with|in|on|at|for|only|when|if|etc|related|similar|other|any|all|under|checkouts?|repos?"
    r"|repositor\w+|worktrees?|family|[-&+|—–]|[和与與及或等]\w*|以及\w*)(?:\W|\Z)|[`\"，、；。<>…]|[,;] |\.\.\."
    r"|[a-z0-9](?:以?及|等| 本地| 下)|\s(?:workspaces?|setup|folders?|director\w+|workflows?|工作区|目录|仓库)\Z",
    re.IGNORECASE,
)
_LONGEST_PATH, _MOST_SPACES_IN_A_NAME = 1024, 2


def project_at(path: str, home: str | None) -> str:
    """One spelling for each folder. What is no path is left as it is."""
    path = re.sub(r"^\\\\\?\\(UNC\\)?", lambda prefix: "\\\\" if prefix[1] else "", path)
    path = re.sub(f"^{_HOME}", lambda _: (home or "~").rstrip("/"), path) or "/"
    if re.match(r"[A-Za-z]:[\\/]", path):
        path = path[0].upper() + path[1:].replace("/", "\\")
    return (path.rstrip("/\\") or path) if _STARTS.match(path) else path


def scoping_written(text: str, home: str | None) -> Scoping:
    """One clean path is a project, several are mixed, and anything with prose in it is unknown."""
    evidence, text = Evidence.of(Basis.SOURCE_DECLARED, text), text.strip()
    quoted = _QUOTED.fullmatch(text)
    path = quoted["path"] if quoted else text
    starts = [start.start() for start in _STARTS.finditer(path[:_LONGEST_PATH])]
    if len(starts) > 1 or (starts == [0] and re.search(r"\*|\{.*,", path[:_LONGEST_PATH])):
        return Scoping(Scope.MIXED, None, evidence)
    if starts == [0] and len(path) <= _LONGEST_PATH and not _holds_prose(path):
        return Scoping(Scope.PROJECT, project_at(path, home), evidence)
    return Scoping(Scope.UNKNOWN, None, evidence)


def _holds_prose(path: str) -> bool:
    name = re.split(r"[/\\]", path.rstrip("/\\"))[-1]
    return (
        bool(_JOINING_WORD.search(path) or re.search(r" \(|（|^ |:", name)) or name.count(" ") > _MOST_SPACES_IN_A_NAME
    )
