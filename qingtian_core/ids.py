"""Ids are made from names alone, so they survive a restart and a rebuild, and spell no path."""

from hashlib import blake2s

from qingtian_core.patterns import regex

_ID = regex(r"s(?P<source>[0-9a-f]{16})|e(?P<holder>[0-9a-f]{16})(?P<key>[0-9a-f]{10})")


def source_id(store: str, path: str) -> str:
    return "s" + blake2s(f"{store}\0{path}".encode(errors="surrogatepass"), digest_size=8).hexdigest()


def entry_id(source: str, key: str) -> str:
    return f"e{source[1:]}{key}"


def split_id(text: str) -> tuple[str, str | None] | None:
    """The source's id and the entry's key, or None if `text` is not one of ours."""
    match = _ID.fullmatch(text)
    return (f"s{match['source'] or match['holder']}", match["key"]) if match else None
