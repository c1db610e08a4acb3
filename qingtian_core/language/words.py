"""The parts of speech that the language tables use."""

from collections.abc import Mapping
from enum import IntEnum, StrEnum, auto

from attrs import frozen

from qingtian_core.days import Unit


class Kind(IntEnum):
    # Times. The comment gives what a word's value means.
    NIGHT = auto()
    DAY = auto()  # days from today
    NOW = auto()  # today at the end of a range, and by itself unless it is doubtful
    YEAR_NAME = auto()  # years from this one
    WEEKDAY = auto()  # 0 is Monday
    WEEKEND = auto()
    MONTH_NAME = auto()  # 1 is January
    SECTION = auto()  # the Nth `unit` of a year: Q3, 上半年
    TIME_OF_DAY = auto()
    AHEAD = auto()  # tomorrow and later, which ask for the plan
    LATEST = auto()
    RESUME = auto()  # asks for the latest record, unless a date is given
    UNREAD = auto()  # a time that no rule reads
    OCCASION = auto()  # a festival: an unread time, unless it is part of a topic

    # Counting.
    NUMBER = auto()
    ORDINAL = auto()
    ORDINAL_MARK = auto()  # 第 before a number, or "rd" after one
    MULTIPLIER = auto()  # of the number before it
    TEENS = auto()  # adds ten to it
    COUNTER = auto()  # makes the number before it a count: 2000 张
    LABEL = auto()  # makes the digits after it a name: 版本 2026.9.6
    UNIT = auto()
    LENGTH = auto()  # so many of `unit`
    NTH = auto()  # the Nth `unit` of another time; -1 is the last
    EDGE = auto()  # the first so many `unit` of another time
    DAY_MARK = auto()  # the 号 of 14号. With `unit`, it can also count days
    MONTH_MARK = auto()  # the 月 of 9月

    # Words that move or narrow a time.
    SHIFT = auto()  # calendar periods from this one, before the noun
    SHIFTED = auto()  # the same, after the noun
    LAST = auto()  # the one before today, or the last N
    PAST = auto()  # the last N
    NEXT = auto()
    AGO = auto()  # 1 if it can only be about time
    HENCE = auto()  # after a length it is the future, and after a time it is "after"
    WITHIN = auto()  # after a length, the last N
    PART = auto()  # 0, 1 and 2 are the start, middle and end, before the time
    PART_AFTER = auto()  # the same, after it
    AROUND = auto()  # the `unit` that holds the time before it
    OFFSET = auto()  # so many of `unit` from the time beside it

    # Words between and around times.
    AND = auto()
    COMMA = auto()
    TO = auto()  # 1 for a hyphen, which also joins the parts of one time: Q1-2026
    UNTIL = auto()  # TO between two times. Before one it leaves the start open
    BETWEEN = auto()
    SINCE = auto()
    FROM = auto()
    BEGINNING = auto()  # 从周一开始
    ONWARDS = auto()
    BEFORE = auto()
    AFTER = auto()
    EVERY = auto()  # makes the time after it a habit, and no date
    LEADS = auto()  # changes the time after it in a way that no rule reads
    TRAILS = auto()  # the same, for the time before it
    IN = auto()
    OF = auto()
    RECORD_WORD = auto()  # about records as such: no topic beside a date, and a faint one without
    FILLER = auto()  # neither a time nor a topic

    # Made by the scanner and the rules.
    OTHER = auto()
    WRITTEN = auto()
    TIME = auto()


class Mark(StrEnum):
    """A part of the checkpoint. The order is the order of turns when the budget is short."""

    NEXT = "next"
    OPEN = "open"
    DONE = "done"
    DECIDED = "decisions"


@frozen
class Words:
    """One row of a table: spellings, separated by `|`, that mean the same. The first row that fits is taken."""

    kind: Kind
    spellings: str
    value: int = 0
    unit: Unit | None = None
    unless_before: str = ""
    """A pattern for what follows when the spelling is something else: 志, for the 周日 in 上周日志."""
    unless_after: str = ""
    doubtful: bool = False
    """It is also an ordinary word, so it names a time only where one is expected: "in May"."""


@frozen
class Language:
    words: tuple[Words, ...]
    headings: Mapping[Mark, str]
    """For each part of the checkpoint, a pattern for the phrases that head it."""
    afternoon: str
    """A pattern for words that put a 12-hour clock time after noon."""
    morning: str
    records: str
    """A pattern for words that say that a file or a heading is a dated record, such as "journal"."""
    templates: str
    running_text: str
    """A pattern for what follows a date that opens a sentence and not a day: "is", 之前."""
    irregular: str = ""
    """Groups of a word and the forms of it that a stemmer misses, such as "go went gone", between commas."""
    task_states: str = ""
    """A pattern for words that say how far a task has come, and not what it is."""
    month_first: bool = False
    """Whether a month's name may come before the day, as in "Sep 14"."""
