"""Turns a file's bytes into a record and its masked lines. Work is reused only for identical bytes."""

from collections.abc import Callable
from datetime import date
from functools import cached_property
from hashlib import sha256

from attrs import evolve, frozen

from qingtian_core.masking import mask
from qingtian_core.ports import Parser
from qingtian_core.problems import Code, Fault
from qingtian_core.records.entries import Entry, Record, describe
from qingtian_core.records.profile import Profile, profile_of
from qingtian_core.stores.store import Store

_RECENT_BYTES, _RECENT_FILES = 256 * 1024, 32


@frozen(slots=False, eq=False)
class Text:
    record: Record
    lines: list[str]
    size: int

    @cached_property
    def profile(self) -> Profile:
        return profile_of(self.record)

    @cached_property
    def entries_by_day(self) -> dict[date | None, list[Entry]]:
        entries: dict[date | None, list[Entry]] = {}
        for entry in self.record.entries:
            entries.setdefault(entry.dating.day, []).append(entry)
        return entries

    def of(self, entry: Entry) -> list[str]:
        return self.lines[entry.first - 1 : entry.last]


class Texts:
    def __init__(self, store: Store, parser: Parser, remembered: Callable[[str], Record | None]) -> None:
        self._store = store
        self._parser = parser
        self._remembered = remembered
        self._recent: dict[str, Text] = {}
        self._recent_bytes = 0
        self.parsed = 0

    def record(self, path: str, data: bytes, *, seen_before: bool) -> tuple[Record, bool]:
        """The record, and whether it had to be parsed."""
        digest = sha256(data).hexdigest()
        known = self._known(path, digest) if seen_before else None
        return known or self._parse(path, data, digest).record, known is None

    def text(self, path: str, data: bytes) -> tuple[Text, bool]:
        """The text, and whether it had to be parsed."""
        digest = sha256(data).hexdigest()
        text, parsed = self._recent.get(path), False
        if text is None or text.record.sha256 != digest:
            if record := self._known(path, digest):
                decoded = self._parser.decode(data, record.encoding).text
                text = Text(record, _lines(mask(decoded) if record.needs_masking else decoded), len(data))
            else:
                text, parsed = self._parse(path, data, digest), True
            self._keep(path, text)
        return text, parsed

    def _keep(self, path: str, text: Text) -> None:
        """The one just read always stays, so a long log is not decoded for every question."""
        while self._recent and (self._recent_bytes > _RECENT_BYTES or len(self._recent) >= _RECENT_FILES):
            self._recent_bytes -= self._recent.pop(next(iter(self._recent))).size
        replaced = self._recent.pop(path, None)
        self._recent[path] = text
        self._recent_bytes += text.size - (replaced.size if replaced else 0)

    def _known(self, path: str, digest: str) -> Record | None:
        record = self._remembered(path)
        return record if record and record.sha256 == digest else None

    def _parse(self, path: str, data: bytes, digest: str) -> Text:
        store = self._store
        self.parsed += 1
        try:
            decoded = self._parser.decode(data)
            masked = mask(decoded.text)
            lines = _lines(masked)
            outline = self._parser.outline("\n".join(lines))
            record = describe(path, digest, decoded.encoding, lines, outline, store.conventions, store.project)
        except Fault:
            raise
        except Exception as error:  # One odd file must be a gap, and not the end of every answer.
            raise Fault(
                Code.INTERNAL_ERROR, f"Parsing it raised {type(error).__name__}. Please report this."
            ) from error
        return Text(evolve(record, needs_masking=masked != decoded.text), lines, len(data))


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")
