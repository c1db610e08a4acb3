"""Each makes one input for a parser of ours from a source of chance, and raises if the parser misbehaves.

Random bytes would never get past a pattern's first word, so inputs are stirred from the formats' own pieces.
"""

import json
import struct
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from qingtian_adapters.agents.hosts import layouts
from qingtian_adapters.chats.spool import Spool
from qingtian_adapters.chats.unpacking import Packed
from qingtian_adapters.explorer.rendering import render
from qingtian_adapters.parsers import messages
from qingtian_adapters.readers.smb.messages import entries_in
from qingtian_core import QingtianError
from qingtian_core.agents.chats import transcribe
from qingtian_core.agents.layouts import AgentStore
from qingtian_core.arguments import Query
from qingtian_core.days import Conventions
from qingtian_core.language import LANGUAGES
from qingtian_core.recall.query import read_query, topic_in
from qingtian_core.records.entries import Record
from qingtian_core.records.profile import profile_of
from qingtian_core.scopes import Scoping
from qingtian_core.search.chunks import chunks_of
from qingtian_core.stores.parsing import parse
from qingtian_core.stores.store import Store
from tests.agents import homes, transcripts
from tests.fakes import KL, NOW, TOKENISER, FakeParser

WORDS = sorted({word for language in LANGUAGES for row in language.words for word in row.spellings.split("|")})
_NUMBERS = "0 1 2 9 12 13 28 29 30 31 32 53 99 366 1899 1900 2026 2099 9999 0001 999999999 二十 十 〇 两 ２ ² ٣"
_DATES = "2026-09-14 2024-02-29 9.14 9/14 9月14日 2026年 2026-W53 2026-09 26-09-14 20260914 23:59 T25:61Z +14:00 Sep Q4"
NUMBERS, DATES = _NUMBERS.split(), _DATES.split()
JOINTS = ["", "", "", " ", " ", *"-/.:,，~()'年月日号周到至\t", "\0", "\u200d", "İ", "ﬃ", "\u0085", "\ud83d"]
STARTS = [
    "",
    "",
    "# ",
    "## ",
    "### ",
    "- ",
    "\t- ",
    "1. ",
    "> ",
    "| ",
    "**",
    "[",
    "- [ ] ",
    "date: ",
    "user: ",
    "assistant: ",
]
LINES = ["", "", "---", "===", "```", "~~~", "## 下一步", "明日计划：", "|---|", "password:", "<div>", "[a]: b"]
VALUES = [
    None,
    True,
    0,
    -1,
    1e308,
    10**30,
    "",
    "user",
    "\ud83d",
    "0001-01-01T00:00:00+23:59",
    [],
    [[]],
    {},
    {"type": []},
]
CONVENTIONS = Conventions(KL)


def _phrase(chance, most=7):
    pools = (WORDS, WORDS, NUMBERS, DATES)
    return "".join(chance.choice(chance.choice(pools)) + chance.choice(JOINTS) for _ in range(chance.randint(1, most)))


def _text(chance, lines):
    return "\n".join(
        chance.choice(lines) if chance.random() < 0.4 else chance.choice(STARTS) + _phrase(chance, 3)
        for _ in range(chance.randint(0, 14))
    )


def question(chance):
    query = Query(query=_phrase(chance))
    yield query.query
    with suppress(QingtianError):
        reading = read_query(query, NOW, CONVENTIONS)
        topic_in(query, reading, TOKENISER)
        assert reading.date_range is None or 1 <= len(reading.asked_days()) <= 3660


def _parsed(store, path, text):
    record, lines = parse(path, text.encode(errors="replace"), Record("0"), store, FakeParser(), None)
    covered = [number for entry in record.entries for number in range(entry.first, entry.last + 1)]
    assert covered == sorted(set(covered)), "entries overlap"
    assert {number for number, line in enumerate(lines, 1) if line.strip()} <= set(covered), "a line is in no entry"
    assert len({entry.key for entry in record.entries}) == len(record.entries)
    profile_of(record)
    list(chunks_of(path, record, lines, TOKENISER))
    render("\n".join(lines))


def day_markers(chance):
    path = "/".join(_phrase(chance, 2) for _ in range(chance.randint(1, 3))).replace("\ud83d", "") + ".md"
    text = _text(chance, LINES).replace("\0", "")
    yield path, text
    _parsed(Store("s", CONVENTIONS), path, text)


def agents_memory(chance):
    path, sample = chance.choice([each for each in _MEMORY if each[0].endswith(".md")])
    layout = layouts()["openclaw" if path.startswith("memory/") else "codex"]
    own = [line + chance.choice(("", "", _phrase(chance, 1))) for line in sample.split("\n")]
    text = _text(chance, LINES + own * 3).replace("\0", "")
    yield path, text
    _parsed(Store("s", CONVENTIONS, agent=AgentStore(layout, "/", home="/home/mei")), path, text)


def _mutated(value, chance):
    if chance.random() < 0.04:
        return chance.choice(VALUES)
    if isinstance(value, dict):
        return {name: _mutated(each, chance) for name, each in value.items() if chance.random() > 0.02}
    return [_mutated(each, chance) for each in value] if isinstance(value, list) else value


def chats(chance):
    layout, rows = chance.choice(list(_CHATS.items()))
    rows = [_mutated(row, chance) for row in (rows[0], *chance.choices(rows, k=6))]
    data = (json.dumps(rows) if layout == "chatgpt" else "\n".join(map(json.dumps, rows))).encode()
    data = data[: chance.randrange(len(data))] if chance.random() < 0.1 else data
    yield layout, data
    with TemporaryDirectory() as folder:
        name = "conversations.json" if layout == "chatgpt" else "a.jsonl"
        (path := Path(folder, name)).write_bytes(data)
        spool = Spool(Path(folder, "spool"))
        with path.open("rb") as file:
            steps = layouts()[layout].unpack(Packed(name, file, len(data), "0", spool, None, ()))
            try:
                while True:
                    next(steps)
            except StopIteration as end:
                spool.finish(name, end.value)
                for part in end.value.parts:
                    transcribe(messages.decoded(spool.part(name, part)), KL, None, Scoping())
        spool.close()


def smb_entries(chance):
    """A page is either rejected, or gives entries that all fit in it."""
    names = [chance.choice(("a.md", "记录.md", "2026-09-14 notes.txt")).encode("utf-16-le") for _ in range(3)]
    entries = [struct.pack("<I56xI16x", (80 + len(name)) * (at < 2), len(name)) + name for at, name in enumerate(names)]
    page = bytearray(struct.pack("<HHI", 9, 72, sum(map(len, entries))) + b"".join(entries))
    for _ in range(chance.randint(0, 4)):
        page[chance.randrange(len(page))] = chance.choice((0, 1, 47, 92, 255, chance.randrange(256)))
    page = bytes(page[: chance.randrange(len(page))] if chance.random() < 0.2 else page)
    yield page
    with suppress(struct.error, ValueError):
        assert sum(80 + len(entry.name.encode("utf-16-le", "surrogatepass")) for entry in entries_in(page)) <= len(page)


_MEMORY = [
    ("memory_summary.md", homes.SUMMARY),
    ("MEMORY.md", homes.REGISTRY),
    ("rollout_summaries/2026-09-14T10-00-00-abcd.md", homes.recap(NOW)),
    ("rollout_summaries/9999-99-99T10-00-00-abcd.md", homes.recap(NOW)),
    ("memory/2026-09-14.md", "# Session\nuser: a\nassistant: b\n---\nmetadata:\n  modified: 2026-09-14T10:00:00Z\n---"),
]
_CHATS = {
    "claude-chats": [
        transcripts.claude("1", None, "user", "hello", forkedFrom={"messageUuid": "x"}, origin={"kind": "human"}),
        transcripts.claude("2", "1", "assistant", "reply"),
        transcripts.claude("3", "1", "user", [{"type": "text", "text": "again"}], planContent="p", planFeedback="f"),
        {"type": "attachment", "uuid": "4", "attachment": {"type": "queued_command", "prompt": "queued"}},
        {"type": "system", "subtype": "compact_boundary", "uuid": "5", "logicalParentUuid": "2"},
    ],
    "codex-chats": [
        transcripts.codex("session_meta", id="t", cwd="/a", forked_from_id="s", source="cli"),
        transcripts.codex("session_meta", id="t", history_mode="paginated", history_base={"thread_id": "s"}),
        transcripts.codex("event_msg", type="task_started", turn_id="a", started_at=1_789_000_000),
        transcripts.codex("event_msg", type="thread_rolled_back", num_turns=1),
        transcripts.codex_item("user", "hello"),
        transcripts.codex_event("user", "hello"),
        transcripts.codex_event("assistant", "reply"),
    ],
    "chatgpt": [
        transcripts.conversation("a", transcripts.node("root", "user", "hi"), transcripts.node("0", "assistant", "yo"))
    ],
}
TARGETS = (question, day_markers, agents_memory, chats, smb_entries)


def attempt(target, chance):
    """A failure names its input."""
    steps = target(chance)
    given = next(steps)
    try:
        next(steps, None)
    except Exception as error:
        error.add_note(ascii(given))
        raise
