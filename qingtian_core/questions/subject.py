"""What is left of a question once its times are gone."""

import re

from qingtian_core.language.words import Kind
from qingtian_core.patterns import regex
from qingtian_core.questions.tokens import Token
from qingtian_core.written import THOUSANDS

SOFT, FAINT = "\x01", "\x02"
"""Each marks the character or word after it: as a filler that may be part of a word, or as a word about records."""

IDEOGRAPHS = "\u3400-\u9fff"
_WORD = regex(
    rf"(?<![{SOFT}{FAINT}\w])[^\W{IDEOGRAPHS}]{{2}}|(?<=[{IDEOGRAPHS}])[^\W{IDEOGRAPHS}]{{2}}|(?<![{SOFT}{FAINT}])[{IDEOGRAPHS}]{{2}}"
)
# A clause that says where to look, or where not to, names no topic.
_PLACE = "(?:nas|chatgpt|qingtian|memory)[a-z0-9/ ]*"
_WHERE_TO_LOOK = regex(
    rf"(?:只|仅|僅|不要|不得|不|别|別)(?:查询|查詢|查|根据|根據|使用|用|看|从|從) ?{_PLACE}"
    rf"|\b(?:only|do not|don't) (?:use|query|search|check|look in) (?:the |your )?{_PLACE}"
)
_GONE = {Kind.TIME, Kind.TIME_OF_DAY, Kind.AHEAD, Kind.LATEST, Kind.RESUME, Kind.COMMA, Kind.OF}
_TOPICAL = {Kind.OTHER, Kind.OCCASION, Kind.COUNTER, Kind.UNREAD, Kind.LABEL}
_NUMERIC = {Kind.NUMBER, Kind.ORDINAL, Kind.LENGTH, Kind.NTH, Kind.UNIT, Kind.DAY_MARK, Kind.MONTH_MARK}
_GLUE = "-_./:@"


def subject_of(folded: str, tokens: list[Token]) -> str:
    left = list(folded)
    for token in tokens:
        said = folded[token.start : token.end]
        if token.kind in _TOPICAL or _is_glued(folded, token) or (token.kind in _NUMERIC and not _is_a_word(said)):
            continue
        if token.kind is Kind.RECORD_WORD or token.kind in _NUMERIC:
            left[token.start : token.end] = _marked(said, FAINT) if said not in ("a", "an") else " " * len(said)
        elif token.kind in _GONE or len(said) > 1 or said.isascii():
            left[token.start : token.end] = " " * len(said)
        else:
            left[token.start] = SOFT + said
    for clause in _WHERE_TO_LOOK.finditer(folded):
        left[clause.start() : clause.end()] = " " * len(clause[0])
    return "".join(left)


def names_a_topic(subject: str) -> bool:
    """Beside a date, a stray character or a word such as 记录 does not."""
    return bool(subject.strip() and _WORD.search(subject))


def _is_a_word(said: str) -> bool:
    return said.isascii() and not said[0].isdigit()


def _is_glued(text: str, token: Token) -> bool:
    """The "-" and the "log" of access-log.txt, the "d" of 3d, and the comma of 1,731."""
    if token.kind is Kind.COMMA:
        return THOUSANDS.match(text, token.start) is not None
    if token.kind is Kind.TIME or token.kind in _GONE - {Kind.OF} or not text[token.start : token.end].isascii():
        return False
    before, after = text[max(0, token.start - 2) : token.start], text[token.end : token.end + 2]
    if text[token.start] in _GLUE:
        return before[-1:].isalnum() and after[:1].isalnum() and (before[-1] + after[0]).isascii()
    return text[token.start].isalnum() and bool(
        re.search(r"[0-9]\Z|[a-z0-9][-_./:@]\Z", before) or re.match("[-_./:@][a-z0-9]", after)
    )


def _marked(said: str, mark: str) -> list[str]:
    return [
        (mark if not character.isascii() or at == 0 or said[at - 1] == " " else "") + character
        for at, character in enumerate(said)
    ]
