"""One session with one agent. It is offered no file, terminal or MCP server, and is held in its strictest mode."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Mapping
from contextlib import asynccontextmanager, suppress
from time import monotonic
from typing import Any, Protocol, TypeVar, cast

import acp
from acp import schema
from attrs import evolve, frozen
from pydantic import ValidationError

from qingtian_adapters.acp.process import AgentProcess, started
from qingtian_adapters.acp.settings import MODE, Setting, from_modes, from_options
from qingtian_adapters.config import Analyst
from qingtian_core import Code, Fault, Refusal
from qingtian_core.arguments import quoted
from qingtian_core.explore.analysis import most_restrictive
from qingtian_core.masking import mask_name, printable
from qingtian_core.version import __version__

T = TypeVar("T")
REPLY_CHARACTERS = 200_000
_LOGIN_NEEDED = -32000
_CANCEL_SECONDS = 5
_LOOK_SECONDS = 0.1
_DETAIL_CHARACTERS = 2_000


@frozen
class Permission:
    title: str
    detail: str
    options: tuple[tuple[str, str], ...]
    """Each one's id and kind. None lasts beyond this request, since an agent would keep that in its own settings."""


class Listener(Protocol):
    def said(self, text: str) -> None: ...

    def did(self, title: str) -> None: ...

    def settings_changed(self, settings: Mapping[str, Setting], mode: str | None) -> None: ...

    async def permit(self, permission: Permission) -> str | None:
        """The id of the option that the user chose."""


class AgentFault(Fault):
    details = ""


@asynccontextmanager
async def conversation_with(analyst: Analyst, listener: Listener) -> AsyncIterator["Conversation"]:
    async with started(analyst) as agent:
        conversation = Conversation(agent, listener)
        try:
            await conversation.open()
            yield conversation
        finally:
            await conversation.close()


class Conversation:
    def __init__(self, agent: AgentProcess, listener: Listener) -> None:
        self._agent, self._listener, self._name = agent, listener, agent.analyst.name
        self._connection = acp.connect_to_agent(cast(acp.Client, self), agent.process.stdin, agent.process.stdout)
        self._session = ""
        self._heard, self._cancelled_at, self._said = monotonic(), 0.0, 0
        self._permissions: set[asyncio.Task[str | None]] = set()
        self._tools: dict[str, dict[str, Any]] = {}
        self._one_question = asyncio.Lock()
        self.settings: dict[str, Setting] = {}
        self.mode: str | None = None
        """The one that it is put back into before each prompt."""

    async def open(self) -> None:
        us = schema.Implementation(name="qingtian", version=__version__)
        nothing = schema.ClientCapabilities()
        hello = await self._patiently(self._connection.initialize(acp.PROTOCOL_VERSION, nothing, us))
        if hello.protocol_version != acp.PROTOCOL_VERSION:
            raise self._fault(Code.AGENT_ERROR, "speaks another version of ACP. Upgrade it, or Qingtian.")
        session = await self._patiently(self._connection.new_session(cwd=self._agent.folder, mcp_servers=[]))
        self._session = session.session_id
        self.settings = from_modes(session.modes) | from_options(session.config_options)
        modes = self.settings.get(MODE)
        if mode := self._agent.analyst.mode or (modes and most_restrictive(list(modes.choices))):
            await self.choose(MODE, mode)
        self._listener.settings_changed(self.settings, self.mode)

    async def close(self) -> None:
        for waiting in self._permissions:
            waiting.cancel()
        with suppress(Exception):  # It repeats whatever ended the connection, which has been reported.
            await self._connection.close()

    async def choose(self, category: str, value: str) -> None:
        setting = self.settings.get(category)
        if setting is None or value not in setting.choices:
            offered = f"Use one of: {mask_name(', '.join(setting.choices))}." if setting else "Leave it out."
            raise Refusal(Code.INVALID_ARGUMENT, f"{self._name} has no {quoted(category)} “{quoted(value)}”. {offered}")
        self.settings[category] = evolve(setting, current=value)
        try:
            if setting.option is None:
                await self._patiently(self._connection.set_session_mode(session_id=self._session, mode_id=value))
            else:
                change = self._connection.set_config_option(
                    config_id=setting.option, session_id=self._session, value=value
                )
                self.settings |= from_options((await self._patiently(change)).config_options)
        except Fault:
            self.settings[category] = setting
            raise
        self.mode = value if category == MODE else self.mode
        self._listener.settings_changed(self.settings, self.mode)

    async def hold_back(self) -> None:
        """Call before each prompt: an agent can change its own mode, and a change of model can too."""
        if self.mode and self.settings[MODE].current != self.mode:
            await self.choose(MODE, self.mode)
        if MODE in self.settings and self.settings[MODE].current != self.mode:
            modes = mask_name(", ".join(self.settings[MODE].choices))
            message = f"{self._name} is not known to be in a safe mode, so nothing was sent. Choose one of: {modes}."
            raise Refusal(Code.AGENT_MODE_UNKNOWN, message)

    async def ask(self, prompt: str) -> str:
        """Returns why the reply stopped."""
        self._said, self._cancelled_at, self._tools = 0, 0, {}
        try:
            reply = self._connection.prompt(
                session_id=self._session, prompt=[schema.TextContentBlock(type="text", text=prompt)]
            )
            return (await self._patiently(reply)).stop_reason
        finally:
            self._cancelled_at = 0

    async def cancel(self) -> None:
        self._cancelled_at = self._cancelled_at or monotonic()
        with suppress(ConnectionError):  # The prompt that waits reports it.
            await self._connection.cancel(session_id=self._session)
        for waiting in self._permissions:
            waiting.cancel()

    # The two methods that the agent may call.

    async def session_update(self, session_id: str, update: object, **_: Any) -> None:
        self._heard = monotonic()
        if isinstance(update, schema.AgentMessageChunk) and isinstance(update.content, schema.TextContentBlock):
            self._said += len(update.content.text)
            if self._said <= REPLY_CHARACTERS:
                self._listener.said(printable(update.content.text))
        elif isinstance(update, schema.ToolCallStart | schema.ToolCallProgress):
            self._known_of(update)
            if isinstance(update, schema.ToolCallStart):
                self._listener.did(mask_name(update.title)[:_DETAIL_CHARACTERS])
        elif isinstance(update, schema.CurrentModeUpdate) and MODE in self.settings:
            self.settings[MODE] = evolve(self.settings[MODE], current=update.current_mode_id)
        elif isinstance(update, schema.ConfigOptionUpdate):
            self.settings |= from_options(update.config_options)
            self._listener.settings_changed(self.settings, self.mode)

    async def request_permission(
        self, session_id: str, tool_call: schema.ToolCallUpdate, options: list[schema.PermissionOption], **_: Any
    ) -> schema.RequestPermissionResponse:
        once = {option.kind: option.option_id for option in reversed(options) if option.kind.endswith("_once")}
        known = dict(self._known_of(tool_call))
        title = known.pop("title", "")
        detail = json.dumps(known, ensure_ascii=False, indent=1) if known else ""
        permission = Permission(
            mask_name(title)[:_DETAIL_CHARACTERS],
            printable(detail),  # In full and unmasked: the user allows exactly this.
            tuple((id, kind) for kind, id in sorted(once.items())),
        )
        chosen = None
        async with self._one_question:
            if not self._cancelled_at:
                waiting = asyncio.create_task(self._listener.permit(permission))
                self._permissions.add(waiting)
                try:
                    await asyncio.wait([waiting])
                    chosen = None if waiting.cancelled() else waiting.result()
                finally:  # The agent may withdraw its request.
                    waiting.cancel()
                    self._permissions.discard(waiting)
                    self._heard = monotonic()
        if chosen is None or chosen not in once.values():
            return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))
        return schema.RequestPermissionResponse(outcome=schema.AllowedOutcome(outcome="selected", option_id=chosen))

    def _known_of(self, call: schema.ToolCallStart | schema.ToolCallProgress | schema.ToolCallUpdate) -> dict[str, Any]:
        """Each message about a tool call gives only what has changed."""
        told = call.model_dump(
            mode="json", include={"title", "kind", "raw_input", "locations", "content"}, exclude_none=True
        )
        known = self._tools.setdefault(call.tool_call_id, {})
        known |= {name: value for name, value in told.items() if value}
        return known

    async def _patiently(self, request: Awaitable[T]) -> T:
        """Waits for as long as the agent keeps talking, or the user keeps thinking."""
        self._heard, task = monotonic(), asyncio.ensure_future(request)
        try:
            while not (await asyncio.wait([task], timeout=_LOOK_SECONDS))[0]:
                self._check()
            self._check_length()
            return task.result()
        except acp.RequestError as error:
            if error.code == _LOGIN_NEEDED:
                step = "Log in with its own command, or name its key's variable under env in config.toml."
                raise self._fault(Code.AGENT_LOGIN_NEEDED, f"needs a login. {step}", error) from error
            raise self._fault(
                Code.AGENT_ERROR, "reported an error. Try again, or choose another model.", error
            ) from error
        except (ConnectionError, ValidationError) as error:
            await asyncio.sleep(_LOOK_SECONDS)  # For its last words.
            raise self._crashed() from error
        finally:
            task.cancel()

    def _check(self) -> None:
        seconds, now = self._agent.analyst.timeout_seconds, monotonic()
        self._check_length()
        if self._agent.process.returncode is not None:  # A child may still hold its pipe.
            raise self._crashed()
        if self._cancelled_at and now > self._cancelled_at + _CANCEL_SECONDS:
            raise self._fault(Code.AGENT_TIMED_OUT, "did not stop when it was told to, and was ended. Try again.")
        if not self._permissions and now > self._heard + seconds:
            step = "Try again, or raise its timeout_seconds in config.toml."
            raise self._fault(Code.AGENT_TIMED_OUT, f"was silent for {seconds} seconds, and was ended. {step}")

    def _check_length(self) -> None:
        if self._said > REPLY_CHARACTERS:
            raise self._fault(Code.AGENT_ERROR, f"wrote past the cap of {REPLY_CHARACTERS:,} characters. Ask for less.")

    def _crashed(self) -> AgentFault:
        return self._fault(Code.AGENT_CRASHED, "stopped unexpectedly. Try again, or run its command by hand.")

    def _fault(self, code: Code, what: str, error: acp.RequestError | None = None) -> AgentFault:
        fault = AgentFault(code, f"{self._name} {what}")
        reported = self._agent.masked(f"{error.code} {error} {error.data or ''}")[:_DETAIL_CHARACTERS] if error else ""
        fault.details = f"{reported}\n{self._agent.last_words}".strip()
        return fault
