"""Obsidian's and Logseq's own settings: how their daily notes are named, and which files are templates."""

import json
import re
from collections.abc import Mapping
from datetime import date
from functools import cache

from attrs import frozen

from qingtian_core.days import PartialDate
from qingtian_core.patterns import regex
from qingtian_core.written import MONTH_NAMES, number

_OBSIDIAN_DAILY, _OBSIDIAN_TEMPLATES = ".obsidian/daily-notes.json", ".obsidian/templates.json"
_LOGSEQ = "logseq/config.edn"
SETTINGS_FILES = (_OBSIDIAN_DAILY, _OBSIDIAN_TEMPLATES, _LOGSEQ)

# Obsidian's patterns are Moment's and Logseq's are date-fns's, which differ in what `d` means.
_SHARED = {
    "MMMM": ("month", "[a-z]+|[0-9一二三四五六七八九十]+月"),
    "MM": ("month", "[0-9]{2}"),
    "M": ("month", "[0-9]{1,2}"),
}
_SHARED["MMM"] = _SHARED["MMMM"]
_YEAR, _SHORT_YEAR = ("year", "[0-9]{4}"), ("year", "[0-9]{2}")
_DAYS = ("day", "[0-9]{2}"), ("day", "[0-9]{1,2}"), ("day", "[0-9]{1,2}(?:st|nd|rd|th|日)")
_MOMENT = {**_SHARED, "YYYY": _YEAR, "YY": _SHORT_YEAR, **dict(zip(("DD", "D", "Do"), _DAYS, strict=True))}
_DATE_FNS = {**_SHARED, "yyyy": _YEAR, "yy": _SHORT_YEAR, **dict(zip(("dd", "d", "do"), _DAYS, strict=True))}
_TOKEN = regex(r"\[(?P<bracketed>[^]]*)\]|'(?P<quoted>[^']*)'|[Dd]o|(?P<letter>[A-Za-z])(?P=letter)*|.")
_LONGEST_PATTERN, _MOST_OTHER_FIELDS = 80, 4


@frozen
class Notebooks:
    dailies: tuple[tuple[str, re.Pattern[str]], ...] = ()
    """Each folder of daily notes, and the pattern of the paths in it."""
    templates: tuple[str, ...] = ()

    def day_named(self, path: str) -> date | None:
        for folder, pattern in self.dailies:
            if path.startswith(folder) and (match := pattern.search(path[len(folder) :].rpartition(".")[0])):
                year, month, day = (int(re.sub("[^0-9]", "", match[name]) or 0) for name in ("year", "month", "day"))
                month = month or _month_named(match["month"])
                return PartialDate(year + 2000 * (year < 100), month, day).in_year(0)
        return None

    def is_template(self, path: str) -> bool:
        return any(path.startswith(each + "/") or path in (each, each + ".md") for each in self.templates)


def is_settings(path: str) -> bool:
    return path.endswith(SETTINGS_FILES)


def notebooks_from(files: Mapping[str, bytes]) -> Notebooks:
    """Settings that cannot be understood leave the names to be read as any others are."""
    dailies, templates = [], []
    for path, data in sorted(files.items(), reverse=True):
        name = next(name for name in SETTINGS_FILES if path.endswith(name))
        root, text = path.removesuffix(name), data.decode("utf-8-sig", errors="replace")
        settings = _edn_texts(text) if name == _LOGSEQ else _json_texts(text)
        if name == _LOGSEQ:
            folder, pattern = settings.get("journals-directory", "journals"), settings.get("journal/file-name-format")
        else:
            folder, pattern = settings.get("folder", ""), settings.get("format")
        if template := (folder if name == _OBSIDIAN_TEMPLATES else settings.get("template", "")).strip("/"):
            templates.append(root + template)
        if pattern and (compiled := _pattern(pattern, name == _LOGSEQ)):
            dailies.append((root + (folder.strip("/") + "/").lstrip("/"), compiled))
    return Notebooks(tuple(dailies), tuple(templates))


def _json_texts(text: str) -> dict[str, str]:
    try:
        settings = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return (
        {key: value for key, value in settings.items() if isinstance(value, str)} if isinstance(settings, dict) else {}
    )


def _edn_texts(text: str) -> dict[str, str]:
    uncommented = "\n".join(line.partition(";")[0] for line in text.splitlines())
    return dict(re.findall(r':([a-z/-]{1,40})\s{1,40}"([^"\n]{0,200})"', uncommented))


@cache
def _pattern(written: str, date_fns: bool) -> re.Pattern[str] | None:
    fields, parts, named, others = _DATE_FNS if date_fns else _MOMENT, [], set(), 0
    for token in _TOKEN.finditer(written[:_LONGEST_PATTERN]):
        if token[0] in fields:
            name, shape = fields[token[0]]
            parts.append(f"(?:{shape})" if name in named else f"(?P<{name}>{shape})")
            named.add(name)
        elif token["letter"]:  # A weekday, a week's number or the like.
            parts.append(r"\w{1,12}?")
            others += 1
        else:
            parts.append(re.escape(token["bracketed"] or token["quoted"] or token[0]))
    usable = len(named) == 3 and others <= _MOST_OTHER_FIELDS
    return re.compile("(?:^|/)" + "".join(parts) + r"(?![0-9])[^/]*\Z", re.IGNORECASE) if usable else None


def _month_named(name: str) -> int:
    return MONTH_NAMES.get(name.lower()) or (number(name[:-1]) if name.endswith("月") else 0)
