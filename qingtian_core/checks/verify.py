"""Which of some claims the records mention. The index narrows the search; the files as they are now decide."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import count, islice

from attrs import frozen

from qingtian_core import limits
from qingtian_core.answers import Item
from qingtian_core.checks.phrases import Phrase, phrase_of
from qingtian_core.checks.results import Claim, Mention, Verification
from qingtian_core.days import ONE_DAY, DateRange, one_day, ranges_of
from qingtian_core.language.wording import Wording
from qingtian_core.masking import mask_name
from qingtian_core.outcomes import Coverage, Gap, Status, judge, problem_of
from qingtian_core.problems import Code, Refusal
from qingtian_core.questions.reading import Reading, is_chinese
from qingtian_core.recall import cutting
from qingtian_core.recall.dates import asked_days
from qingtian_core.recall.hits import Finder
from qingtian_core.recall.passages import Passage, sources_of
from qingtian_core.search.chunks import TAIL_LINES, Chunk, Within
from qingtian_core.search.quoting import passage_of
from qingtian_core.search.readings import displayed
from qingtian_core.search.tokens import Tokeniser
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.survey import Survey

_ITEMS_A_CLAIM = 3


@frozen
class _Days:
    """Where a mention counts. Without `asked`, anywhere."""

    gaps: tuple[Gap, ...]
    asked: frozenset[date] | None = None
    night: date | None = None

    @property
    def within(self) -> Within:
        morning = {self.night + ONE_DAY} if self.night else set()
        return Within(None if self.asked is None else ranges_of(self.asked | morning))

    def hold(self, passage: Passage) -> bool:
        dating = passage.entry.dating
        return self.asked is None or dating.day in self.asked or dating.small_hours


@frozen
class _Found:
    passage: Passage
    first: int
    last: int
    """The lines of the mention, counted within the entry from 0."""
    column: int


def phrases_of(claims: Sequence[str], tokeniser: Tokeniser) -> list[Phrase]:
    phrases = [phrase for claim in claims if (phrase := phrase_of(claim, tokeniser))]
    if not claims or len(phrases) < len(claims):
        raise Refusal(Code.NOTHING_ASKED, "Give at least one claim, and in each a few words or a number to look for.")
    return phrases


def verify(
    claims: Sequence[str], phrases: Sequence[Phrase], when: Reading | None, today: date, timezone: str, survey: Survey
) -> Verification:
    unindexed = survey.searchable()
    days, span = _Days(unindexed + survey.unread()), None
    if when:
        records, agents = survey.apart()
        asked, _, gaps = asked_days(when, today, Finder(records, None))
        gaps += agents.gaps_on(asked, when.night)
        days, span = (
            _Days(unindexed + gaps, frozenset(asked), when.night),
            when.date_range or next(map(one_day, asked), None),
        )

    most = min(_ITEMS_A_CLAIM, limits.ITEMS.cap // len(claims))
    found = [_newest(phrase, days, survey, most + 1) for phrase in phrases]
    room = limits.CHARACTERS.cap // max(limits.ITEMS.default, sum(len(each[:most]) for each in found))
    absent = Mention.UNKNOWN if days.gaps else Mention.NOT_MENTIONED
    checked = tuple(
        Claim(mask_name(claim), Mention.MENTIONED if each else absent, tuple(_item(one, room) for one in each[:most]))
        for claim, each in zip(claims, found, strict=True)
    )
    mentioned = sum(map(bool, found))
    # A gap cannot undo a mention, and without one an unmentioned claim is proved absent.
    gaps = () if mentioned == len(claims) else days.gaps
    outcome = judge(mentioned if gaps or mentioned == len(claims) else 0, Coverage(survey.stores_read, gaps))
    omitted = tuple(dict.fromkeys(one.passage.id for each in found for one in each[most:]))
    return Verification(
        status=outcome.status,
        summary=_summary(checked, outcome.status, span, survey, Wording(is_chinese(" ".join(claims)))),
        timezone=timezone,
        interpreted_as=when.interpreted_as if when else None,
        date_range=span,
        stores_read=survey.stores_read,
        claims=checked,
        sources=sources_of(one.passage for each in found for one in each[:most]),
        truncated=bool(omitted) or any(item.cut for claim in checked for item in claim.items),
        omitted=omitted[: limits.OMITTED_LISTED],
        gaps=days.gaps[: limits.GAPS_LISTED],
        gaps_total=len(days.gaps),
        error=problem_of(outcome),
    )


def _newest(phrase: Phrase, days: _Days, survey: Survey, most: int) -> list[_Found]:
    found = [one for shelf in survey.shelves for one in islice(_mentions(phrase, days, shelf, survey, most), most)]
    if not found and phrase.as_displayed:
        return _newest(phrase.as_displayed, days, survey, most)
    return sorted(found, key=lambda one: one.passage.entry.dating.day or date.min, reverse=True)[:most]


def _mentions(phrase: Phrase, days: _Days, shelf: Shelf, survey: Survey, most: int) -> Iterator[_Found]:
    for chunk in _candidates(phrase, days, shelf, most):
        # Later sections first, being the newer state: a refutation follows what it refutes.
        for part in reversed(chunk.parts) if shelf.catalogue.holds(chunk.path, chunk.file) else ():
            if phrase.tokens in part.tokens + part.tail:
                passage = passage_of(survey, shelf, chunk, part)
                if days.hold(passage) and (
                    found := _mention_in(passage, phrase, bool(part.tail), shelf.search.tokeniser)
                ):
                    yield found


def _candidates(phrase: Phrase, days: _Days, shelf: Shelf, batch: int) -> Iterator[Chunk]:
    offset, within = 0, days.within
    for doubling in count():
        chunks = shelf.search.index.newest(phrase.keys, within, batch << doubling, offset)
        yield from chunks
        if len(chunks) < batch << doubling:
            return
        offset += len(chunks)


def _mention_in(passage: Passage, phrase: Phrase, runs_on: bool, tokeniser: Tokeniser) -> _Found | None:
    entry, own = passage.entry, passage.entry.last - passage.entry.first
    lines = passage.opened.text.lines[entry.first - 1 : entry.last + TAIL_LINES * runs_on]
    readings: tuple[Callable[[str], str], ...] = tokeniser.plain, lambda text: displayed(tokeniser.plain(text))
    for read in readings:
        plain = read("\n".join(lines))
        span = phrase.span_in(plain)
        if span and (first := plain.count("\n", 0, span[0])) <= own:
            column = _raw_column(lines[first], span[0] - plain.rfind("\n", 0, span[0]) - 1, read)
            return _Found(passage, first, min(own, first + plain.count("\n", *span)), column)
    return None


def _raw_column(line: str, column: int, read: Callable[[str], str]) -> int:
    """Reading drops marks, so in a long line the two drift apart."""
    if len(line) <= limits.CHARACTERS.cap // limits.ITEMS.cap:
        return column
    return bisect_left(range(len(line)), column, key=lambda end: len(read(line[:end])))


def _item(found: _Found, room: int) -> Item:
    """The whole section if it fits, so that a reader sees what the record says about the claim."""
    passage, lines = found.passage, found.passage.lines
    if cutting.length(lines) <= room:
        return passage.item("\n".join(lines))
    if len(lines[found.first]) > room:
        start = min(max(0, found.column - room // 3), len(lines[found.first]) - room)
        return passage.item(cutting.from_character(lines[found.first], start, room), found.first)
    last = found.last if cutting.length(lines[found.first : found.last + 1]) <= room else found.first
    first, last = cutting.around(lines, found.first, last, room)
    return passage.item("\n".join(lines[first : last + 1]), first)


def _summary(claims: Sequence[Claim], status: Status, span: DateRange | None, survey: Survey, wording: Wording) -> str:
    counts = {mention.value: sum(claim.status is mention for claim in claims) for mention in Mention}
    when = wording.of("for_days", when=wording.span(span)) if span else ""
    stores = wording.listed(survey.stores_read) or wording.of("no_store")
    days = sorted({item.date for claim in claims for item in claim.items if item.date})
    clauses = []
    if counts["mentioned"]:
        clauses.append(wording.of("unconfirmed", when=wording.days(days)) if days else wording.of("undated_mention"))
    if counts["unknown"]:
        clauses.append(wording.of("partial" if status is Status.PARTIAL else "failure"))
    return wording.sentences(wording.of("claims", stores=stores, when=when, total=len(claims), **counts), *clauses)
