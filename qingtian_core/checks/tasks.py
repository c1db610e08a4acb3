"""The tasks in a record: its task lines, and what is listed under a heading of the checkpoint."""

from collections.abc import Iterator

from attrs import frozen

from qingtian_core.language import any_language
from qingtian_core.language.words import Mark
from qingtian_core.patterns import regex
from qingtian_core.recall.passages import Passage
from qingtian_core.records.checkpoint import is_label, mark_of_heading, marks_of_tasks
from qingtian_core.search.tokens import STOP, Tokeniser

_BULLET = regex(r"(?P<indent>[ \t]*+)(?:[-*+•]\s++|[0-9]{1,3}[.)、]\s*+(?![0-9]))")
_HEADING = regex(r"#{1,6}\s")
_RULE = regex(r"[-*_=\s]*+")
_TASK_MARK = regex(r"\[[ /xX]\]|[☐☑✅]|(?:TODO|DOING|LATER|NOW|WAITING|DONE)\b|(?i:step) ?[0-9]+\W*")
_CANCELLED = regex(rf"(?:{_BULLET.pattern})?(?:\[-\]|(?:\[ \] )?~~[^~]++~~\W*+$)")
_SHORT = 40
_LABEL = regex(r"([^:：]{2,20})[:：]")
_STATE_WORDS = regex(any_language(lambda language: language.task_states))


@frozen
class Task:
    passage: Passage
    first: int
    last: int
    """Its lines, counted within the entry from 0."""
    mark: Mark
    words: tuple[str, ...]
    """What makes it the same task in another record, whatever its number, box or tense."""


def tasks_in(passage: Passage, tokeniser: Tokeniser) -> Iterator[Task]:
    lines, heading = passage.lines, passage.entry.heading
    # The heading's mark holds only if the entry has it: a title that mentions a plan is no plan.
    listed_as = mark_of_heading(heading) if mark_of_heading(heading) in passage.entry.marks else None
    for first, last in _items(lines, skip=bool(listed_as), listed=listed_as is not None):
        mark = next(iter(marks_of_tasks(lines[first : first + 1])), listed_as)
        if (
            mark
            and not _CANCELLED.match(lines[first])
            and (words := _words("\n".join(lines[first : last + 1]), tokeniser))
        ):
            yield Task(passage, first, last, mark, words)


def _items(lines: list[str], *, skip: int, listed: bool) -> Iterator[tuple[int, int]]:
    """The subheadings, outer list items, paragraphs or lines of a part of the checkpoint, and any marked task."""
    body = [at for at in range(skip, len(lines)) if not _RULE.fullmatch(lines[at])]
    filled, bullets = set(body), {at: len(bullet["indent"]) for at in body if (bullet := _BULLET.match(lines[at]))}
    margin = min(bullets.values(), default=0)
    headings = {at for at in body if _HEADING.match(lines[at])}
    paragraphs = {at for at in body if at - 1 not in filled}
    is_prose = len(paragraphs) > 1 and not (headings or bullets)
    outer = headings or {at for at in bullets if bullets[at] <= margin + 1} or (paragraphs if is_prose else filled)
    for first in body:
        if (listed and first in outer) or marks_of_tasks(lines[first : first + 1]):
            last = first
            while last + 1 in filled and last + 1 not in bullets:
                if not (lines[last + 1][0].isspace() if first in bullets else is_prose and listed and first in outer):
                    break
                last += 1
            if first in bullets or not lines[last].rstrip().endswith((":", "：")):
                yield first, last


def _words(text: str, tokeniser: Tokeniser) -> tuple[str, ...]:
    text = text.lstrip("# ")
    for prefix in (_BULLET, _TASK_MARK):
        text = text[start.end() :].lstrip() if (start := prefix.match(text)) else text
    if (label := _LABEL.match(text)) and is_label(label[1]):
        text = text[label.end() :]
    words = tuple(token for token in tokeniser.tokens(_STATE_WORDS.sub(" ", tokeniser.plain(text))) if token != STOP)
    # 更换探头 is done as 探头已更换, and "replace the probe" as "the probe replaced": the verb moves from end to end.
    return min((words[at:] + words[:at] for at in range(len(words)) if len(words) <= _SHORT), default=words)
