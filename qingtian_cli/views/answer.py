"""An answer: the verdict, then the checkpoint, then the cited quotes."""

from collections.abc import Sequence

from qingtian_cli.terminal import bold, dim, table, verdict
from qingtian_core import Answer, DateRange, Gap, Item, ProjectState, Reading, Scope, Shown, Source, Status
from qingtian_core.answers import CONFLICT_COPY
from qingtian_core.checks.results import Checked
from qingtian_core.questions.reading import ReadingKind
from qingtian_core.scopes import HAS_HEARSAY

_DIGEST_SHOWN = 12
_GIST_CHARACTERS = 60
_WITHOUT_DAYS = {
    ReadingKind.LATEST: "the latest day that has a record",
    ReadingKind.FUTURE: "the plan in the latest record",
    ReadingKind.NONE: "no date was found, so it is a topic",
}


def answer_view(answer: Answer) -> list[str]:
    lines = [verdict(answer.status, answer.summary)]
    if answer.error:
        lines.append(answer.error.message)
    if answer.date_range and answer.interpreted_as:
        reading = answer.interpreted_as.replace("_", " ")
        lines.append(dim(f"Read as {reading}: {span(answer.date_range)} ({answer.timezone})"))
    if len(answer.days) > 1:
        lines += table([(str(day.date), day.status) for day in answer.days], "  ")
    lines += gaps_view(answer.gaps[bool(answer.error) :], answer.gaps_total - bool(answer.error))

    lines += quotes_view(answer.items, answer.sources, answer.project_state)
    if answer.fallback and answer.fallback.items:
        lines += ["", bold(f"Earlier record, from {answer.fallback.days[-1].date} and not from the days asked")]
        lines += quotes_view(answer.fallback.items, answer.fallback.sources, answer.fallback.project_state)
    if answer.related:
        lines += ["", bold("Related, and not known to answer the question")]
        lines += quotes_view(answer.related.items, answer.related.sources, None)
    return lines + footer(answer)


def reading_view(reading: Reading) -> list[str]:
    if reading.error:
        return [verdict(Status.REFUSED, reading.error.message)]
    if reading.date_range is None:
        return [f"{reading.kind}: {_WITHOUT_DAYS[reading.kind]}"]
    days = ", ".join(map(str, reading.days)) if reading.days else span(reading.date_range)
    return [f"{reading.interpreted_as}: {days}"]


def shown_header(shown: Shown) -> str:
    if shown.source and shown.lines:
        return dim(_citation(shown.source, shown.lines) + f"  {HAS_HEARSAY}" * bool(shown.assistant_lines))
    absent = "No source or entry has this id. If the answer used --from, give the same --from here."
    return verdict(shown.status, shown.error.message if shown.error else absent)


def gaps_view(gaps: Sequence[Gap], total: int) -> list[str]:
    more = [f"  and {total - len(gaps):,} more: `qt sources` lists them all"] if total > len(gaps) else []
    return ["", bold("Not read"), *(f"  {gap.message}" for gap in gaps), *more] if gaps else []


def span(days: DateRange) -> str:
    return str(days.start) if len(days) == 1 else f"{days.start} to {days.end}"


def quotes_view(items: Sequence[Item], sources: Sequence[Source], state: ProjectState | None) -> list[str]:
    lines = ["", bold("Checkpoint"), *_checkpoint(items, state)] if state else []
    by_id = {source.id: source for source in sources}
    for number, item in enumerate(items, start=1):
        source = by_id[item.source]
        page = f"  {item.heading}" if item.speaker or source.type.startswith(("pdf", "word")) else ""
        page += f"  ({' '.join(filter(None, (item.scope, item.project)))})" if item.scope is not Scope.UNKNOWN else ""
        lines += ["", bold(f"[{number}] {item.date or 'undated'}  {_citation(source, item.lines)}{page}")]
        # The bar keeps a record's text from passing for ours.
        lines += [f"{dim('  |')} {line}" if line else dim("  |") for line in item.text.split("\n")]
        if item.cut:
            lines.append(dim(f"  ... cut short: qt show {item.id}"))
    return lines


def _checkpoint(items: Sequence[Item], state: ProjectState) -> list[str]:
    parts = {"Next": state.next, "Open": state.open, "Done": state.done, "Decided": state.decisions}
    rows = [
        (part, _shortened(item.heading) or "(tasks)", f"[{number}]")
        for part, ids in parts.items()
        for number, item in enumerate(items, start=1)
        if item.id in ids
    ]
    return table(rows, "  ")


def _shortened(heading: str) -> str:
    return heading.replace("\t", " ")[:_GIST_CHARACTERS]


def _citation(source: Source, lines: tuple[int, int]) -> str:
    return f"{source.store}/{source.path}:{lines[0]}-{lines[1]}  sha256 {source.sha256[:_DIGEST_SHOWN]}{label(source)}"


def label(source: Source) -> str:
    return "  (conflict copy)" if source.type.endswith(CONFLICT_COPY) else ""


def footer(answer: Answer | Checked) -> list[str]:
    lines = []
    if answer.omitted:
        more = "Raise --max-chars or --max-items, or" if isinstance(answer, Answer) else "For the next"
        lines.append(f"More matched than fits. {more}: qt show {answer.omitted[0]}")
    if isinstance(answer, Answer) and answer.skipped_total:
        lines.append(f"Files skipped as no records: {answer.skipped_total:,}. `qt sources` lists them.")
    if answer.receipt:
        lines.append(f"Receipt {answer.receipt}")
    return ["", *map(dim, lines)] if lines else []
