"""The parts of speech that the language tables use."""

from collections.abc import Mapping
from enum import Enum, StrEnum, auto

from attrs import frozen


class Kind(Enum):
    # Words. The comment gives what a word's value means.
    NIGHT = auto()
    DAY = auto()  # days from today
    AHEAD = auto()  # tomorrow and later, which ask for the plan
    LATEST = auto()
    RESUME = auto()  # asks for the latest record, unless a date is given
    SHIFT = auto()  # calendar weeks, months or years from this one
    LAST = auto()  # the one before today, or the last N
    PAST = auto()  # the last N
    UNIT = auto()  # a Unit
    WEEKDAY = auto()  # 0 is Monday
    MONTH_NAME = auto()  # 1 is January
    YEAR_NAME = auto()  # years from this one
    NUMBER = auto()
    DAY_MARK = auto()  # the 号 of 14号
    MONTH_MARK = auto()  # the 月 of 9月
    AGO = auto()
    AND = auto()
    TO = auto()
    BETWEEN = auto()
    SINCE = auto()
    FROM = auto()  # means since only together with BEGINNING: 从周一开始
    BEGINNING = auto()
    ONWARDS = auto()
    OF = auto()
    TIME_OF_DAY = auto()
    LEADS = auto()  # changes the time after it in a way that no rule reads
    TRAILS = auto()  # the same, for the time before it
    UNREAD = auto()  # names a time that no rule reads
    FILLER = auto()  # neither a time nor a topic

    # Made by the scanner and the rules.
    OTHER = auto()
    WRITTEN = auto()
    DATE = auto()
    WEEK = auto()
    MONTH = auto()
    YEAR = auto()
    SPAN = auto()


class Unit:
    DAY, WEEK, MONTH, YEAR = range(4)


class Mark(StrEnum):
    """A part of the checkpoint. The order is the order of turns when the budget is short."""

    NEXT = "next"
    OPEN = "open"
    DONE = "done"
    DECIDED = "decisions"


@frozen
class Words:
    """One row of a table: spellings, separated by `|`, that mean the same."""

    kind: Kind
    spellings: str
    value: int = 0
    unless_before: str = ""
    """Characters that would make a spelling's end the start of another word: 周日 in 上周日志."""


@frozen
class Language:
    words: tuple[Words, ...]
    headings: Mapping[Mark, str]
    """For each part of the checkpoint, a pattern for the phrases that head it."""
    afternoon: str
    """A pattern for words that put a 12-hour clock time after noon."""
    morning: str
