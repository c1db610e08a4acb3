"""Opens one file of a store that has only been listed, so that browsing never waits for the rest to be read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from qingtian_core.outcomes import Coverage, Gap, judge, problem_of
from qingtian_core.ports import Pace
from qingtian_core.problems import Code, Fault, Problem, Refusal
from qingtian_core.stores.holes import store_gap, unread_file
from qingtian_core.stores.shelf import Shelf
from qingtian_core.stores.survey import Opened


@contextmanager
def listed(shelf: Shelf, pace: Pace) -> Iterator[None]:
    """Raises `Fault` if the store as a whole cannot be listed."""
    if shelf.store.only_project:  # Whose project a name belongs to is known only once its file is read.
        raise Refusal(Code.FORBIDDEN, "A credential that is limited to a project cannot browse. Ask the owner.")
    with shelf.turn_for(pace):
        shelf.glance(pace)
        yield


def opened_at(shelf: Shelf, path: str, pace: Pace, most_bytes: int | None = None) -> Opened | Gap | None:
    """None if it is larger than `most_bytes`."""
    if gap := shelf.gap_at(path):
        return gap
    if most_bytes and shelf.size_of(path) > most_bytes:
        return None
    content = shelf.read([path], pace)[path]
    if isinstance(content, Problem):
        return unread_file(shelf.store, path, content).gap
    if most_bytes and len(content.data) > most_bytes:
        return None
    try:
        text = shelf.texts.text(path, content.data, pace)[0]
        if text.record.problem:
            raise Fault.of(text.record.problem)
    except Fault as fault:
        return unread_file(shelf.store, path, fault.problem).gap
    return Opened(shelf.source(path, text.nature, content.modified), text)


def open_source(shelves: Sequence[Shelf], pace: Pace, source: str) -> Opened | None:
    """None if it is proved not to be there. Raises `Fault` if it, or a place where it may be, cannot be read."""
    gaps: list[Gap] = []
    for shelf in shelves:
        try:
            with listed(shelf, pace):
                path = shelf.path_of(source)
                found = opened_at(shelf, path, pace) if path else None
                gaps += shelf.unlisted
        except Fault as fault:
            gaps.append(store_gap(shelf.store, fault.problem))
            continue
        if isinstance(found, Opened):
            return found
        if found:
            gaps = [found]
            break
    if problem := problem_of(judge(0, Coverage(tuple(shelf.store.name for shelf in shelves), tuple(gaps)))):
        raise Fault.of(problem)
    return None
