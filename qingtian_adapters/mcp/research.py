"""`search` and `fetch`, in the shapes that ChatGPT's deep research expects."""

from typing import Any

from qingtian_adapters.links import link_to
from qingtian_core import Answer, Code, Problem, Shown, Source, Status
from qingtian_core.scopes import HAS_HEARSAY

_UNKNOWN_ID = Problem(Code.UNKNOWN_ID, "No source or entry has this id now. Search again.")
_INCOMPLETE = " (partial: some records could not be read)"


def search_result(answer: Answer, explorer: str) -> dict[str, Any] | Problem:
    if answer.error:
        return answer.error
    sources = {source.id: source for source in answer.sources}
    caution = _INCOMPLETE if answer.status is Status.PARTIAL else ""
    results = {
        item.id: {
            "id": item.id,
            "title": _title(sources[item.source], item.date, item.heading) + caution,
            "url": explorer + link_to(item.id, item.lines, sources[item.source].sha256),
        }
        for item in answer.items
    }
    return {"results": list(results.values())}


def fetch_result(id: str, shown: Shown, explorer: str) -> dict[str, Any] | Problem:
    if not (shown.source and shown.lines):
        return shown.error or _UNKNOWN_ID
    source = shown.source
    said = ", ".join(f"{first}-{last}" for first, last in shown.assistant_lines)
    metadata = {
        "store": source.store,
        "path": source.path,
        "date": str(shown.date or "undated"),
        "lines": "{}-{}".format(*shown.lines),
        "sha256": source.sha256,
        "receipt": shown.receipt,
        **({"assistant_lines_no_evidence": said} if said else {}),
        **({"next": shown.next} if shown.next else {}),
    }
    title = _title(source, shown.date, shown.heading) + f" {HAS_HEARSAY}" * bool(said)
    url = explorer + link_to(id.partition("p")[0], shown.lines, source.sha256)  # A page's id extends its whole's.
    return {"id": id, "title": title, "text": shown.text, "url": url, "metadata": metadata}


def _title(source: Source, day: object, heading: str) -> str:
    return " · ".join(filter(None, (str(day or "undated"), f"{source.store}/{source.path}", heading)))
