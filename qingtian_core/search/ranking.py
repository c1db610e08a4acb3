"""Scores entries by BM25, and judges by coverage whether each is about the topic.

The index only counts keys and proposes chunks. Every score is worked out here, from those chunks'
own tokens, so an answer does not depend on how the index came to be.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain, islice
from math import log
from typing import NamedTuple

from attrs import evolve, field, frozen

from qingtian_core.search.candidates import candidates
from qingtian_core.search.chunks import Chunk, Part, Within
from qingtian_core.search.coverage import Coverage
from qingtian_core.search.topics import Need, Topic
from qingtian_core.stores.shelf import Shelf

_K1, _B = 1.5, 0.6
_FILE_WEIGHT = 0.75
"""What the neighbouring entries' score counts for, beside the entry's own."""
_PADDING = 20
"""Entries that a store is taken to have besides its own. In a small store every word would seem common."""


class Match(NamedTuple):
    score: float
    coverage: float
    shelf: Shelf
    chunk: Chunk
    part: Part


@frozen
class Ranking:
    strong: tuple[Match, ...] = ()
    weak: tuple[Match, ...] = ()
    missing: tuple[str, ...] = ()
    rarities: Mapping[str, float] = field(factory=dict)


class _Counted(NamedTuple):
    shelf: Shelf
    chunk: Chunk
    counts: list[dict[str, int]]
    """For each of its parts."""
    totals: dict[str, int]
    context: tuple[str, ...]
    size: int


def rank(topic: Topic, shelves: Sequence[Shelf], within: Within, breadth: int) -> Ranking:
    """Looks closely at up to about `breadth` chunks of each store."""
    counts = {shelf: {key: shelf.search.index.count(key, within) for key in topic.weights} for shelf in shelves}
    holding = sum(map(Counter, counts.values()), Counter[str]())
    chunks = sum(shelf.search.index.count(None, within) for shelf in shelves)
    missing = _missing(topic.needs, holding.keys())
    coarse = {key: topic.weights[key] * _rarity(count, chunks) for key, count in holding.items()}
    needles = [(key, f" {key} ") for key in topic.weights if key in holding]

    def counting(shelf: Shelf, proposed: Iterable[Chunk]) -> Iterator[_Counted]:
        return (_count(shelf, chunk, needles) for chunk in proposed if shelf.catalogue.holds(chunk.path, chunk.file))

    counted = [
        each
        for shelf in shelves
        for held in [{key: weight for key, weight in coarse.items() if counts[shelf][key]}]
        for each in counting(shelf, _proposed(shelf, topic, held, within, breadth))
    ]
    if not counted:
        return Ranking(missing=missing)
    rarities, absent = _rarities(counted, holding, chunks)
    coverage = Coverage(topic, rarities, absent)
    enough, matches = coverage.enough, list(_matches(topic, counted, rarities, coverage))
    if not any(match.coverage >= enough for match in matches):
        # Before saying that there is none, look at every chunk whose keys could be enough.
        weights, least = coverage.bounds()

        def is_strong(each: _Counted) -> bool:
            return any(match.coverage >= enough for match in _matches(topic, [each], rarities, coverage))

        overlooked: list[_Counted] = []
        for shelf in shelves:
            possible = counting(shelf, shelf.search.index.reaching(weights, least, within))
            overlooked += islice(filter(is_strong, possible), breadth)
        if overlooked:
            matches = list(_matches(topic, counted + overlooked, rarities, coverage))
    matches.sort(key=lambda match: (-match.score, -match.chunk.order, match.part.entry))
    return Ranking(
        tuple(match for match in matches if match.coverage >= enough),
        tuple(match for match in matches if 0 < match.coverage < enough),
        missing,
        {key: topic.weights[key] * rarity for key, rarity in rarities.items()},
    )


def _proposed(shelf: Shelf, topic: Topic, weights: dict[str, float], within: Within, breadth: int) -> list[Chunk]:
    """An agent's summary has no date, so the newest of its episodes would crowd it out."""
    chunks = candidates(shelf.search.index, topic, weights, within, breadth)
    if shelf.store.agent and not shelf.store.of_chats:
        chunks += candidates(shelf.search.index, topic, weights, evolve(within, only_curated=True), breadth)
        return list({chunk.order: chunk for chunk in chunks}.values())
    return chunks


def _rarity(holding: float, among: float) -> float:
    return log(1 + (among + _PADDING - holding + 0.5) / (holding + 0.5))


def _missing(needs: Sequence[Need], holding: Set[str]) -> tuple[str, ...]:
    """Words that nothing mentions. One character left over from a longer run is no word."""
    runs: list[list[Need]] = [[]]
    for need in needs:
        met = need.is_in(holding)
        if met or not need.joins:
            runs.append([])
        if not met:
            runs[-1].append(need)
    words = (run for run in runs if len(run) > 1 or (run and (len(needs) == 1 or (run[0].share > 0.5))))
    return tuple(dict.fromkeys("".join(need.label for need in run) for run in words))


def _count(shelf: Shelf, chunk: Chunk, needles: Sequence[tuple[str, str]]) -> _Counted:
    counts: list[dict[str, int]] = [{} for _ in chunk.parts]
    texts, totals = [part.tokens for part in chunk.parts], {}
    for key, needle in needles:
        found = [text.count(needle) for text in texts]
        if total := sum(found):
            totals[key] = total
            for own, count in zip(counts, found, strict=True):
                if count:
                    own[key] = count
    context = tuple([key for key, needle in needles if needle in chunk.context])
    return _Counted(shelf, chunk, counts, totals, context, sum(map(len, texts)))


def _rarities(counted: list[_Counted], holding: Mapping[str, int], chunks: int) -> tuple[dict[str, float], float]:
    """By entries, for each key and for an absent one. The chunks in hand show how many entries a chunk stands for."""
    entries = chunks * sum(len(each.counts) for each in counted) / len(counted)
    in_entries = Counter(chain.from_iterable(chain.from_iterable(each.counts for each in counted)))
    in_chunks = Counter(key for each in counted for key in each.totals)
    spread = {key: in_entries[key] / in_chunks[key] for key in in_chunks}
    rarities = {key: _rarity(min(entries, count * spread.get(key, 1)), entries) for key, count in holding.items()}
    return rarities, _rarity(0, entries)


def _matches(
    topic: Topic, counted: list[_Counted], rarities: Mapping[str, float], coverage: Coverage
) -> Iterator[Match]:
    weights = {key: topic.weights[key] * rarity for key, rarity in rarities.items()}
    size = sum(each.size for each in counted)
    usual_part, usual_chunk = size / sum(len(each.counts) for each in counted), size / len(counted)

    def bm25(counts: Mapping[str, int], relative_size: float) -> float:
        damping, score = _K1 * (1 - _B + _B * relative_size), 0.0
        for key, count in counts.items():
            score += weights[key] * count / (count + damping)
        return score * (_K1 + 1)

    for shelf, chunk, counts, totals, context, size in counted:
        around = _FILE_WEIGHT * bm25(totals, size / usual_chunk) + sum(weights[key] for key in context)
        nearby = tuple(totals)
        for part, own in zip(chunk.parts, counts, strict=True):
            if own or not totals:  # If only the file's name matches, every entry is as good as another.
                score = around + bm25(own, max(len(part.tokens) / usual_part, 0.5))
                yield Match(score, coverage[(*own, *context), nearby], shelf, chunk, part)
