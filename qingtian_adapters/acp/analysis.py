"""The analysis of one fixed snapshot, as the page and the terminal both run it."""

import asyncio
from collections.abc import Callable, Mapping

from qingtian_adapters.acp.conversation import Conversation
from qingtian_core import Code, Refusal, Shown
from qingtian_core.explore.analysis import prompt_for


class Analysis:
    def __init__(
        self,
        conversation: Conversation,
        release: Callable[[Mapping[str, object]], Shown],
        subject: Mapping[str, object],
        on_release: Callable[[Shown], None] = lambda sent: None,
    ) -> None:
        """`subject` has the id, the lines and the digest that the user was shown."""
        self._conversation, self._release, self._subject = conversation, release, subject
        self._on_release = on_release
        self.sent: Shown | None = None
        self._is_known = self._is_cancelled = self._is_asking = False

    async def ask(self, request: str) -> str:
        """An agent may drop a turn that did not finish, so the snapshot goes with each request until one has."""
        self._is_cancelled = False
        prompt = prompt_for(request, None)
        await self._conversation.hold_back()
        sent = self.sent or found(await asyncio.to_thread(self._release, self._subject))
        if self._is_cancelled:
            return "cancelled"
        if self.sent is None:
            self.sent = sent
            self._on_release(sent)
        self._is_asking = True
        try:
            stop = await self._conversation.ask(prompt if self._is_known else prompt_for(request, sent))
        finally:
            self._is_asking = False
        self._is_known = self._is_known or stop == "end_turn"
        return stop

    async def cancel(self) -> None:
        self._is_cancelled = True
        if self._is_asking:
            await self._conversation.cancel()


def found(shown: Shown) -> Shown:
    if shown.raise_for_failure().source is None:
        raise Refusal(Code.UNKNOWN_ID, "No source or entry has this id now. Take one from an answer or `qt sources`.")
    return shown
