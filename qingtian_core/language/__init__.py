"""The words of each language, as data. Adding a language means adding a table to `LANGUAGES`."""

from collections.abc import Callable, Iterator

from qingtian_core.language.cantonese import CANTONESE
from qingtian_core.language.chinese import CHINESE
from qingtian_core.language.english import ENGLISH
from qingtian_core.language.malay import MALAY
from qingtian_core.language.words import Kind, Language, Words

LANGUAGES = (CHINESE, CANTONESE, ENGLISH, MALAY)


def any_language(pattern_of: Callable[[Language], str]) -> str:
    return "(?:" + "|".join(filter(None, map(pattern_of, LANGUAGES))) + ")"


def spellings(kind: Kind, languages: tuple[Language, ...] = LANGUAGES) -> Iterator[tuple[str, Words]]:
    """Longest first, as a pattern needs them."""
    rows = (row for language in languages for row in language.words if row.kind is kind)
    return iter(sorted(((text, row) for row in rows for text in row.spellings.split("|")), key=lambda s: -len(s[0])))
