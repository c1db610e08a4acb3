"""Cuts a question into tokens, by the longest spelling in any language's table."""

import re
from collections.abc import Iterator

from attrs import frozen

from qingtian_core.days import DateOrder, DateRange, month_of
from qingtian_core.language import LANGUAGES
from qingtian_core.language.words import Kind, Words
from qingtian_core.written import CHINESE_DIGITS, CLOCK, Written, number, written_dates

_ATOM = re.compile(
    r"[a-z]+://[!-~]+"
    r"|(?P<short_year>[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}(?![0-9]))"
    r"|(?P<clock>[0-9]{1,2}(?::[0-9]{2})+(?: ?[ap]m\b)?)"
    r"|(?P<month>(?:19|20)[0-9]{2}[-/][0-9]{1,2}(?![0-9]|[-/.][0-9]))"
    r"|[0-9]+(?:[.:][0-9]+)+|[a-z]+[0-9][a-z0-9]*(?:\.[0-9]+)*"
    r"|['’]?[a-z]+|[0-9]+|\.\.|\S"
)
_NUMERAL = re.compile(r"[0-9]{1,9}|[二三四五六七八九]?十[一二三四五六七八九]?|[一二两兩三四五六七八九]")
_WORD_JOINERS = ("-", "_")
_LONGEST_SPELLING = 6


@frozen
class Token:
    kind: Kind
    start: int
    end: int
    value: int = 0
    written: Written | None = None
    span: DateRange | None = None


def _lexicon() -> dict[str, Words]:
    rows = (row for language in LANGUAGES for row in language.words)
    return {spelling.replace(" ", "-"): row for row in rows for spelling in row.spellings.split("|")}


_LEXICON = _lexicon()


def scan(folded: str, order: DateOrder | None) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    addresses = [match.span() for match in re.finditer(r"://[!-~]+", folded)]
    for written in written_dates(folded, order):
        if any(start < written.start < end for start, end in addresses):
            continue
        tokens += _words(folded, position, written.start)
        tokens.append(Token(Kind.WRITTEN, written.start, written.end, written=written))
        position = written.end
    tokens += _words(folded, position, len(folded))
    return tokens


def _words(text: str, start: int, end: int) -> Iterator[Token]:
    atoms = list(_ATOM.finditer(text, start, end))
    position = start
    for index, atom in enumerate(atoms):
        if atom.start() >= position:
            token = _listed(text, atoms[index : index + _LONGEST_SPELLING + 1]) or _unlisted(text, atom)
            position = token.end
            yield token


def _listed(text: str, atoms: list[re.Match[str]]) -> Token | None:
    start = atoms[0].start()
    for last in reversed(atoms):
        # A command line spells "last night" as last-night or last_night.
        spelling = text[start : last.end()]
        row = _LEXICON.get("-".join(spelling.replace("_", "-").split()))
        following = text[last.end() : last.end() + 1]
        if row and not (following and following in row.unless_before):
            inside_a_word = spelling in _WORD_JOINERS and _between_letters(text, start)
            return Token(Kind.OF if inside_a_word else row.kind, start, last.end(), row.value)
    return None


def _between_letters(text: str, position: int) -> bool:
    return re.fullmatch("[a-z].[a-z]", text[max(0, position - 1) : position + 2]) is not None


def _unlisted(text: str, atom: re.Match[str]) -> Token:
    start, end = atom.span()
    if atom["short_year"]:
        return Token(Kind.UNREAD, start, end)
    if atom["clock"] and CLOCK.match(atom[0]):
        return Token(Kind.TIME_OF_DAY, start, end)
    if atom["month"]:
        year, month = map(int, re.split("[-/]", atom[0]))
        if not 1 <= month <= 12:
            return Token(Kind.UNREAD, start, end)
        return Token(Kind.MONTH, start, end, span=month_of(year, month))
    numeral = _NUMERAL.match(text, start)
    if numeral and (numeral.end() == end or atom[0] in CHINESE_DIGITS or atom[0] == "十"):
        return Token(Kind.NUMBER, start, numeral.end(), number(numeral[0]))
    return Token(Kind.OTHER, start, end)
