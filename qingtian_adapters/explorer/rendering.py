"""Markdown as HTML in which every piece of text knows its line. HTML in a record is shown as the text that it is."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from html import escape
from itertools import accumulate, groupby
from typing import Any

import nh3
import pyromark

from qingtian_core.patterns import regex

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS | pyromark.Options.ENABLE_STRIKETHROUGH
_BLOCKS = {"Paragraph": "p", "BlockQuote": "blockquote", "Item": "li", "Table": "table"}
_BLOCKS |= dict.fromkeys(("TableHead", "TableRow"), "tr") | dict.fromkeys(
    ("CodeBlock", "HtmlBlock", "MetadataBlock"), "pre"
)
_INLINE = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "del"}
_EMPTY = {"SoftBreak": "<br>", "HardBreak": "<br>", "Rule": "<hr>"}
_TEXTS = ("Text", "Html", "InlineHtml")
_WEB = regex(r"https?://|mailto:", re.IGNORECASE)
_WHOLLY_SHOWN = ("Link", "Image", "CodeBlock")
_WORDS = re.compile(rb"(?:\[(?=.)|[A-Za-z\x80-\xff]|[0-9](?![0-9]*[.)])).*")
_DEEPEST = 40
_CLEANER = nh3.Cleaner(
    tags={*_BLOCKS.values(), *_INLINE.values(), *"h2 h3 h4 h5 h6 ul ol th td a code span br hr".split()},  # noqa: SIM905
    attributes={"*": {"data-line", "data-last", "class"}, "a": {"href", "title", "target"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto"},
)


def _nowhere(target: str) -> str | None:
    return None


def render(
    text: str,
    first_line: int = 1,
    link_to: Callable[[str], str | None] = _nowhere,
    marked_up: Callable[[str], str] = escape,
) -> str | None:
    """None if Markdown would hide some of its words, so that it must be shown as it is.

    `link_to` gives the address for a link to another file. `marked_up` turns a run of plain text into HTML.
    """
    has_front_matter = first_line == 1 and text.startswith("---")
    options = _OPTIONS | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS if has_front_matter else _OPTIONS
    data = text.encode()  # The parser's offsets are bytes.
    events = list(_events(text, options))
    if hidden := _hidden(data, events):  # "[待办]: 换探头" defines a link, unless its bracket is escaped.
        for start in reversed(hidden):
            data = data[:start] + data[start:].replace(b"[", b"\\[", 1)
        events = list(_events(data.decode(), options))
        if _hidden(data, events):
            return None
    starts = list(accumulate((len(line) + 1 for line in data.split(b"\n")), initial=0))
    html, opened = list[str](), list[tuple[str, str]]()
    for name, value, start, end in events:
        first, last = (first_line - 1 + bisect_right(starts, at) for at in (start, max(start, end - 1)))
        within = opened[-1][1] if opened else ""
        if name == "Start":
            kind, details = _named(value)
            tag, attributes = _element(kind, details, opened[-1][0] if opened else "", link_to)
            if tag in _BLOCKS.values() or kind == "Heading":
                last = first + data[start:end].rstrip().count(b"\n") if last > first else last
                attributes += f' data-line="{first}" data-last="{last}"'
            opened.append((kind, tag if len(opened) < _DEEPEST else ""))
            html.append(f"<{tag}{attributes}>" if opened[-1][1] else "")
        elif name == "End":
            html.append(f"</{within}>" if opened.pop()[1] else "")
        elif name == "Text" and within == "pre":
            lines = enumerate(value.removesuffix("\n").split("\n"), first)
            html += (f'<span class="line" data-line="{number}">{escape(line)}\n</span>' for number, line in lines)
        elif name == "Text":
            html.append(f'<span data-line="{first}">{marked_up(value)}</span>')
        elif name == "Code":
            html.append(f'<code data-line="{first}">{escape(value)}</code>')
        elif name == "TaskListMarker":
            html.append(f'<span class="task">{"☑" if value else "☐"} </span>')
        else:
            html.append(_EMPTY.get(name, ""))
    return _CLEANER.clean("".join(html))


def _hidden(data: bytes, events: list[tuple[str, Any, int, int]]) -> list[int]:
    """Where there are words outside all that is shown, once for each line."""
    shown = sorted(
        (start, end)
        for name, value, start, end in events
        if name in ("Text", "Code", "TaskListMarker") or (name == "Start" and _named(value)[0] in _WHOLLY_SHOWN)
    )
    hidden, done = list[int](), 0
    for start, end in (*shown, (len(data), len(data))):
        if start > done:
            hidden += (line.start() for line in _WORDS.finditer(data, done, start))
        done = max(done, end)
    return hidden


def _events(text: str, options: pyromark.Options) -> Iterator[tuple[str, Any, int, int]]:
    """The parser cuts text at every bracket, and those pieces are joined again."""
    events = (
        (*_named(event), span["start"], span["end"])
        for event, span in pyromark.events_with_range(text, options=options)
    )
    for is_text, run in groupby(events, lambda event: event[0] in _TEXTS):
        if is_text:
            pieces = list(run)
            yield "Text", "".join(piece[1] for piece in pieces), pieces[0][2], pieces[-1][3]
        else:
            yield from run


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _element(kind: str, details: Any, parent: str, link_to: Callable[[str], str | None]) -> tuple[str, str]:
    if kind == "Heading":  # The page's own heading is the first level.
        return f"h{min(int(details['level'][1]) + 1, 6)}", ""
    if kind == "List":
        return ("ul", "") if details is None else ("ol", f' start="{details}"')
    if kind == "TableCell":
        return "th" if parent == "TableHead" else "td", ""
    if kind in ("Link", "Image"):  # A picture is a link to itself, and loads only if it is followed.
        target, picture = details["dest_url"], ' class="picture"' * (kind == "Image")
        if _WEB.match(target) and parent != "Link":
            return "a", f' href="{escape(target)}" title="{escape(target)}" target="_blank"{picture}'
        own = link_to(target) if kind == "Link" else None
        return ("a", f' href="{escape(own)}"') if own else ("span", picture)
    return _BLOCKS.get(kind) or _INLINE.get(kind, "span"), ""
