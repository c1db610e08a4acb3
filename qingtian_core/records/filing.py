"""Which names are records, which are documents that we do not read, and which are litter."""

import re
from enum import Enum, auto
from fnmatch import translate
from functools import cache


class Filing(Enum):
    MARKDOWN = auto()
    TEXT = auto()
    DOCUMENT = auto()
    """Word or PDF: taken for a record, so it is a gap while it cannot be read."""
    OFFICE = auto()
    """Might be a record: a gap only if it is named for a day that matters."""
    OTHER = auto()


_EXTENSIONS = {
    Filing.MARKDOWN: "md markdown mdown mkd mdx",
    Filing.TEXT: "txt text rst org adoc",
    Filing.DOCUMENT: "docx pdf",
    Filing.OFFICE: "doc docm rtf odt pages wps xls xlsx xlsm ods numbers et csv ppt pptx odp one enex html htm mht "
    "eml tex log xmind",
}
_FILINGS = {extension: filing for filing, listed in _EXTENSIONS.items() for extension in listed.split()}

_IGNORED_FOLDERS = frozenset(
    """
    @recycle @recently-snapshot .@__thumb .@__qini .streams @eadir #recycle #snapshot @tmp .recycle .zfs
    .snapshot .snapshots ~snapshot $recycle.bin recycler lost+found .appledouble .trashes .temporaryitems
    .fseventsd .spotlight-v100 __macosx .stfolder .stversions .dropbox.cache .trash .history .obsidian
    .git .hg .svn node_modules .venv __pycache__
    """.split()  # noqa: SIM905
) | {"system volume information"}
_IGNORED_PATHS = re.compile(r"(?:^|/)(?:logseq/(?:bak|version-files)|\.trash-[0-9]+)\Z")
_LITTER_STARTS = ("._", "~$", ".~lock.", ".#", ".smbdelete", ".syncthing.", "~syncthing~", ".ds_store")
_LITTER_ENDS = ("~", "#", ".bak", ".backup", ".orig", ".old", ".swp", ".swo", ".tmp", ".bak.md", ".bak.txt")


_MANGLED = re.compile(r"(?:^|/)[A-Z0-9_-][A-Z0-9]{5}~[A-Z0-9](?:\.[A-Z0-9]{1,3})?(?:/|\Z)")


def is_mangled(path: str) -> bool:
    """Samba shows a name that Windows forbids, such as `2026-09-15 22:46.md`, as `2TLL0T~8.MD`."""
    return "~" in path and _MANGLED.search(path) is not None


def filing_of(path: str) -> Filing:
    stem, dot, extension = path.rpartition("/")[2].rpartition(".")
    if not dot and is_mangled(extension):  # Mangling drops an extension of more than three letters.
        return Filing.TEXT
    if not dot or extension.isdigit():  # No extension, as in "2026.09.14".
        return Filing.OFFICE
    return _FILINGS.get(extension.lower(), Filing.OTHER) if stem else Filing.OTHER


def is_ignored(path: str, *, folder: bool, excludes: tuple[str, ...] = ()) -> bool:
    """Readers ask before they open anything, so that a locked recycle bin is no gap."""
    lowered = path.lower()
    name = lowered.rpartition("/")[2]
    if folder:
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
