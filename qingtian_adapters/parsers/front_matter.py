"""Reads front matter line by line, so that one invalid line of YAML costs neither the date nor the body."""

import re

from qingtian_core.patterns import regex

_FENCED = regex(r"\n*+(?P<fence>---|\+\+\+)[ \t]*+\n(?P<body>(?:.*\n){0,200}?)(?:(?P=fence)|\.\.\.)[ \t]*+(?:\n|\Z)")
_PROPERTIES = regex(r"(?:[\w-]{1,40}:: .*+\n){1,200}")  # As Logseq writes it.
_FIELD = regex(r"^[\"']?(?P<name>\w[\w -]{0,40}?)[\"']? ?[:：=](?P<value>.*)", re.MULTILINE)
_VALUE = regex(r"\"(?P<double>[^\"]*)\"|'(?P<single>[^']*)'|(?P<plain>(?:[^ #]|(?<! )#| (?!#))*+)")
_FIRST_LINE = regex(r"^[^#\n].*", re.MULTILINE)


def front_matter(text: str) -> tuple[int, dict[str, str]]:
    """How many lines it takes, and its top-level values as written."""
    if properties := _PROPERTIES.match(text):
        pairs = (line.partition("::") for line in properties[0].splitlines())
        return len(properties[0].splitlines()), {name.lower(): value.strip() for name, _, value in pairs}
    fenced = _FENCED.match(text)
    first = _FIRST_LINE.search(fenced["body"]) if fenced else None
    # Notes between two rules are no front matter.
    if not (fenced and first and _FIELD.match(first[0])) or "\n#" in fenced["body"].replace("\n# ", ""):
        return 0, {}
    fields = {field["name"].lower(): _value(field["value"]) for field in _FIELD.finditer(fenced["body"])}
    return fenced[0].removesuffix("\n").count("\n") + 1, fields


def _value(written: str) -> str:
    value = _VALUE.match(written.strip())
    assert value is not None
    return value[value.lastgroup or 0].strip()
