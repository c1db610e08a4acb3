"""The explorer's address for a citation."""

from urllib.parse import urlencode

_DIGEST_CHARACTERS = 16


def link_to(id: str, lines: tuple[int, int] | None = None, sha256: str = "") -> str:
    """With the digest, the page can say that the file has changed since."""
    query = {"id": id, "lines": lines and "{}-{}".format(*lines), "sha256": sha256[:_DIGEST_CHARACTERS]}
    return "/memory?" + urlencode({name: value for name, value in query.items() if value})
