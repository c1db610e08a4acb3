"""Other ways to read the same text: as Markdown displays it, and with compound words joined or taken apart."""

from itertools import pairwise

from qingtian_core.patterns import regex
from qingtian_core.search.tokens import STOP

_UNSEEN = regex(
    r"\[(?=[^\[\]\n]{1,200}\]\()|\]\([^()\s]{1,2000}(?: \"[^\"\n]{0,200}\")?\)"
    r"|</?(?:b|i|u|em|strong|code|mark|kbd|span)>|\\(?=[_#\[\]().-])|-(?<=[a-z]-)(?=[a-z])"
)
_BROKEN_WORD = regex(r"-(?<=[a-z]-)\n[ \t]*+([a-z]+)")
_JOINT = regex(r"[-A-Z](?<=[a-z].)(?:(?<!-)|[A-Za-z])")  # It starts with what is rare, which is quick to look for.
_COMPOUND = regex(r"(?<![A-Za-z])[A-Za-z]{2,40}+(?:-[A-Za-z]{1,40}+){0,5}")
_HUMP = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def displayed(plain: str) -> str:
    """Without link targets, inline tags, escapes, or hyphens inside words. Every line stays a line."""
    if not any(mark in plain for mark in "-]<\\"):
        return plain
    return _UNSEEN.sub("", _BROKEN_WORD.sub("\\1\n", plain))


def lines_displayed_otherwise(plain: list[str]) -> str:
    """Each with its neighbours, since a phrase may wrap."""
    text = "\n".join(plain)
    if (shown := displayed(text)) == text:
        return ""
    lines = shown.split("\n")
    near = {at + step for at, line in enumerate(lines) if line != plain[at] for step in (-1, 0, 1)}
    return "\n".join(line for at, line in enumerate(lines) if at in near)


def other_spellings(text: str) -> str:
    """For fetchUserProfile, its three words and each two of them joined. For Wi-Fi, WiFi."""
    if "-" not in text and text.lower() == text:
        return ""
    spellings = []
    for line in (line for line in text.replace("-\n", "-").split("\n") if _JOINT.search(line)):
        for word in filter(_JOINT.search, _COMPOUND.findall(line)):
            humps = _HUMP.findall(word)
            spellings += [] if "-" in word else [" ".join(humps)]
            spellings += map("".join, pairwise(humps)) if "-" in word or len(humps) > 2 else []
    return STOP.join(spellings)
