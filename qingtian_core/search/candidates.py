"""Which chunks are worth ranking, when more mention the topic than can be looked at closely."""

from qingtian_core.search.chunks import TITLED, Chunk, SearchIndex, Within
from qingtian_core.search.topics import Topic


def candidates(
    index: SearchIndex, topic: Topic, weights: dict[str, float], within: Within, breadth: int
) -> list[Chunk]:
    """`weights` has the keys that the index holds."""
    if not weights:
        return []
    rarest = max(weights, key=lambda key: (weights[key], key))
    essential = {
        max(held, key=weights.__getitem__) for need in topic.needs if (held := [k for k in need.keys if k in weights])
    } or {rarest}
    found = list(index.newest(essential, within, breadth))
    if len(found) == breadth:  # Older ones may be better: those named after the topic, and those with its very phrase.
        titled = TITLED + max(essential, key=lambda key: (weights[key], key))
        better = list(index.newest({*essential, titled}, within, breadth // 4))
        better += index.newest(weights, within, breadth // 4) if len(weights) > len(essential) else []
        found = list({chunk.order: chunk for chunk in better + found}.values())[:breadth]
    elif len(weights) > 1:
        whole = {key: max(1, round(weight * 100)) for key, weight in weights.items()}  # So that sums are exact.
        found += index.heaviest(whole, within, breadth)
        if not found or len({chunk.order for chunk in found}) < breadth // 2 < index.count(rarest, within):
            found += index.newest({rarest}, within, breadth // 2)
    return [chunk for _, chunk in sorted({chunk.order: chunk for chunk in found}.items())]
