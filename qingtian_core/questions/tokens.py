"""Cuts a question into tokens, by the longest spelling in any language's table."""

import re
from collections.abc import Iterator
from datetime import date

from attrs import define

from qingtian_core.days import DateOrder, Unit
from qingtian_core.language import LANGUAGES
from qingtian_core.language.words import Kind, Words
from qingtian_core.patterns import regex
from qingtian_core.questions import times
from qingtian_core.questions.times import Time
from qingtian_core.written import CLOCK, YEAR, Written, number, written_dates

# A serial number or a file's name may have a year, a month or a day in it, and is no time.
_NAME = (
    r"(?<![a-z0-9])[a-z]{1,20}+(?:[-_][a-z]{1,20}+){0,4}[-_][0-9]{4}"
    r"(?:[-_][0-9]{3,}+(?![-/.][0-9])|[-_0-9]{0,12}+\.[a-z][a-z0-9]{1,4}(?![a-z]))"
)
_ADDRESS_OR_NAME = regex(rf"://[!-~]+|{_NAME}")
_ATOM = regex(
    rf"{_NAME}|[a-z]+://[!-~]+|"
    r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}(?::[0-9]+)?"
    rf"|(?P<year>{YEAR})(?:[-/.](?P<month>0[1-9]|1[0-2]|(?<!\.)[1-9])|-?w(?P<week>[0-5]?[0-9]))(?![0-9]|[-/.][0-9])"
    rf"|(?P<month_first>0?[1-9]|1[0-2])[-/](?P<year_last>{YEAR})(?![0-9])"
    r"|(?P<odd_date>[0-9]{4}-[01][0-9]-[0-9]{2}(?![-/0-9]))"
    r"|(?P<zoned>(?<=[0-9])t[0-9:.]{5,}(?:z|[+-][0-9:]{2,5}))|['’](?P<short_year>[0-9]{2})(?![0-9'’])"
    r"|(?P<clock>(?<=[0-9])t[0-9]{2}(?::[0-9]{2})+"
    r"|[0-9]{1,2}(?:(?::[0-9]{2})+(?: ?[ap]m\b)?| ?[ap]m\b| ?[点點](?:半|[钟鐘]|[0-9]{1,2}分?)?))"
    r"|[0-9]+(?:[.:][0-9]+)+|[a-z]+[0-9][a-z0-9]*(?:\.[0-9]+)*"
    r"|['’]?[a-z]+|[0-9]+|\.\.|\S"
)
_DIGIT = "[一二两兩三四五六七八九]"
_NUMERAL = regex(
    rf"[0-9]{{1,9}}|[二一][〇零九][〇零一二三四五六七八九]{{2}}"
    rf"|(?:{_DIGIT}百零?)?(?:{_DIGIT}?十|[廿卅]){_DIGIT}?|{_DIGIT}百(?:零{_DIGIT})?|{_DIGIT}"
)
_WORD_JOINERS = ("-", "_")
_LONGEST_SPELLING = 6
_LOOKBEHIND = 12


@define
class Token:
    """Never changed. A frozen class would take several times as long to make."""

    kind: Kind
    start: int
    end: int
    value: int = 0
    unit: Unit | None = None
    doubtful: bool = False
    written: Written | None = None
    time: Time | None = None


def _lexicon() -> dict[str, list[Words]]:
    """Every start of a spelling is a key too, so that a search can stop as soon as nothing could match."""
    lexicon: dict[str, list[Words]] = {}
    for row in (row for language in LANGUAGES for row in language.words):
        for spelling in row.spellings.replace(" ", "-").split("|"):
            for end in range(1, len(spelling)):
                lexicon.setdefault(spelling[:end], [])
            lexicon.setdefault(spelling, []).append(row)
    return lexicon


_LEXICON = _lexicon()


def scan(folded: str, order: DateOrder | None) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    addresses = [match.span() for match in _ADDRESS_OR_NAME.finditer(folded)]
    for written in written_dates(folded, order):
        if any(start < written.start < end for start, end in addresses) or _is_part_of_more(folded, written):
            continue
        tokens += _words(folded, position, written.start)
        tokens.append(Token(Kind.WRITTEN, written.start, written.end, written=written))
        position = written.end
    tokens += _words(folded, position, len(folded))
    return tokens


def _is_part_of_more(text: str, written: Written) -> bool:
    """The 12-31 of 9999-12-31, and the 7-9 of 7-9月."""
    before, after = text[max(0, written.start - 3) : written.start], text[written.end : written.end + 2]
    follows_digits = len(before) > 1 and before[-1] == "-" and before[:-1].isdigit()
    in_a_chain = "-" in text[written.start : written.end] and (follows_digits or re.fullmatch("-[0-9]", after))
    return not written.firm and bool(in_a_chain or after.startswith("月"))


def _words(text: str, start: int, end: int) -> Iterator[Token]:
    atoms = list(_ATOM.finditer(text, start, end))
    position = start
    for index, atom in enumerate(atoms):
        if atom.start() >= position:
            token = _listed(text, atoms[index : index + _LONGEST_SPELLING + 1]) or _unlisted(text, atom)
            position = token.end
            yield token


def _listed(text: str, atoms: list[re.Match[str]]) -> Token | None:
    start, found = atoms[0].start(), None
    for last in atoms:
        end = last.end()
        # A command line spells "last night" as last-night or last_night.
        said = text[start:end]
        rows = _LEXICON.get(said if said.isalpha() else "-".join(said.replace("_", "-").split()))
        if rows is None:
            break
        for row in rows:
            if not (row.unless_before or row.unless_after) or _fits(row, text, start, end):
                found = row, end
                break
    if found is None:
        return None
    row, end = found
    inside_a_word = text[start:end] in _WORD_JOINERS and _joins_words(text, start)
    return Token(Kind.OF if inside_a_word else row.kind, start, end, row.value, row.unit, row.doubtful)


def _fits(row: Words, text: str, start: int, end: int) -> bool:
    if row.unless_before and re.compile(row.unless_before).match(text, end):
        return False
    return not (row.unless_after and re.search(f"(?:{row.unless_after})\\Z", text[max(0, start - _LOOKBEHIND) : start]))


def _joins_words(text: str, position: int) -> bool:
    """As in mid-September and twenty-one. Between two months or two weekdays it is a range."""
    around = (
        re.findall("[a-z]+\\Z", text[max(0, position - _LOOKBEHIND) : position]),
        re.findall("^[a-z]+", text[position + 1 :]),
    )
    kinds = [{row.kind for row in _LEXICON.get(words[0], ())} for words in around if words]
    return len(kinds) == 2 and not kinds[0] & kinds[1] & {Kind.MONTH_NAME, Kind.WEEKDAY}


def _unlisted(text: str, atom: re.Match[str]) -> Token:
    start, end = atom.span()
    if atom.lastgroup is None and not atom[0][0].isnumeric() and atom[0] not in "两兩":
        return Token(Kind.OTHER, start, end)
    if atom["short_year"]:
        return Token(Kind.NUMBER, start, end, 2000 + int(atom["short_year"]))
    if atom.lastgroup in ("odd_date", "zoned"):
        return Token(Kind.UNREAD, start, end)
    if atom.lastgroup == "clock" and (CLOCK.search(atom[0]) or ":" not in atom[0]):
        return Token(Kind.TIME_OF_DAY, start, end)
    if digits := atom["year"] or atom["year_last"]:
        year = times.period(date(int(digits), 1, 1), Unit.YEAR)
        unit, count = (Unit.WEEK, atom["week"]) if atom["week"] else (Unit.MONTH, atom["month"] or atom["month_first"])
        return Token(Kind.TIME, start, end, time=times.inside(year, times.of_the_year(unit, int(count))))
    numeral = _NUMERAL.match(text, start)
    if numeral and (numeral.end() == end or not atom[0].isascii()):
        return Token(Kind.NUMBER, start, numeral.end(), number(numeral[0]))
    return Token(Kind.OTHER, start, end)
