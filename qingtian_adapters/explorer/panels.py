"""An analysis in the page. It lasts exactly as long as the response that streams its events, one JSON line each."""

import asyncio
import secrets
from collections.abc import Mapping
from html import escape
from typing import Any

from starlette.types import Receive, Scope, Send

from qingtian_adapters.acp.analysis import Analysis
from qingtian_adapters.acp.conversation import Conversation, Permission, conversation_with
from qingtian_adapters.acp.settings import Setting
from qingtian_adapters.config import Analyst
from qingtian_adapters.crashes import report_crash
from qingtian_adapters.explorer.rendering import render
from qingtian_adapters.links import link_to
from qingtian_adapters.wire import to_json
from qingtian_core import Code, QingtianError, Refusal, Shown
from qingtian_core.admission import crash_problem
from qingtian_core.explore.analysis import citations
from qingtian_core.explore.service import Exploring

_FRAME_SECONDS, _PULSE_SECONDS = 0.05, 15
_CHARACTERS_A_SECOND = 200_000
"""The whole reply is rendered again for each frame, so frames come less often as it grows."""
_HEADERS = [(b"content-type", b"application/x-ndjson"), (b"cache-control", b"no-store"), (b"x-accel-buffering", b"no")]


class Panel:
    def __init__(
        self, analyst: Analyst, exploring: Exploring, subject: Mapping[str, object], registry: dict[str, Any]
    ) -> None:
        self._analyst, self._exploring, self._subject, self._registry = analyst, exploring, subject, registry
        self._key = secrets.token_urlsafe(16)
        registry[self._key] = self
        self._events: asyncio.Queue[dict[str, object] | None] = asyncio.Queue()
        self._orders: asyncio.Queue[Mapping[str, object]] = asyncio.Queue()
        self._analysis: Analysis | None = None
        self._answer: asyncio.Future[str | None] | None = None
        self._busy, self._reply, self._asked = False, "", 0
        self._frame: asyncio.TimerHandle | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        talking = asyncio.create_task(self._talk())
        others = [asyncio.create_task(self._stream(send)), asyncio.create_task(_disconnected(receive))]
        try:
            await asyncio.wait(others, return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._registry[self._key]
            for task in (talking, *others):
                task.cancel()
            await asyncio.wait([talking, *others])

    def end(self) -> None:
        self._events.put_nowait(None)

    async def order(self, order: Mapping[str, object]) -> None:
        if "permit" in order:
            if self._answer and not self._answer.done() and order.get("asked") == self._asked:
                self._answer.set_result(str(order["permit"]))
        elif "cancel" in order:
            if self._analysis and self._busy:
                await self._analysis.cancel()
        elif self._busy:
            raise Refusal(Code.TOO_MANY_CALLS, "The agent is still replying. Wait, or stop it.")
        else:
            self._busy = "send" in order
            self._orders.put_nowait(order)

    def said(self, text: str) -> None:
        self._reply += text
        if text and self._frame is None:
            delay = _FRAME_SECONDS + len(self._reply) / _CHARACTERS_A_SECOND
            self._frame = asyncio.get_running_loop().call_later(delay, self._show_reply)

    def did(self, title: str) -> None:
        self._tell("tool", title=title)

    def settings_changed(self, settings: Mapping[str, Setting], mode: str | None) -> None:
        self._events.put_nowait({"event": "settings", "settings": dict(settings), "mode": mode})

    async def permit(self, permission: Permission) -> str | None:
        self._asked += 1
        self._answer = asyncio.get_running_loop().create_future()
        self._tell("permission", permission=permission, asked=self._asked)
        try:
            return await self._answer
        finally:
            self._tell("permitted")

    async def _talk(self) -> None:
        try:
            async with conversation_with(self._analyst, self) as conversation:
                self._analysis = Analysis(conversation, self._exploring.release, self._subject, self._on_release)
                self._tell("ready", key=self._key)
                while True:
                    await self._carry_out(await self._orders.get(), conversation, self._analysis)
        except QingtianError as error:
            self._tell("ended", error=error.problem, details=getattr(error, "details", ""))
        except Exception as error:  # noqa: BLE001 - the page must hear that it is over
            report_crash(error)
            self._tell("ended", error=crash_problem(error))
        self.end()

    async def _carry_out(self, order: Mapping[str, object], conversation: Conversation, analysis: Analysis) -> None:
        try:
            if "send" in order:
                stop = await analysis.ask(str(order["send"]))
                self._tell("stopped", reason=stop)
            else:
                await conversation.choose(str(order.get("choose")), str(order.get("value")))
        except Refusal as refusal:
            self._tell("refused", error=refusal.problem)
        finally:
            self._busy = self._busy and "send" not in order

    def _on_release(self, sent: Shown) -> None:
        self._tell("sent", receipt=sent.receipt)

    def _tell(self, event: str, **fields: object) -> None:
        """Whatever is said next is a new message."""
        if self._frame:
            self._frame.cancel()
            self._show_reply()
        self._reply = ""
        self._events.put_nowait({"event": event, **fields})

    def _show_reply(self) -> None:
        self._frame = None
        text = self._reply.encode(errors="replace").decode()
        html = render(text, marked_up=self._with_citations) or f"<pre>{self._with_citations(text)}</pre>"
        self._events.put_nowait({"event": "reply", "html": html})

    def _with_citations(self, text: str) -> str:
        sent = self._analysis.sent if self._analysis else None
        if not (sent and sent.source and sent.lines):
            return escape(text)
        html, done = list[str](), 0
        for place, lines in citations(text, sent.lines):
            link = escape(link_to(sent.source.id, lines, sent.source.sha256))
            html += escape(text[done : place.start]), f'<a class="cite" href="{link}">{text[place]}</a>'
            done = place.stop
        return "".join(html) + escape(text[done:])

    async def _stream(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        while True:
            try:
                event = await asyncio.wait_for(self._events.get(), _PULSE_SECONDS)
            except TimeoutError:  # Only a write shows that a page is gone with its network.
                event = {"event": "pulse"}
            body = (to_json(event) + "\n").encode(errors="replace") if event else b""
            await send({"type": "http.response.body", "body": body, "more_body": event is not None})
            if event is None:
                return


async def _disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
