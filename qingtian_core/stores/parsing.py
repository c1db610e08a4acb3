"""From a file's bytes to its masked lines and its entries, by the rules of its store."""

from attrs import evolve

from qingtian_core.agents.chats import CHAT_FORMAT, transcribe
from qingtian_core.agents.formats import UNKNOWN_FORMAT, Document, undivided
from qingtian_core.agents.layouts import AgentStore
from qingtian_core.agents.projects import project_at
from qingtian_core.masking import mask
from qingtian_core.ports import Parser
from qingtian_core.problems import Code, Problem
from qingtian_core.records.clues import depends_on_zone
from qingtian_core.records.dating import UNDATED
from qingtian_core.records.entries import Record, describe
from qingtian_core.records.logs import divide
from qingtian_core.records.outline import Outline
from qingtian_core.records.sections import Division
from qingtian_core.scopes import GLOBAL, Role, configured_scoping, declared_scoping
from qingtian_core.stores.store import Store

_OF_ANOTHER_PROJECT = Problem(Code.FORBIDDEN, "It is not of this project.")


def parse(
    path: str, data: bytes, record: Record, store: Store, parser: Parser, seconds: float | None
) -> tuple[Record, list[str]]:
    """`record` holds what is known without reading: the digest, and what the file's surroundings say of it."""
    if store.of_chats:
        (lines, division), outline = _transcribed(data, store, parser), Outline()
        record = evolve(record, role=Role.EPISODE, format=CHAT_FORMAT)
    else:
        decoded = parser.decode(data, store.filing_of(path), None, seconds)
        masked = mask(decoded.text)
        lines = _lines(masked)
        outline = evolve(parser.outline("\n".join(lines)), page_starts=decoded.page_starts)
        record = evolve(record, encoding=decoded.encoding, needs_masking=masked != decoded.text)
        if store.agent:
            record, division = _as_memory(path, record, lines, outline, store, store.agent)
        else:
            dating, sections = divide(path, lines, outline, record.named_day, store.conventions)
            scoping = declared_scoping(outline.fields, configured_scoping(store.project))
            division = Division(dating, sections, scoping, depends_on_zone(outline.fields))
    record = describe(path, record, lines, outline, division, store.conventions.zone_name)
    return (record := _of_the_project(record, store)), _visible(lines, record, store)


def lines_again(
    path: str, data: bytes, record: Record, store: Store, parser: Parser, seconds: float | None
) -> list[str]:
    """For bytes that were parsed before."""
    if store.of_chats:
        return _visible(_transcribed(data, store, parser)[0], record, store)
    text = parser.decode(data, store.filing_of(path), record.encoding, seconds).text
    return _visible(_lines(mask(text) if record.needs_masking else text), record, store)


def _transcribed(data: bytes, store: Store, parser: Parser) -> tuple[list[str], Division]:
    home = store.agent.home if store.agent else None
    return transcribe(parser.messages(data), store.conventions.zone, home, configured_scoping(store.project))


def _as_memory(
    path: str, record: Record, lines: list[str], outline: Outline, store: Store, agent: AgentStore
) -> tuple[Record, Division]:
    kind = agent.layout.kind_of(path)
    scoping = agent.scoping_by_place(kind, record.binding or GLOBAL) or configured_scoping(store.project)
    document = Document(path.rpartition("/")[2], lines, outline, store.conventions, scoping, agent.home)
    division = kind.format.divide(document) if kind and kind.format else None
    format = str(kind.format) if kind and division else UNKNOWN_FORMAT
    return evolve(record, role=agent.role_of(path), format=format), division or undivided(document)


def _of_the_project(record: Record, store: Store) -> Record:
    if store.only_project is None:
        return record
    wanted = {store.only_project, project_at(store.only_project, store.agent.home if store.agent else None)}
    own = tuple(entry for entry in record.entries if entry.project in wanted)
    if not own:
        return Record(record.sha256, named_day=record.named_day, binding=record.binding, problem=_OF_ANOTHER_PROJECT)
    return evolve(record, entries=own, dating=record.dating if len(own) == len(record.entries) else UNDATED)


def _visible(lines: list[str], record: Record, store: Store) -> list[str]:
    """Other projects' lines are blank, so that every line keeps its number."""
    if store.only_project is None:
        return lines
    shown = [""] * max((entry.last for entry in record.entries), default=0)
    for entry in record.entries:
        shown[entry.first - 1 : entry.last] = lines[entry.first - 1 : entry.last]
    return shown


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")
