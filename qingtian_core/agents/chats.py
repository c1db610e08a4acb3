"""A chat as the text that is shown and cited: each message under a line that says who spoke, and when."""

import re
from collections.abc import Sequence
from datetime import datetime, tzinfo

from attrs import frozen

from qingtian_core import limits
from qingtian_core.agents.projects import project_at
from qingtian_core.masking import mask, mask_name
from qingtian_core.patterns import regex
from qingtian_core.records.dating import UNDATED, DateBasis, dating_at
from qingtian_core.records.sections import Division, Section
from qingtian_core.scopes import Basis, Evidence, Scope, Scoping, Speaker

CHAT_FORMAT = "chat/1"
OUR_PROMPT = "[Qingtian analysis]"
"""Opens what we send to an agent. Its host saves that as the person's words, which they are not."""

_LIKE_A_LABEL = regex(r"^(?=\[(?:user|assistant)\b)", re.MULTILINE | re.IGNORECASE)


@frozen
class Message:
    speaker: Speaker
    time: datetime | None
    text: str
    folder: str | None = None
    """The host's working folder."""
    title: str = ""
    """The chat's. A model wrote it, so it is shown and never searched."""


def transcribe(
    messages: Sequence[Message], zone: tzinfo, home: str | None, otherwise: Scoping
) -> tuple[list[str], Division]:
    """The lines are masked. No message can pass off a line of its own as the start of another."""
    lines: list[str] = []
    sections = []
    scopings: dict[str | None, Scoping] = {None: otherwise}
    for message in messages:
        dating = dating_at(message.time, zone, DateBasis.MESSAGE) if message.time else UNDATED
        when = f"{dating.day} {dating.clock:%H:%M}" if dating.day else "undated"
        if (folder := message.folder) is not None and folder not in scopings:
            shown = mask_name(folder)
            scopings[folder] = Scoping(
                Scope.PROJECT, project_at(shown, home), Evidence.of(Basis.SOURCE_DECLARED, shown)
            )
        heading = f"{message.speaker.label}, {when}"
        titled = f"{heading}, {mask_name(message.title)}"[: limits.HEADING_CHARACTERS] if message.title else heading
        first = len(lines) + 1
        sections.append(
            Section(first, first + 1, 1, titled, dating=dating, scoping=scopings[folder], speaker=message.speaker)
        )
        lines += f"[{heading}]", *_LIKE_A_LABEL.sub(r"\\", mask(message.text)).split("\n"), ""
    return lines[:-1] or [""], Division(UNDATED, sections, otherwise, zoned=True)
