"""Names the encoding of some bytes. A server runs this in a helper process, so it imports nothing of ours."""

import re

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Each older encoding, and bytes that rule it out: Chinese in UTF-8, or Chinese at all. A short file needs the help.
_UTF8_CHINESE, _CHINESE = (
    re.compile(rb"(?:[\xe4-\xe9][\x80-\xbf]{2}){4}"),
    re.compile(rb"[\xa1-\xfe]{4}|[\x80-\xff]{9}"),
)
_OLDER = {"gb18030": _UTF8_CHINESE, "big5hkscs": _UTF8_CHINESE, "cp1252": _CHINESE}
_ASCII_RUN = re.compile(rb"[\x01-\x7f]{12,}")
_WITHOUT_CONTROLS = bytes.maketrans(bytes(range(32)), b" " * 32)


def encoding_of(data: bytes) -> str | None:
    import chardet

    telling = _ASCII_RUN.sub(_ends_of, data)  # In a bilingual record the English would outvote the Chinese.
    possible = (*_UNICODE, *(name for name, contrary in _OLDER.items() if not contrary.search(telling)))
    return chardet.detect(
        telling, max_bytes=len(telling) or 1, include_encodings=possible, no_match_encoding=None, compat_names=False
    )["encoding"]


def _ends_of(run: re.Match[bytes]) -> bytes:
    """Whole code units go, so UTF-16 stays aligned. A control code that stayed would now weigh too much."""
    return (run[0][:4] + run[0][-4 - len(run[0]) % 4 :]).translate(_WITHOUT_CONTROLS)
