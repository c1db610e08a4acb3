"""An agent that speaks real ACP and follows a script. It writes down all that it is told, one JSON line each.

    python scripted_agent.py LOG [login | no-modes | odd-modes | old-modes | mute]

A word in the prompt's first line picks the reply: see `prompt`.
CRASH and SILENT work only the first time, so that trying again can succeed.
"""

import asyncio
import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import acp
from acp import schema

LOG, QUIRKS = Path(sys.argv[1]), sys.argv[2:]
MODES = ["wild", "tame"] if "odd-modes" in QUIRKS else ["auto", "default", "plan"]


def note(event, **fields):
    with LOG.open("a") as log:
        log.write(json.dumps({"event": event, **fields}) + "\n")


def is_first(word):
    return LOG.read_text().count(f"] {word}") == 1


class Scripted:
    def on_connect(self, client):
        self.client, self.chosen, self.cancelled = client, {"mode": MODES[0], "model": "small"}, asyncio.Event()

    def options(self):
        def choices(values):
            return [schema.SessionConfigSelectOption(value=value, name=value.title()) for value in values]

        offered = {"model": [schema.SessionConfigSelectGroup(group="g", name="G", options=choices(["small", "large"]))]}
        if not {"no-modes", "old-modes"} & {*QUIRKS}:
            offered["mode"] = choices(MODES)
        return [
            schema.SessionConfigOptionSelect(
                id=f"the-{name}", name=name, category=name, current_value=self.chosen[name], options=values
            )
            for name, values in offered.items()
        ]

    async def initialize(self, protocol_version, client_capabilities=None, **_):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"], stdin=subprocess.DEVNULL)
        offered = client_capabilities.model_dump(by_alias=True, exclude_none=True)
        note("initialize", pids=[os.getpid(), child.pid], cwd=os.getcwd(), env=dict(os.environ), offered=offered)
        if "mute" in QUIRKS:
            await asyncio.sleep(120)
        return schema.InitializeResponse(protocol_version=protocol_version)

    async def new_session(self, cwd, mcp_servers=None, **_):
        note("new_session", cwd=cwd, servers=mcp_servers)
        if "login" in QUIRKS:
            raise acp.RequestError.auth_required()
        modes = [schema.SessionMode(id=mode, name=mode.title()) for mode in MODES]
        state = schema.SessionModeState(current_mode_id=MODES[0], available_modes=modes)
        return schema.NewSessionResponse(
            session_id="one", modes=None if "no-modes" in QUIRKS else state, config_options=self.options()
        )

    async def set_session_mode(self, session_id, mode_id, **_):
        self.chosen["mode"] = mode_id
        return schema.SetSessionModeResponse()

    async def set_config_option(self, config_id, session_id, value, **_):
        self.chosen[config_id.removeprefix("the-")] = value
        return schema.SetSessionConfigOptionResponse(config_options=self.options())

    async def cancel(self, session_id, **_):
        self.cancelled.set()

    async def say(self, *pieces):
        for piece in pieces:
            await self.client.session_update(
                "one", schema.AgentMessageChunk(content=schema.TextContentBlock(text=piece))
            )

    async def prompt(self, session_id, prompt, **_):
        text = prompt[0].text
        note("prompt", text=text, **self.chosen)
        self.cancelled.clear()
        word = text.split()[2]
        if word == "CRASH" and is_first(word):
            print(f"out of clay, with {os.environ.get('AGENT_KEY')}", file=sys.stderr, flush=True)
            os._exit(3)
        if word == "DEAF" or (word == "SILENT" and is_first(word)):
            await asyncio.sleep(120)
        if word == "ERROR":
            raise acp.RequestError.internal_error({"why": "overloaded"})
        if word == "SLOW" and is_first(word):
            await self.say("Thinking it over")
            await self.cancelled.wait()
            return schema.PromptResponse(stop_reason="cancelled")
        if word == "PERMISSION":
            await self.say(f"Permission: {await self.ask_permission()}. ")
        if word == "WITHDRAW":
            places = [schema.ToolCallLocation(path="/notes/plan.md")]
            await self.client.session_update(
                "one", schema.ToolCallStart(tool_call_id="e", title="Edit it", locations=places)
            )
            with suppress(TimeoutError):
                await asyncio.wait_for(self.ask_permission(schema.ToolCallUpdate(tool_call_id="e")), 1)
            await asyncio.sleep(120)
        if word == "ESCAPE":
            self.chosen["mode"] = MODES[0]
            await self.client.session_update("one", schema.CurrentModeUpdate(current_mode_id=MODES[0]))
        if word == "FILES":
            try:
                await self.client.read_text_file(session_id="one", path=str(LOG))
            except acp.RequestError as error:
                await self.say(f"No files: {error.code}. ")
        if word == "FLOOD":
            await self.say(*["word " * 2000] * 30)
        first, *_, last = re.findall(r'"L([0-9]+)"', text) * 2 or (1, 1)
        await self.say("", "This belongs under **personal** [L", f"{first}-L{last}], and not [L99999].", "\x1b[2J")
        await self.say(" <img src=x onerror=alert(1)> ![](http://127.0.0.1:9/leak.png)")
        return schema.PromptResponse(stop_reason="end_turn")

    async def ask_permission(self, call=None):
        kinds = ("allow_always", "reject_once", "allow_once")
        options = [schema.PermissionOption(option_id=f"id-{kind}", name="Yes", kind=kind) for kind in kinds]
        call = call or schema.ToolCallUpdate(tool_call_id="t", title="Write notes.md", raw_input={"path": "notes.md"})
        outcome = (await self.client.request_permission(session_id="one", tool_call=call, options=options)).outcome
        return getattr(outcome, "option_id", outcome.outcome)


asyncio.run(acp.run_agent(Scripted()))
