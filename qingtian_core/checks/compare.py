"""What changed between two days or two sources. The baseline is read first, and then the candidate."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import date

from attrs import evolve, frozen

from qingtian_core import limits
from qingtian_core.answers import Item
from qingtian_core.browse import find_source
from qingtian_core.checks.results import MISSING, Changes, Comparison, Missing, Side
from qingtian_core.checks.tasks import Task, tasks_in
from qingtian_core.language.wording import Wording
from qingtian_core.language.words import Mark
from qingtian_core.outcomes import Coverage, Failed, Gap, judge, problem_of
from qingtian_core.problems import Code, Problem
from qingtian_core.questions.reading import Reading
from qingtian_core.recall import cutting
from qingtian_core.recall.budget import Passages
from qingtian_core.recall.dates import asked_days
from qingtian_core.recall.hits import Finder
from qingtian_core.recall.passages import Passage, sources_of
from qingtian_core.records.checkpoint import mark_of_heading
from qingtian_core.search.tokens import Tokeniser
from qingtian_core.stores.survey import Survey

Wanted = Reading | tuple[str, str | None]
"""One day, or the id of a source and perhaps the key of an entry in it."""
_LONGEST_TASK = limits.CHARACTERS.cap // limits.ITEMS.cap
_OPEN = (Mark.OPEN, Mark.NEXT)


@frozen
class _Read:
    passages: list[Passage]
    day: date | None
    gaps: tuple[Gap, ...]

    @property
    def side(self) -> Side | Missing:
        return Side(True, self.day, sources_of(self.passages)[: limits.ITEMS.cap]) if self.passages else MISSING


def compare(
    baseline: Wanted,
    candidate: Wanted,
    today: date,
    timezone: str,
    wording: Wording,
    tokeniser: Tokeniser,
    survey: Survey,
) -> Comparison:
    before, after = _read(baseline, today, survey), _read(candidate, today, survey)
    gaps = tuple(dict.fromkeys(before.gaps + after.gaps))
    comparable = bool(before.passages and after.passages)
    proved_missing = any(not (side.passages or side.gaps) for side in (before, after))
    outcome = judge(comparable, Coverage(survey.stores_read, () if proved_missing else gaps))
    if isinstance(outcome, Failed):
        outcome = Failed(Problem(Code.COMPARE_UNAVAILABLE, f"A side could not be read. {outcome.problem.message}"))

    tasks = [
        [t for p in side.passages for t in tasks_in(p, tokeniser)] if comparable else [] for side in (before, after)
    ]
    changed = _changes(*tasks)
    items, omitted = _cited(changed)
    stores = wording.listed(survey.stores_read) or wording.of("no_store")
    if comparable:
        verdict = wording.of("compared", stores=stores, **{name: len(each) for name, each in changed.items()})
    else:
        absent = {name: side for name, side in (("baseline", before), ("candidate", after)) if not side.passages}
        proved = [name for name, side in absent.items() if not side.gaps]
        sides = wording.listed([wording.of(name) for name in proved or absent])
        verdict = wording.of("no_side" if proved else "unread_side", stores=stores, sides=sides)
    caution = [wording.of("partial" if comparable else "failure")] if gaps and not proved_missing else []
    return Comparison(
        status=outcome.status,
        summary=wording.sentences(verdict, *caution),
        timezone=timezone,
        stores_read=survey.stores_read,
        sources=sources_of(task.passage for task in items),
        baseline=before.side,
        candidate=after.side,
        comparable=comparable,
        changed_fields=_changed_fields(before, after, *tasks) if comparable else (),
        changes=Changes(
            **{name: tuple(items[task] for task in each if task in items) for name, each in changed.items()}
        ),
        truncated=bool(omitted) or any(item.cut for item in items.values()),
        omitted=omitted,
        gaps=gaps[: limits.GAPS_LISTED],
        gaps_total=len(gaps),
        error=problem_of(outcome),
    )


def _read(wanted: Wanted, today: date, survey: Survey) -> _Read:
    if isinstance(wanted, tuple):
        opened, gaps = find_source(survey, wanted[0])
        entries = [entry for entry in opened.text.record.entries if wanted[1] in (None, entry.key)] if opened else []
        entries = [entry for entry in entries if not entry.is_hearsay]
        days = {entry.dating.day for entry in entries} - {None}
        return _Read(
            [Passage(opened, entry) for entry in entries if opened], days.pop() if len(days) == 1 else None, gaps
        )
    finder, passages = Finder(survey.apart()[0], None), Passages(survey)
    asked, _, gaps = asked_days(wanted, today, finder)
    hits = [hit for day in asked for hit in finder.on(day, with_small_hours=day == wanted.night)]
    passages.expect(hits)
    return _Read([passage for hit in hits for passage in passages.of(hit)], next(iter(asked), None), gaps)


def _project(task: Task) -> str:
    heading = task.passage.entry.heading
    return "" if mark_of_heading(heading) else heading


def _repeated(tasks: Sequence[Task]) -> set[tuple[str, ...]]:
    """The words that stand under several headings, and so are several tasks."""
    places = Counter(words for words, project in {(task.words, _project(task)) for task in tasks} if project)
    return {words for words, count in places.items() if count > 1}


def _states(tasks: Iterable[Task], repeated: set[tuple[str, ...]]) -> tuple[dict[object, Task], dict[object, Task]]:
    """The open and the done. One that is planned and then done is done; one that is planned again is both."""
    unfinished, done = dict[object, Task](), dict[object, Task]()
    for task in tasks:
        key = task.words, _project(task) if task.words in repeated else ""
        if task.mark is Mark.DONE:
            done[key] = task
            unfinished.pop(key, None)
        elif task.mark in _OPEN:
            unfinished.setdefault(key, task)
    return unfinished, done


def _changes(earlier: Sequence[Task], later: Sequence[Task]) -> dict[str, list[Task]]:
    repeated = _repeated(earlier) | _repeated(later)
    (was_open, was_done), (now_open, now_done) = _states(earlier, repeated), _states(later, repeated)
    return {
        "completed": [
            task for key, task in now_done.items() if key not in was_done or (key in was_open and key not in now_open)
        ],
        "added": [task for key, task in now_open.items() if key not in was_open],
        "dropped": [task for key, task in was_open.items() if key not in now_open and key not in now_done],
        "still_open": [task for key, task in now_open.items() if key in was_open],
    }


def _cited(changed: dict[str, list[Task]]) -> tuple[dict[Task, Item], tuple[str, ...]]:
    """The four lists take turns, so that a long one does not crowd out the others."""
    in_turn = sorted(
        ((at, task) for each in changed.values() for at, task in enumerate(each)), key=lambda pair: pair[0]
    )
    items = {}
    for _, task in in_turn[: limits.ITEMS.cap]:
        lines = task.passage.lines[task.first : task.last + 1]
        cut = cutting.length(lines) > _LONGEST_TASK
        text = cutting.at_character(lines, _LONGEST_TASK) if cut else "\n".join(lines)
        items[task] = evolve(task.passage.item(text, task.first), cut=cut)
    left_out = dict.fromkeys(task.passage.id for _, task in in_turn[limits.ITEMS.cap :])
    return items, tuple(left_out)[: limits.OMITTED_LISTED]


def _changed_fields(before: _Read, after: _Read, earlier: Sequence[Task], later: Sequence[Task]) -> tuple[str, ...]:
    fields: dict[str, Callable[[_Read], object]] = {
        "date": lambda side: side.day,
        "role": lambda side: {passage.opened.source.role for passage in side.passages},
        "scope": lambda side: {passage.entry.scope for passage in side.passages},
        "project": lambda side: {passage.entry.project for passage in side.passages},
        "text": lambda side: [passage.lines for passage in side.passages],
    }
    parts = (
        m.value for m in Mark if {t.words for t in earlier if t.mark is m} != {t.words for t in later if t.mark is m}
    )
    return (*(name for name, value_of in fields.items() if value_of(before) != value_of(after)), *parts)
