"""What the page asks for. Each call hands its arguments to a use case, and adds the HTML of any text."""

import posixpath
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

from qingtian_adapters.acp.analysts import analysts
from qingtian_adapters.agents.discovery import not_added
from qingtian_adapters.audit_trail import find_call
from qingtian_adapters.background import Background
from qingtian_adapters.config import ConfigFile
from qingtian_adapters.explorer.rendering import render
from qingtian_adapters.home import Home
from qingtian_adapters.links import link_to
from qingtian_adapters.wire import to_data
from qingtian_core import Code, Refusal, Source, Status
from qingtian_core.arguments import Parameter, Shape, check
from qingtian_core.explore.service import Exploring
from qingtian_core.ids import source_id
from qingtian_core.service import Arguments


class Calls:
    def __init__(self, home: Home, exploring: Exploring, background: Background) -> None:
        self._home, self._exploring, self._background = home, exploring, background
        self.by_name: dict[str, Callable[[Arguments], object]] = {
            "overview": exploring.overview,
            "branch": exploring.branch,
            "preview": exploring.preview,
            "page": self._page,
            "query": self._query,
            "calendar": self._calendar,
            "receipt": self._receipt,
            "add": self._add,
            "agents": lambda _: {"agents": [analyst.name for analyst in analysts(home)]},
        }

    def today(self) -> str:
        asking = self._exploring.asking
        return str(asking.today(asking.start_call(True)))

    def _page(self, arguments: Arguments) -> object:
        page = self._exploring.page(arguments)
        data = to_data(page)
        if page.source and page.lines and page.source.type.startswith(("markdown", "chat")) and not page.in_a_fence:
            data["html"] = render(page.text, page.lines[0], partial(_beside, page.source))
        return data

    def _query(self, arguments: Arguments) -> object:
        answer: dict[str, Any] = to_data(self._background.transport().query(arguments))
        for part in filter(None, (answer, answer["fallback"], answer["related"])):
            sources = {source["id"]: source for source in part["sources"]}
            for item in part["items"]:
                source = sources[item["source"]]
                is_markdown = source["type"].startswith("markdown") and not item["cut"]
                item["html"] = render(item["text"], item["lines"][0]) if is_markdown else None
                item["link"] = link_to(item["id"], item["lines"], source["sha256"])
        return answer

    def _calendar(self, arguments: Arguments) -> object:
        calendar = self._exploring.calendar(arguments)
        if any(gap.code is Code.INDEXING for gap in calendar.gaps):
            self._background.start()
        return calendar

    def _receipt(self, arguments: Arguments) -> object:
        call = find_call(self._home.audit_log, _text(arguments, "receipt"))
        for source in (call.outcome or {}).get("sources", ()) if call else ():
            source["links"] = [link_to(source["id"], lines, source["sha256"]) for lines in source["lines"] or [None]]
        return {"status": Status.FOUND, **to_data(call)} if call else {"status": Status.NO_MATCH}

    def _add(self, arguments: Arguments) -> object:
        from qingtian_adapters.config_editing import add_discovered

        name = _text(arguments, "store")
        found = [store for store in not_added(ConfigFile(self._home.config).read().stores) if store.name == name]
        if not found:
            raise Refusal(Code.UNKNOWN_STORE, "That store is added already, or is gone. Refresh.")
        add_discovered(self._home, found)
        self._background.start()
        return {"status": Status.FOUND}


def _text(arguments: Arguments, name: str) -> str:
    return str(check((Parameter(name, Shape.TEXT, required=True),), arguments)[name])


def _beside(source: Source, target: str) -> str | None:
    """A link to another file of the same store becomes its id. Whether there is one shows when it is followed."""
    try:
        parts = urlsplit(target)
    except ValueError:
        return None
    path = posixpath.normpath(posixpath.join(posixpath.dirname(source.path), unquote(parts.path)))
    is_inside = parts.path and not (parts.scheme or parts.netloc or path.startswith(("/", "../")))
    return link_to(source_id(source.store, path)) if is_inside else None
