"""What a parser reports about a text. Lines are counted from 1, and both ends are included."""

from collections.abc import Mapping
from functools import cached_property

from attrs import field, frozen


@frozen
class Decoded:
    text: str
    """With every line end as a line feed, and no byte-order mark."""
    encoding: str
    page_starts: tuple[int, ...] = ()


@frozen
class Heading:
    line: int
    last_line: int
    level: int


@frozen
class Outline:
    headings: tuple[Heading, ...] = ()
    literal_lines: frozenset[int] = frozenset()
    """Code and tables, in which nothing marks a day or a task."""
    front_matter_lines: int = 0
    fields: Mapping[str, str] = field(factory=dict)
    """The front matter's top-level values, as written, by lower-case name."""
    page_starts: tuple[int, ...] = ()
    """For a document, the line on which each page starts."""

    @cached_property
    def pages(self) -> frozenset[int]:
        return frozenset(self.page_starts)
