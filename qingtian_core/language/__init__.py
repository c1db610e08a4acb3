"""The words of each language, as data. Adding a language means adding a table to `LANGUAGES`."""

from qingtian_core.language.chinese import CHINESE
from qingtian_core.language.english import ENGLISH

LANGUAGES = (CHINESE, ENGLISH)
