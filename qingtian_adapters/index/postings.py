"""Chunks in tantivy: how they are stored and found. None of tantivy's own scoring or query syntax is used."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import lru_cache, partial
from typing import Any

from tantivy import DocAddress, Document, FieldType, Index, Occur, Query, SchemaBuilder

from qingtian_core.scopes import Scope
from qingtian_core.search.chunks import TITLED, Chunk, Part, Within, orders_of
from qingtian_core.search.tokens import pairs_in

_EVERY_CHUNK, _CURATED = "*", "*curated"
_WORDS, _TERMS = ("words", "hearsay_words"), ("terms", "hearsay_terms")
"""Tokens in order, and all other keys. What assistants said has fields of its own, so that it is in no other count."""
_WRITER_BYTES = 30_000_000
_SCHEMA = (
    SchemaBuilder()
    .add_text_field(_WORDS[0], tokenizer_name="whitespace", index_option="position")
    .add_text_field(_WORDS[1], tokenizer_name="whitespace", index_option="position")
    .add_text_field(_TERMS[0], tokenizer_name="whitespace", index_option="basic")
    .add_text_field(_TERMS[1], tokenizer_name="whitespace", index_option="basic")
    .add_unsigned_field("file", indexed=True)
    .add_unsigned_field("order", fast=True)
    .add_bytes_field("chunk", stored=True)
    .build()
)


class Postings:
    """One committed state. With no folder it is in memory."""

    def __init__(self, folder: str | None) -> None:
        self._index = Index(_SCHEMA, folder)
        self._index.config_reader("manual")
        self._take_snapshot()

    def change(self, dropped: Collection[int], added: Iterable[Chunk]) -> None:
        writer = self._index.writer(_WRITER_BYTES, 1)
        try:
            for file in dropped:
                writer.delete_documents_by_query(_of_file(file))
            for chunk in added:
                writer.add_document(_document(chunk))
            writer.commit()
        finally:
            writer.wait_merging_threads()
        self._take_snapshot()

    def count(self, key: str | None, within: Within) -> int:
        key = key or _EVERY_CHUNK
        if within == _ANYWHERE and not (self._has_deleted or _is_a_phrase(key)):
            return self._searcher.doc_freq(*_term(key, within))
        return self._counted(key, within)

    def newest(self, keys: Collection[str], within: Within, limit: int, offset: int = 0) -> Sequence[Chunk]:
        query = _all_of([*(_having(key, within) for key in keys), *_filters(within)])
        hits = self._searcher.search(query, limit, count=False, order_by_field="order", offset=offset).hits
        return [self._chunk_at(address.segment_ord, address.doc) for _, address in hits]

    def holds(self, file: int) -> bool:
        return bool(self._searcher.search(_of_file(file), 1, count=False).hits)

    def heaviest(
        self, weights: Mapping[str, int], within: Within, limit: int
    ) -> list[tuple[float, Callable[[], Chunk]]]:
        """Each weight, and a way to load its chunk."""
        hits = self._searcher.search(_weighing(weights, within), limit, count=False).hits
        return [(weight, partial(self._chunk_at, address.segment_ord, address.doc)) for weight, address in hits]

    def reaching(self, weights: Mapping[str, int], least: int, within: Within) -> Iterator[Chunk]:
        query, limit = _weighing(weights, within), 32
        while len(hits := self._searcher.search(query, limit, count=False).hits) == limit and hits[-1][0] >= least:
            limit *= 8
        addresses = [address for weight, address in hits if weight >= least]
        orders = dict(zip(self._searcher.fast_field_values("order", addresses), addresses, strict=True))
        for order in sorted(filter(None, orders), reverse=True):
            yield self._chunk_at(orders[order].segment_ord, orders[order].doc)

    def _take_snapshot(self) -> None:
        self._index.reload()
        searcher = self._searcher = self._index.searcher()
        self._has_deleted = sum(searcher.doc_freq(field, _EVERY_CHUNK) for field in _TERMS) != searcher.num_docs

        def counted(key: str, within: Within) -> int:
            result: Any = searcher.search(_all_of([_having(key, within), *_filters(within)]), 1)
            return int(result.count)

        self._counted = lru_cache(maxsize=1024)(counted)
        self._chunk_at = lru_cache(maxsize=128)(lambda *address: _chunk(searcher.doc(DocAddress(*address))))


_ANYWHERE = Within()


def _is_a_phrase(key: str) -> bool:
    """Pairs of English words are too many to keep, so their positions find them. A Chinese pair is a word."""
    return " " in key and key.isascii() and not key.startswith(TITLED)


def _term(key: str, within: Within) -> tuple[str, str]:
    is_a_token = " " not in key and not key.startswith((_EVERY_CHUNK, TITLED))
    return (_WORDS if is_a_token else _TERMS)[within.hearsay], key.replace(" ", "_")


def _of_file(file: int) -> Query:
    return Query.term_query(_SCHEMA, "file", file, "basic")


def _having(key: str, within: Within) -> Query:
    if _is_a_phrase(key):
        return Query.phrase_query(_SCHEMA, _WORDS[within.hearsay], [*key.split()])
    return Query.term_query(_SCHEMA, *_term(key, within), "basic")


def _all_of(queries: list[Query]) -> Query:
    return queries[0] if len(queries) == 1 else Query.boolean_query([(Occur.Must, query) for query in queries])


def _weighing(weights: Mapping[str, int], within: Within) -> Query:
    any_of = [(Occur.Should, Query.const_score_query(_having(key, within), weight)) for key, weight in weights.items()]
    return _all_of([Query.boolean_query(any_of), *(Query.const_score_query(each, 0) for each in _filters(within))])


def _filters(within: Within) -> list[Query]:
    choices = [[_having(_CURATED, within)]] if within.only_curated else []
    if within.scopes is not None:
        choices.append([_having(f"*{scope}", within) for scope in within.scopes])
    if within.days is not None:
        choices.append(
            [Query.range_query(_SCHEMA, "order", FieldType.Unsigned, *orders_of(days)) for days in within.days]
        )
    return [Query.boolean_query([(Occur.Should, query) for query in choice]) for choice in choices]


def _document(chunk: Chunk) -> Document:
    document = Document()
    named = chunk.context.split()
    terms = [_EVERY_CHUNK, f"*{chunk.scope}", *[_CURATED] * chunk.curated]
    terms.append(TITLED + f"\n{TITLED}".join([*named, *pairs_in(named)]).replace(" ", "_"))
    for tokens in (chunk.context, *(part.tokens + part.tail for part in chunk.parts)):
        document.add_text(_WORDS[chunk.hearsay], tokens)  # No phrase runs from one text into the next.
        if not tokens.isascii():
            terms.append(_pairs(tokens.split()))
    document.add_text(_TERMS[chunk.hearsay], "\n".join(terms))
    document.add_unsigned("file", chunk.file)
    document.add_unsigned("order", chunk.order)
    day = chunk.day and chunk.day.toordinal()
    head = json.dumps([chunk.path, chunk.file, chunk.order, day, chunk.scope, chunk.curated, chunk.hearsay])
    parts = (f"{part.entry}\t{part.key}\t{part.tokens}\t{part.tail}" for part in chunk.parts)
    document.add_bytes("chunk", "\n".join([head, chunk.context, *parts]).encode())
    return document


def _pairs(tokens: list[str]) -> str:
    """Each token is written twice, once to end a pair and once to start one, so that one join makes them all."""
    pieces = ["", "_", "", "\n"] * (len(tokens) - 1)
    pieces[::4], pieces[2::4] = tokens[:-1], tokens[1:]
    return "".join(pieces)


def _chunk(document: Document) -> Chunk:
    head, context, *lines = document["chunk"][0].decode().split("\n")
    path, file, order, day, scope, *standing = json.loads(head)
    parts = tuple(
        Part(int(entry), key, tokens, tail) for entry, key, tokens, tail in (line.split("\t") for line in lines)
    )
    return Chunk(path, file, order, day and date.fromordinal(day), Scope(scope), context, parts, *standing)
