"""The parser: Markdown and plain text as they are, and documents by way of Markdown."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qingtian_adapters.parsers import messages
from qingtian_core import limits
from qingtian_core.agents.chats import Message
from qingtian_core.problems import Code, Fault, Problem
from qingtian_core.records.filing import Filing
from qingtian_core.records.outline import Decoded, Outline

if TYPE_CHECKING:
    from qingtian_adapters.parsers.helper import Helper

_IDLE_SECONDS = {"documents": 2, "encoding": 300}
"""Someone who has just saved a note will soon save it again."""
_LIBRARIES = {Filing.WORD: "docx", Filing.PDF: "pypdfium2"}
_PICTURE = re.compile(rb"\xff\xd8\xff|II\*\0|MM\0\*|RIFF|....ftyp", re.DOTALL)  # Those with four-letter extensions.
_MESSAGES = {
    Code.NOT_TEXT: "It is not text, or mixes encodings, or is in an unusual one. Save it as UTF-8.",
    Code.MISSING_EXTRA: "It needs the documents extra. In Qingtian's folder, run: pip install '.[documents]'.",
    Code.DOCUMENT_ENCRYPTED: "It needs a password. Save a copy without one.",
    Code.DOCUMENT_BROKEN: "It is damaged, or is not what its extension says. Open it, and save it again.",
    Code.FILE_TOO_LARGE: f"It unpacks past the cap of {limits.RECORD_BYTES >> 20} MiB for one record. Split it.",
    Code.NO_TEXT: "It has no text.",
}


class TextParser:
    """Its libraries load on first use: an answer from unchanged files needs none of them."""

    def __init__(self, *, detect_apart: bool = False) -> None:
        self._detect_apart = detect_apart
        self._helpers: dict[str, Helper] = {}

    def lacks(self, filing: Filing) -> Problem | None:
        missing = filing in _LIBRARIES and not _is_installed(_LIBRARIES[filing])
        return _fault(Code.MISSING_EXTRA).problem if missing else None

    def decode(self, data: bytes, filing: Filing, encoding: str | None = None, seconds: float | None = None) -> Decoded:
        if filing is Filing.UNKNOWN and _PICTURE.match(data):
            raise Fault(Code.NOT_A_RECORD, "It is a picture.")
        filing = Filing.WORD if filing is Filing.UNKNOWN and data.startswith(b"PK\3\4") else filing
        if filing in _LIBRARIES:
            return self._document(data, filing, seconds)
        encoding = encoding or self._encoding_of(data)
        if encoding is None:
            raise _fault(Code.NOT_TEXT)
        return Decoded(_with_line_feeds(data.decode(encoding, errors="replace").removeprefix("\ufeff")), encoding)

    def outline(self, text: str) -> Outline:
        from qingtian_adapters.parsers.markdown import outline_of

        return outline_of(text)

    def messages(self, data: bytes) -> Sequence[Message]:
        return messages.decoded(data)

    def close(self) -> None:
        for helper in self._helpers.values():
            helper.close()

    def _encoding_of(self, data: bytes) -> str | None:
        from qingtian_adapters.parsers.encoding import encoding_of

        return self._apart("encoding", "encoding_of", data) if self._detect_apart else encoding_of(data)

    def _document(self, data: bytes, filing: Filing, seconds: float | None) -> Decoded:
        pages = self._apart("documents", "pages_of", filing.name.lower(), data, limits.RECORD_BYTES, seconds=seconds)
        if isinstance(pages, str):
            raise _fault(Code(pages))
        texts = [_with_line_feeds(page).strip("\n") + "\n\n" if page.strip() else "" for page in pages]
        starts = accumulate((text.count("\n") for text in texts[:-1]), initial=1)
        paged = filing is Filing.PDF or len(pages) > 1
        return Decoded("".join(texts).removesuffix("\n"), filing.name.lower(), tuple(starts) if paged else ())

    def _apart(self, module: str, function: str, *arguments: object, seconds: float | None = None) -> Any:
        from qingtian_adapters.parsers.helper import Helper, Overwhelmed

        file = str(Path(__file__).with_name(f"{module}.py"))
        helper = self._helpers.setdefault(module, Helper(file, function, _IDLE_SECONDS[module]))
        try:
            return helper.call(arguments, seconds)
        except TimeoutError as error:
            raise Fault(Code.INDEXING, "It takes longer to read than a call may. Ask again shortly.") from error
        except Overwhelmed as error:
            message = "Reading it took more memory or time than one record may. Split it, or save it again."
            raise Fault(Code.FILE_TOO_LARGE, message) from error


@cache
def _is_installed(library: str) -> bool:
    return find_spec(library) is not None


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _fault(code: Code) -> Fault:
    return Fault(code, _MESSAGES[code])
