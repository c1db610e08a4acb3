"""`search` and `fetch`, in the shapes that ChatGPT's deep research expects."""

from typing import Any

from qingtian_adapters.api.addresses import API_PORT
from qingtian_core import Answer, Code, Problem, Shown, Source, Status

EXPLORER = f"http://127.0.0.1:{API_PORT}/memory"
_UNKNOWN_ID = Problem(Code.UNKNOWN_ID, "No source or entry has this id now. Search again.")
_INCOMPLETE = " (partial: some records could not be read)"


def search_result(answer: Answer) -> dict[str, Any] | Problem:
    if answer.error:
        return answer.error
    sources = {source.id: source for source in answer.sources}
    caution = _INCOMPLETE if answer.status is Status.PARTIAL else ""
    titles = {item.id: _title(sources[item.source], item.date, item.heading) + caution for item in answer.items}
    return {"results": [{"id": id, "title": title, "url": _url(id)} for id, title in titles.items()]}


def fetch_result(id: str, shown: Shown) -> dict[str, Any] | Problem:
    if not (shown.source and shown.lines):
        return shown.error or _UNKNOWN_ID
    source = shown.source
    metadata = {
        "store": source.store,
        "path": source.path,
        "date": str(shown.date or "undated"),
        "lines": "{}-{}".format(*shown.lines),
        "sha256": source.sha256,
        "receipt": shown.receipt,
        **({"next": shown.next} if shown.next else {}),
    }
    title = _title(source, shown.date, shown.heading)
    return {"id": id, "title": title, "text": shown.text, "url": _url(id), "metadata": metadata}


def _title(source: Source, day: object, heading: str) -> str:
    return " · ".join(filter(None, (str(day or "undated"), f"{source.store}/{source.path}", heading)))


def _url(id: str) -> str:
    return f"{EXPLORER}?id={id}"
