"""Turns a file's bytes into a record and its masked lines. Work is reused only for identical bytes."""

from datetime import date
from functools import cached_property
from hashlib import sha256

from attrs import evolve, frozen

from qingtian_core.ports import Card, Pace, Parser
from qingtian_core.problems import Code, Fault
from qingtian_core.records.entries import Entry, Record
from qingtian_core.records.profile import Profile, profile_of
from qingtian_core.stores.cache import Cache
from qingtian_core.stores.parsing import lines_again, parse
from qingtian_core.stores.sources import Nature, nature_of
from qingtian_core.stores.store import Store

# Faults of the bytes themselves, which reading them again would not mend.
_LASTING = {
    Code.NOT_A_RECORD,
    Code.NOT_TEXT,
    Code.NO_TEXT,
    Code.DOCUMENT_ENCRYPTED,
    Code.DOCUMENT_BROKEN,
    Code.FILE_TOO_LARGE,
}
_LARGE_CHARACTERS = 32 * 1024
_KEPT = {False: 32, True: 3}
"""How many small and how many large texts stay in memory. Daily notes must not push out a long log."""


@frozen(slots=False, eq=False)
class Text:
    record: Record
    lines: list[str]

    @cached_property
    def profile(self) -> Profile:
        return profile_of(self.record)

    @cached_property
    def nature(self) -> Nature:
        return nature_of(self.record)

    @cached_property
    def entries_by_day(self) -> dict[date | None, list[Entry]]:
        entries: dict[date | None, list[Entry]] = {}
        for entry in self.record.entries:
            entries.setdefault(entry.dating.day, []).append(entry)
        return entries

    def card(self, stamp: int | None) -> Card:
        return Card(stamp, self.profile, self.record.fingerprint)

    def of(self, entry: Entry) -> list[str]:
        return self.lines[entry.first - 1 : entry.last]


class Texts:
    def __init__(self, store: Store, parser: Parser, cache: Cache) -> None:
        self._store = store
        self._parser = parser
        self._cache = cache
        self._recent: dict[bool, dict[str, Text]] = {False: {}, True: {}}

    def outlined(self, path: str, data: bytes, pace: Pace, *, seen_before: bool) -> tuple[Text, bool]:
        """A text that may lack its lines, and whether it had to be parsed."""
        digest = sha256(data).hexdigest()
        if text := self._in_memory(path, digest):
            return text, False
        known = self._known(path, digest) if seen_before else None
        return Text(known, []) if known else self._parse(path, data, digest, pace), known is None

    def text(self, path: str, data: bytes, pace: Pace, *, keep: bool = True) -> tuple[Text, bool]:
        """The text, and whether it had to be parsed."""
        digest = sha256(data).hexdigest()
        if text := self._in_memory(path, digest):
            return text, False
        record = self._known(path, digest)
        if record and not record.problem:
            text = Text(record, lines_again(path, data, record, self._store, self._parser, _seconds(pace)))
        else:
            text = Text(record, []) if record else self._parse(path, data, digest, pace)
        if keep:
            large = sum(map(len, text.lines)) > _LARGE_CHARACTERS  # A document's bytes say little of its text.
            self._recent[not large].pop(path, None)
            recent = self._recent[large]
            recent.pop(path, None)
            recent[path] = text
            if len(recent) > _KEPT[large]:
                del recent[next(iter(recent))]
        return text, record is None

    def forget(self) -> None:
        self._recent = {False: {}, True: {}}

    def _in_memory(self, path: str, digest: str) -> Text | None:
        text = self._recent[False].get(path) or self._recent[True].get(path)
        return text if text and text.record.sha256 == digest else None

    def _known(self, path: str, digest: str) -> Record | None:
        record = self._cache.record(path)
        return record if record and record.sha256 == digest else None

    def _parse(self, path: str, data: bytes, digest: str, pace: Pace) -> Text:
        record = Record(digest, named_day=self._cache.notebooks.day_named(path), binding=self._cache.binding_of(path))
        try:
            return Text(*parse(path, data, record, self._store, self._parser, _seconds(pace)))
        except Fault as fault:
            if fault.problem.code not in _LASTING:
                raise
            return Text(evolve(record, problem=fault.problem), [])
        except Exception as error:  # One odd file must be a gap, and not the end of every answer.
            message = f"Parsing it raised {type(error).__name__}. Please report this."
            raise Fault(Code.INTERNAL_ERROR, message) from error


def _seconds(pace: Pace) -> float | None:
    return None if pace.patience() is None else pace.timeout() / 2
