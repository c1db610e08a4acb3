"""An agent's process, in a temporary folder. Neither outlives its use, and nor do the agent's own children."""

import asyncio
import os
import signal
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from tempfile import TemporaryDirectory

from acp import default_environment
from attrs import define

from qingtian_adapters.config import Analyst
from qingtian_adapters.home import cause
from qingtian_core import Code, Fault
from qingtian_core.masking import MASK, mask

_LINE_BYTES = 16 * 1024 * 1024
_LAST_WORDS_BYTES = 2_000
_GRACE_SECONDS = 1
_SHORTEST_SECRET = 8


@define
class AgentProcess:
    analyst: Analyst
    folder: str
    process: asyncio.subprocess.Process
    _stderr: bytes = b""

    @property
    def last_words(self) -> str:
        """Without its first line if that was cut, since half a secret is not recognised."""
        text = self._stderr.decode(errors="replace")
        return self.masked(text.partition("\n")[2] if len(self._stderr) == _LAST_WORDS_BYTES else text).strip()

    def masked(self, text: str) -> str:
        for value in (os.environ.get(name, "") for name in self.analyst.env):
            text = text.replace(value, MASK) if len(value) >= _SHORTEST_SECRET else text
        return mask(text)

    async def listen(self) -> None:
        """A full pipe would stop the agent."""
        while self.process.stderr and (data := await self.process.stderr.read(1 << 16)):
            self._stderr = (self._stderr + data)[-_LAST_WORDS_BYTES:]


@asynccontextmanager
async def started(analyst: Analyst) -> AsyncIterator[AgentProcess]:
    """The SDK's own launcher cannot give the agent a process group, without which `npx` leaves its child behind."""
    passed_on = {name: os.environ[name] for name in analyst.env if name in os.environ}
    program = os.path.expanduser(analyst.command[0])
    with TemporaryDirectory(prefix="qingtian-analysis-", ignore_cleanup_errors=True) as folder:
        try:
            process = await asyncio.create_subprocess_exec(
                program,
                *analyst.command[1:],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=default_environment() | passed_on,
                limit=_LINE_BYTES,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            why = cause(error) if isinstance(error, OSError) else error
            message = f"{analyst.name} cannot be started ({why}). Install it, or correct its command in config.toml."
            raise Fault(Code.AGENT_NOT_STARTED, message) from error
        agent = AgentProcess(analyst, folder, process)
        listening = asyncio.create_task(agent.listen())
        try:
            yield agent
        finally:
            await _end(process, listening)


async def _end(process: asyncio.subprocess.Process, listening: asyncio.Task[None]) -> None:
    assert process.stdin is not None
    process.stdin.close()
    ended = asyncio.gather(process.wait(), listening)
    for each in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, each)
        with suppress(asyncio.CancelledError):  # Its caller is on the way out already.
            await asyncio.wait([ended], timeout=_GRACE_SECONDS)
    ended.cancel()
