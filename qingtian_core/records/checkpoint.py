"""Recognises the parts of a checkpoint: what is done, open, next and decided."""

from collections.abc import Iterable
from functools import lru_cache

from qingtian_core.language import any_language
from qingtian_core.language.words import Mark
from qingtian_core.patterns import regex
from qingtian_core.written import fold


def _phrases_for(mark: Mark) -> str:
    return f"(?P<{mark.name}>{any_language(lambda language: language.headings.get(mark, ''))})"


# Open comes first, because 尚未完成 and "not done" hold the words for done.
_PHRASES = regex("|".join(map(_phrases_for, (Mark.OPEN, Mark.NEXT, Mark.DONE, Mark.DECIDED))))
_DECORATION = regex(r"^(?:[\W_0-9]|[一二三四五六七八九十]+[、.)])++")
_TRAILING = regex(r"(?<![\W_0-9])[\W_0-9]++\Z")
_TASK = regex(
    r"[ \t>]*+(?:(?:[-*+]|[0-9]{1,3}[.)]) ++)?"
    r"(?:(?P<OPEN>\[[ /]\]|(?:TODO|DOING|LATER|NOW|WAITING)\b(?! *[:：]? *\Z)|☐)"
    r"|(?P<DONE>\[[xX]\]|DONE\b(?! *[:：]? *\Z)|☑))"
)
_LABELLED = regex(r"([^:：，。]{2,20}+)[:：][* ]*+\S")
_LONGEST_LABEL = 40


def _bare(heading: str) -> str:
    """Without its number, emoji and punctuation."""
    return _TRAILING.sub("", _DECORATION.sub("", fold(heading)))


@lru_cache(maxsize=512)
def mark_of_heading(heading: str) -> Mark | None:
    """The part that the heading names first: 明天要完成的事 is the plan."""
    match = _PHRASES.search(_bare(heading))
    return Mark[match.lastgroup] if match and match.lastgroup else None


def is_label(line: str) -> bool:
    """Whether the line is a checkpoint phrase and nothing else, such as 下一步："""
    return len(line) <= _LONGEST_LABEL and _PHRASES.fullmatch(_bare(line)) is not None


def marks_of_tasks(lines: Iterable[str]) -> set[Mark]:
    """From task marks, and from lines such as 下一步：更换探头."""
    marks = set()
    for line in lines:
        if (task := _TASK.match(line)) and task.lastgroup:
            marks.add(Mark[task.lastgroup])
        elif (labelled := _LABELLED.match(line)) and is_label(labelled[1]) and (mark := mark_of_heading(labelled[1])):
            marks.add(mark)
    return marks
