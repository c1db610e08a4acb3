"""Which names are records, which are documents that we do not read, and which are litter."""

import re
from enum import Enum, auto
from fnmatch import translate
from functools import cache

from qingtian_core.language import any_language
from qingtian_core.patterns import regex
from qingtian_core.records.notebooks import is_settings


class Filing(Enum):
    MARKDOWN = auto()
    TEXT = auto()
    WORD = auto()
    PDF = auto()
    CHAT = auto()
    UNKNOWN = auto()
    """Its name was mangled and lost its extension, so only its bytes can tell."""
    OFFICE = auto()
    """Might be a record, and is not read: a gap only if it is named for a day that matters."""
    OTHER = auto()


_EXTENSIONS = {
    Filing.MARKDOWN: "md markdown mdown mkd mdx qmd rmd",
    Filing.TEXT: "txt text rst org adoc",
    Filing.WORD: "docx",
    Filing.PDF: "pdf",
    Filing.OFFICE: "doc docm rtf odt pages wps xls xlsx xlsm ods numbers et csv ppt pptx odp one enex html htm mht "
    "eml tex log xmind gpg age icloud",
}
_FILINGS = {extension: filing for filing, listed in _EXTENSIONS.items() for extension in listed.split()}
_EXTENSION = regex(r"(?=[0-9]*[A-Za-z])[A-Za-z0-9]{1,12}")

CONFLICT_SUFFIX = regex(
    r"\.sync-conflict-[0-9]{8}-[0-9]{6}.*|[(（][^()]{0,80}(?:conflict|冲突|衝突)[^()]{0,80}[)）]"
    r"|_[^_]{1,60}_[a-z]{3}-[0-9]{1,2}-[0-9]{6}-[0-9]{4}_(?:case)?conflict|_conflict-[0-9]{8}-[0-9]{6}",
    re.IGNORECASE,
)
_TEMPLATE_WORD = any_language(lambda language: language.templates)
_BESIDE_IT = rf"(?:[^\w/]|[_0-9]|{any_language(lambda language: language.records)}|day|meeting|会议|會議|每日)*+"
_MAY_BE_A_TEMPLATE = regex(f"{_TEMPLATE_WORD}|yyyy")
"""Most paths fail this, which is much cheaper than the whole pattern."""
_TEMPLATE = regex(
    rf"(?:^|/)(?:[\W_0-9]*{_TEMPLATE_WORD}/|{_BESIDE_IT}{_TEMPLATE_WORD}{_BESIDE_IT}(?<=\.)[a-z]+\Z)"
    r"|yyyy[-_]?mm[-_]?dd[^/]*\Z"
)

_IGNORED_FOLDERS = frozenset(
    """
    @recycle @recently-snapshot .@__thumb .@__qini .streams @eadir #recycle #snapshot @tmp .recycle .zfs
    .snapshot .snapshots ~snapshot $recycle.bin recycler lost+found .appledouble .trashes .temporaryitems
    .fseventsd .spotlight-v100 __macosx .stfolder .stversions .dropbox.cache .trash .history
    .git .hg .svn node_modules .venv __pycache__
    """.split()  # noqa: SIM905
) | {"system volume information"}
_IGNORED_PATHS = regex(r"(?:^|/)(?:logseq/(?:bak|version-files)|\.trash-[0-9]+)\Z")
_LITTER_STARTS = ("._", "~$", ".~lock.", ".#", ".smbdelete", ".syncthing.", "~syncthing~", ".ds_store")
_LITTER_ENDS = ("~", "#", ".bak", ".backup", ".orig", ".old", ".swp", ".swo", ".tmp", ".bak.md", ".bak.txt")


_MANGLED = regex(r"(?:^|/)[A-Z0-9_-][A-Z0-9]{5}~[A-Z0-9](?:\.[A-Z0-9]{1,3})?(?:/|\Z)")


def is_mangled(path: str) -> bool:
    """Samba shows a name that Windows forbids, such as `2026-09-15 22:46.md`, as `2TLL0T~8.MD`."""
    return "~" in path and _MANGLED.search(path) is not None


def is_conflict_copy(path: str) -> bool:
    return CONFLICT_SUFFIX.search(path.rpartition("/")[2]) is not None


def is_called_a_template(path: str) -> bool:
    lowered = path.lower()
    return bool(_MAY_BE_A_TEMPLATE.search(lowered) and _TEMPLATE.search(lowered))


def filing_of(path: str) -> Filing:
    stem, dot, extension = path.rpartition("/")[2].rpartition(".")
    if stem and (known := _FILINGS.get(extension.lower())):
        return known
    if not dot and is_mangled(extension):  # Mangling drops an extension of more than three letters.
        return Filing.UNKNOWN
    return Filing.OTHER if dot and _EXTENSION.fullmatch(extension) else Filing.OFFICE  # As in "2026.09.14 日报".


def is_ignored(path: str, *, folder: bool, excludes: tuple[str, ...] = ()) -> bool:
    """Readers ask before they open anything, so that a locked recycle bin is no gap."""
    lowered = path.lower()
    name = lowered.rpartition("/")[2]
    if ".obsidian/" in lowered:
        litter = folder or not is_settings(path)
    elif folder:
        litter = name in _IGNORED_FOLDERS or _IGNORED_PATHS.search(lowered) is not None
    else:
        litter = name.startswith(_LITTER_STARTS) or name.endswith(_LITTER_ENDS) or name in _IGNORED_FOLDERS
    return litter or (bool(excludes) and _excluded(excludes).match(path + "/" * folder) is not None)


@cache
def _excluded(globs: tuple[str, ...]) -> re.Pattern[str]:
    """A glob matches at any depth, unless it starts with `./`. A folder's path ends with a slash."""
    patterns = []
    for glob in globs:
        glob = glob.removeprefix("**/")
        bodies = [glob.partition("/")[2]] if glob.startswith(("/", "./")) else [glob, f"*/{glob}"]
        patterns += [translate(body + end) for body in bodies for end in ("", "/")]
    return re.compile("|".join(patterns))
