"""Finds a text's headings, and the lines in which nothing is a heading, a date or a task."""

import re
from bisect import bisect_right
from itertools import accumulate

import pyromark

from qingtian_adapters.parsers.front_matter import front_matter
from qingtian_core.patterns import regex
from qingtian_core.records.outline import Heading, Outline

# People type ##下一步, or a wide or non-breaking space, and mean a heading. One # alone makes a tag.
_TYPED_HEADING = regex(r"#(?<![^\n]#)(?:#{0,5}(?=[\xa0\u3000])|#{1,5}(?=\w))")
_WAVY_RULE = regex(r"~(?<![^\n]~)~{4,}[ \t]*$", re.MULTILINE)  # Between days, and no code fence.


def outline_of(text: str) -> Outline:
    skipped, fields = front_matter(text)
    lines = [""] * skipped + _WAVY_RULE.sub("", _TYPED_HEADING.sub(r"\g<0> ", text)).split("\n")[skipped:]
    fences = [at for at, line in enumerate(lines) if line.lstrip().startswith("```") and line.count("```") == 1]
    if len(fences) % 2:  # A fence that was never closed must not swallow every later day.
        lines[fences[-1]] = ""
    starts = list(accumulate((len(line.encode()) + 1 for line in lines), initial=0))  # Its offsets are bytes.
    headings, literal, quoted_until = [], set[int](), 0
    for event, span in pyromark.events_with_range("\n".join(lines), options=pyromark.Options.ENABLE_TABLES):
        tag = event.get("Start") if isinstance(event, dict) else None
        if not isinstance(tag, dict):
            continue
        first, last = bisect_right(starts, span["start"]), bisect_right(starts, span["end"] - 1)
        if "BlockQuote" in tag:
            quoted_until = max(quoted_until, last)
        elif "Table" in tag or tag.get("CodeBlock", "Indented") != "Indented":
            literal.update(range(first, last + 1))
        elif "Heading" in tag and first > quoted_until and _is_meant(lines[first - 1 : last]):
            headings.append(Heading(first, last, int(dict(tag)["Heading"]["level"][1])))
    return Outline(tuple(headings), frozenset(literal), skipped, fields)


def _is_meant(heading: list[str]) -> bool:
    """People rule a line under a paragraph to end it. Only a single short line above a rule is a heading."""
    return len(heading) == 1 or (len(heading) == 2 and len(heading[0]) <= 80)
