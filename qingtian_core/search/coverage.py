"""Whether an entry is about a topic at all."""

from collections import Counter
from collections.abc import Mapping
from math import ceil

from qingtian_core.search.topics import Need, Topic

_NEARBY = 0.3
"""What a need counts for when only a neighbouring entry meets it."""
_BASE, _PER_WORD = 0.26, 0.6
"""The coverage that makes a match strong is the first, plus the second for one word: few words must all be there."""
_SCALE = 10_000


class Coverage(dict[tuple[tuple[str, ...], tuple[str, ...]], float]):
    """By an entry's keys and its neighbours': the share of the question that is met. Rare words count for more."""

    def __init__(self, topic: Topic, rarities: Mapping[str, float], absent: float) -> None:
        self._topic, self._held = topic, rarities.keys()
        self._weights = [
            need.share * (max if need.whole else min)(rarities.get(key, absent) for key in need.keys)
            for need in topic.needs
        ]
        self.enough = _BASE + _PER_WORD / max(topic.words, 1)

    def __missing__(self, held: tuple[tuple[str, ...], tuple[str, ...]]) -> float:
        topic, keys, nearby = self._topic, frozenset(held[0]), frozenset(held[1])
        met = sum(weight * _met(need, keys, nearby) for need, weight in zip(topic.needs, self._weights, strict=True))
        others = sum(all(_met(need, keys, keys) == 1 for need in needs) for needs in topic.alternatives)
        share = self[held] = met / sum(self._weights) + others / max(topic.words, 1)
        return share

    def bounds(self) -> tuple[dict[str, int], int]:
        """Weights for keys, and a sum that they reach in every chunk with a strong match."""
        bounds, total = Counter[str](), sum(self._weights)
        for need, weight in zip(self._topic.needs, self._weights, strict=True):
            if need.is_in(self._held):
                share = weight / total / (len(need.keys) if need.whole else 1)
                bounds.update(dict.fromkeys(need.keys, ceil(_SCALE * share)))
            if need.stand_in:
                bounds[need.stand_in] += ceil(_SCALE * weight / total / 2)
        for needs in self._topic.alternatives:
            bounds.update(dict.fromkeys(needs[0].keys, ceil(_SCALE / max(self._topic.words, 1))))
        return dict(bounds), int(_SCALE * self.enough)


def _met(need: Need, keys: frozenset[str], nearby: frozenset[str]) -> float:
    if need.is_in(keys):
        return 1
    return 0.5 if need.stand_in in keys else _NEARBY * need.is_in(nearby)
