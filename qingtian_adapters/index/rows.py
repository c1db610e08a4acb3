"""Cards and records as the bytes that the index keeps. A search loads many, so what they share is converted once."""

import json
from datetime import date
from functools import lru_cache
from typing import Any

from attrs import evolve

from qingtian_adapters.wire import from_data, from_json, to_data, to_json
from qingtian_core.language.words import Mark
from qingtian_core.ports import Card
from qingtian_core.records.dating import Dating
from qingtian_core.records.entries import Entry, Record
from qingtian_core.records.profile import Profile, Slot
from qingtian_core.scopes import Evidence, Scope, Speaker

_TRAITS: Any = tuple[Scope, str | None, frozenset[Mark], bool, bool, Evidence, Speaker | None]
_STANDING: Any = tuple[bool, Scope, bool, frozenset[Mark]]
_as_text = lru_cache(maxsize=256)(to_json)
_dating = lru_cache(maxsize=1024)(lambda text: from_json(text, Dating))
_standing = lru_cache(maxsize=128)(lambda text: from_json(text, _STANDING))
_without_slots = lru_cache(maxsize=64)(lambda text: from_json(text, Profile))
_traits = lru_cache(maxsize=128)(lambda text: from_json(text, _TRAITS))


def card_as_row(card: Card) -> bytes:
    slots = (f"{s.day}{_as_text((s.small_hours, s.scope, s.hearsay, s.marks))}" for s in card.profile.slots)
    profile = "\n".join([_as_text(evolve(card.profile, slots=())), *slots])
    return f"{card.stamp} {card.fingerprint} {profile}".encode()


def card_from(row: bytes) -> Card:
    stamp, fingerprint, profile = row.split(b" ", 2)
    return Card(None if stamp == b"None" else int(stamp), _profile(profile), int(fingerprint))


@lru_cache(maxsize=256)
def _profile(text: bytes) -> Profile:
    rest, *slots = text.decode().split("\n")
    return evolve(_without_slots(rest), slots=tuple(map(_slot_of_a_log if slots[1:] else _slot, slots)))


def _slot(text: str) -> Slot:
    return Slot(date.fromisoformat(text[:10]), *_standing(text[10:]))


_slot_of_a_log = lru_cache(maxsize=8192)(_slot)


def record_as_row(record: Record) -> bytes:
    datings, traits = dict[Dating, int](), dict[object, int]()
    entries = [
        (
            *(e.key, e.heading, e.first, e.last, datings.setdefault(e.dating, len(datings))),
            traits.setdefault((e.scope, e.project, e.marks, e.bare, e.continues, e.evidence, e.speaker), len(traits)),
        )
        for e in record.entries
    ]
    row = to_data(evolve(record, entries=())), [*map(_as_text, datings)], [*map(_as_text, traits)], entries
    return json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode()


def record_from(row: bytes) -> Record:
    rest, dating_texts, trait_texts, rows = json.loads(row)
    datings, traits = [*map(_dating, dating_texts)], [*map(_traits, trait_texts)]
    entries = [Entry(key, heading, first, last, datings[d], *traits[t]) for key, heading, first, last, d, t in rows]
    return evolve(from_data(rest, Record), entries=tuple(entries))
