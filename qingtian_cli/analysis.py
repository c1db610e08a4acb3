"""An analysis in a terminal. The reply goes to stdout, and all else to stderr."""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import Mapping

from attrs import frozen

from qingtian_adapters.acp.analysis import Analysis, found
from qingtian_adapters.acp.conversation import AgentFault, Permission, conversation_with
from qingtian_adapters.acp.settings import MODE, Setting
from qingtian_adapters.config import Analyst
from qingtian_cli import terminal
from qingtian_cli.command import EXIT_CODES
from qingtian_cli.views.answer import shown_header
from qingtian_core import Shown, Status
from qingtian_core.explore.analysis import citations
from qingtian_core.explore.service import Exploring
from qingtian_core.masking import mask_name

_YES = ("y", "yes", "是")


@frozen
class Order:
    id: str
    lines: str | None
    request: str
    choices: Mapping[str, str]
    is_confirmed: bool


def analyse(analyst: Analyst, exploring: Exploring, order: Order) -> int:
    """Returns the exit code."""
    subject = {"id": order.id, "lines": order.lines}
    preview = exploring.preview(subject)
    if preview.status is Status.NO_MATCH:
        _tell(shown_header(preview))
        return EXIT_CODES[preview.status]
    found(preview)
    logging.getLogger().addHandler(logging.NullHandler())  # The SDK would print a traceback for each stray line.
    try:
        return EXIT_CODES[asyncio.run(_Terminal(analyst, exploring, order, preview).run())]
    except asyncio.CancelledError:
        return EXIT_CODES[Status.FAILED]


class _Terminal:
    def __init__(self, analyst: Analyst, exploring: Exploring, order: Order, preview: Shown) -> None:
        assert preview.source is not None
        self._analyst, self._exploring, self._order, self._preview = analyst, exploring, order, preview
        self._source = preview.source
        self._request, self._is_confirmed, self._reply = order.request, order.is_confirmed, ""
        self._replying: Analysis | None = None
        self._cancelling: asyncio.Task[None] | None = None
        self._typed = b""

    async def run(self) -> Status:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task is not None
        for each in (signal.SIGTERM, signal.SIGHUP):
            loop.add_signal_handler(each, task.cancel)
        loop.add_signal_handler(signal.SIGINT, lambda: self._stop_the_reply() or task.cancel())
        while True:
            try:
                return await self._converse()
            except AgentFault as fault:
                self._end_the_line()
                _tell(terminal.verdict(Status.FAILED, str(fault)), *map(terminal.dim, fault.details.splitlines()[-8:]))
            if (await self._input("Try again? [y/N] ")).lower() not in _YES:
                return Status.FAILED

    def said(self, text: str) -> None:
        self._reply += text
        terminal.print_text(text)

    def did(self, title: str) -> None:
        self._end_the_line()
        _tell(terminal.dim(f"Tool: {title}"))

    def settings_changed(self, settings: Mapping[str, Setting], mode: str | None) -> None:
        pass

    async def permit(self, permission: Permission) -> str | None:
        self._end_the_line()
        _tell(terminal.bold(f"{self._analyst.name} asks for permission: {permission.title}"), permission.detail)
        kind = "allow_once" if (await self._input("Allow it once? [y/N] ")).lower() in _YES else "reject_once"
        return next((id for id, its_kind in permission.options if its_kind == kind), None)

    async def _converse(self) -> Status:
        async with conversation_with(self._analyst, self) as conversation:
            for category, value in self._order.choices.items():
                await conversation.choose(category, value)
            await conversation.hold_back()
            self._list(conversation.settings)
            if not self._is_confirmed and (await self._input("Send it? [y/N] ")).lower() not in _YES:
                _tell(terminal.verdict(Status.REFUSED, "Nothing was sent. Answer y, or give --yes."))
                return Status.REFUSED
            self._is_confirmed = True
            subject = {"id": self._order.id, "lines": self._order.lines, "sha256": self._source.sha256}
            analysis = Analysis(conversation, self._exploring.release, subject)
            while True:
                status = await self._turn(analysis)
                self._request = await self._input("Follow-up, or nothing to end: ")
                if not self._request:
                    return status

    def _list(self, settings: Mapping[str, Setting]) -> None:
        size = len(self._preview.text.encode(errors="replace"))
        rows = [("To", self._analyst.name), ("Request", mask_name(self._request))]
        for category, setting in settings.items():
            rows.append((category.title(), mask_name(f"{setting.current}  (offered: {', '.join(setting.choices)})")))
        rows += [("Mode", "it offers none, so nothing holds it back")] * (MODE not in settings)
        _tell(*terminal.table([*rows, ("Lines", f"{shown_header(self._preview)}  {size:,} bytes, masked")]))

    async def _turn(self, analysis: Analysis) -> Status:
        self._reply, self._replying = "", analysis
        try:
            stop = await analysis.ask(self._request)
        finally:
            self._replying = None
        self._end_the_line()
        cited = dict.fromkeys(lines for _, lines in citations(self._reply, self._preview.lines or (0, 0)))
        _tell(*(terminal.dim(f"qt show {self._source.id} --lines {first}-{last}") for first, last in cited))
        if analysis.sent:
            _tell(terminal.dim(f"This is an agent's opinion, and no record. Receipt {analysis.sent.receipt}"))
        if stop != "end_turn":
            _tell(terminal.verdict(Status.PARTIAL, f"The reply stopped early: {stop}."))
        return Status.FOUND if stop == "end_turn" else Status.PARTIAL

    def _stop_the_reply(self) -> bool:
        if self._replying is None or (self._cancelling and not self._cancelling.done()):
            return False
        self._cancelling = asyncio.create_task(self._replying.cancel())
        return True

    def _end_the_line(self) -> None:
        if self._reply and not self._reply.endswith("\n"):
            self.said("\n")

    async def _input(self, prompt: str) -> str:
        """Empty at the end of the input. No thread waits for it, so that cancelling leaves none behind."""
        terminal.print_text(prompt, to_stderr=True)
        while sys.stdin and b"\n" not in self._typed:
            await _readable(sys.stdin.fileno())
            if not (data := os.read(sys.stdin.fileno(), 4096)):
                break
            self._typed += data
        line, _, self._typed = self._typed.partition(b"\n")
        if not (sys.stdin and sys.stdin.isatty()):
            _tell("")
        return line.decode(errors="replace").strip()


async def _readable(descriptor: int) -> None:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    try:
        loop.add_reader(descriptor, ready.set)
    except PermissionError:  # A file is always ready, and cannot be polled.
        return
    try:
        await ready.wait()
    finally:
        loop.remove_reader(descriptor)


def _tell(*lines: str) -> None:
    terminal.print_lines(lines, to_stderr=True)
