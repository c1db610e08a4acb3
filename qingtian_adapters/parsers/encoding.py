"""Names the encoding of some bytes. A server runs this in a helper process, so it imports nothing of ours."""

import re

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = (*_UNICODE, "gb18030", "big5hkscs", "cp1252")
_ASCII_RUN = re.compile(rb"[\x01-\x7f]{12,}")
_WITHOUT_CONTROLS = bytes.maketrans(bytes(range(32)), b" " * 32)


def encoding_of(data: bytes) -> str | None:
    import chardet

    telling = _ASCII_RUN.sub(_ends_of, data)  # In a bilingual record the English would outvote the Chinese.
    return chardet.detect(
        telling, max_bytes=len(telling) or 1, include_encodings=_ENCODINGS, no_match_encoding=None, compat_names=False
    )["encoding"]


def _ends_of(run: re.Match[bytes]) -> bytes:
    """Whole code units go, so UTF-16 stays aligned. A control code that stayed would now weigh too much."""
    return (run[0][:4] + run[0][-4 - len(run[0]) % 4 :]).translate(_WITHOUT_CONTROLS)
