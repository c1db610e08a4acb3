"""Reads a ChatGPT export, one conversation at a time."""

import json
import re
import zlib
from collections.abc import Generator, Iterator
from datetime import datetime
from fnmatch import fnmatchcase
from io import TextIOWrapper
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from qingtian_adapters.chats.blocks import may_hide_words, texts_in, time_at
from qingtian_adapters.chats.spool import Part, Unpacked
from qingtian_adapters.chats.unpacking import TOO_LARGE, Packed, Packer, Steps
from qingtian_core import limits
from qingtian_core.agents.chats import Message
from qingtian_core.patterns import regex
from qingtian_core.problems import Code, Fault, Problem
from qingtian_core.scopes import Speaker

CONVERSATIONS = ("conversations.json", "conversations-*.json")
_NOT_TYPED = ("user_editable_context", "model_editable_context", "app_pairing_content")
_WINDOW = 1024 * 1024
_BETWEEN = regex(r"[\s,]*+")
_NONE_INSIDE = Problem(Code.UNSUPPORTED_FORMAT, "It holds no conversations.json, so it is no ChatGPT export. Unzip it.")
_UNKNOWN = Problem(Code.UNSUPPORTED_FORMAT, "Some of it is in no format of export that is known. Upgrade Qingtian.")
_BROKEN = Problem(Code.DOCUMENT_BROKEN, "It is cut short, damaged or encrypted. Download or unzip it again.")
_TOO_LONG = Problem(
    Code.FILE_TOO_LARGE, f"It is damaged, or one conversation is past the cap of {limits.RECORD_BYTES >> 20} MiB."
)


def unpack(packed: Packed) -> Steps:
    """What comes before a fault is kept."""
    parts: dict[str, tuple[Part, ...]] = {}
    problem = None
    try:
        for stream in _streams(packed):
            problem = (yield from _take_all(stream, packed, parts)) or problem
    except Fault as fault:
        if fault.problem.code is Code.INDEX_UNAVAILABLE:
            raise
        problem = fault.problem
    except (BadZipFile, zlib.error, EOFError, RuntimeError):  # The last is for a password, or an unusual method.
        problem = _BROKEN
    return Unpacked(tuple(part for each in parts.values() for part in each), problem)


def _streams(packed: Packed) -> Iterator[IO[bytes]]:
    if packed.path.endswith(".json"):
        yield packed.file
        return
    with ZipFile(packed.file) as archive:
        members = [
            member
            for member in archive.infolist()
            if any(fnmatchcase(member.filename.rpartition("/")[2], name) for name in CONVERSATIONS)
        ]
        if not members or sum(member.file_size for member in members) > limits.CHAT_BYTES:
            raise Fault.of(TOO_LARGE if members else _NONE_INSIDE)
        for member in members:
            with archive.open(member) as stream:
                yield stream


def _take_all(
    stream: IO[bytes], packed: Packed, parts: dict[str, tuple[Part, ...]]
) -> Generator[None, None, Problem | None]:
    problem = None
    for conversation in _elements(stream):
        if isinstance(conversation, dict) and isinstance(conversation.get("mapping"), dict):
            named = conversation.get("conversation_id") or conversation.get("id") or len(parts) + 1
            name = re.sub(r"[^\w-]", "-", str(named))[:64]
            name += f"~{len(parts)}" * (name in parts)
            packer, title = Packer(packed, name), str(conversation.get("title") or "")[: limits.HEADING_CHARACTERS]
            time = time_at(conversation.get("create_time"))
            for node in _live(conversation):
                message, is_whole = _message(node.get("message"), title, time)
                problem = problem if is_whole else _UNKNOWN
                if message:
                    packer.add(message)
                    time = message.time
            parts[name] = packer.finish()
        else:
            problem = _UNKNOWN
        yield
    return problem


def _elements(stream: IO[bytes]) -> Iterator[object]:
    """Of one JSON array. ijson would change, or stop at, the halves of emoji that cut messages leave."""
    text, decoder = TextIOWrapper(stream, "utf-8-sig", "replace"), json.JSONDecoder()
    try:
        window, at = text.read(_WINDOW).lstrip(), 1
        if not window.startswith("["):
            raise Fault.of(_UNKNOWN if window else _BROKEN)
        while True:
            at = between.end() if (between := _BETWEEN.match(window, at)) else at
            if window.startswith("]", at):
                return
            try:
                element, at = decoder.raw_decode(window, at)
            except ValueError:
                if len(window) - at > limits.RECORD_BYTES:
                    raise Fault.of(_TOO_LONG) from None
                if not (more := text.read(max(_WINDOW, (len(window) - at) // 2))):
                    raise Fault.of(_BROKEN) from None
                window, at = window[at:] + more, 0
            else:
                yield element
    finally:
        if not stream.closed:
            text.detach()


def _live(conversation: dict[str, Any]) -> list[dict[str, Any]]:
    """From the root to the current node. Other branches are abandoned edits."""
    nodes = {name: node for name, node in conversation["mapping"].items() if isinstance(node, dict)}
    current, branch = str(conversation.get("current_node")), []
    if current not in nodes:
        leaves = nodes.keys() - {str(node.get("parent")) for node in nodes.values()}
        current = next((name for name in reversed(nodes) if name in leaves), "")
    while node := nodes.pop(current, None):
        branch.append(node)
        current = str(node.get("parent"))
    return branch[::-1]


def _message(message: object, title: str, earlier: datetime | None) -> tuple[Message | None, bool]:
    """With whether all of a person's words were read. One without a time of its own has that of the one before."""
    match message:
        case {"metadata": {"is_visually_hidden_from_conversation": True}}:
            pass
        case {
            "author": {"role": "user" | "assistant" as role},
            "content": {"content_type": "text" | "multimodal_text", "parts": list(parts)},
            **rest,
        } if rest.get("recipient") in ("all", None) and rest.get("channel") != "analysis":
            text, time = "\n".join(texts_in(parts)), time_at(rest.get("create_time"))
            said = Message(Speaker(role), time or earlier, text, None, title) if text else None
            return said, not (role == "user" and may_hide_words(parts))
        case {"author": {"role": "user"}, "content": {"content_type": kind}, **rest}:
            return None, kind in _NOT_TYPED or rest.get("recipient") not in ("all", None)
    return None, True
