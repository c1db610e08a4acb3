"""The parser for Markdown and plain text."""

from qingtian_core.problems import Code, Fault
from qingtian_core.records.outline import Decoded, Outline


class TextParser:
    """Its libraries load on first use: an answer from unchanged files needs none of them."""

    def __init__(self, *, detect_apart: bool = False) -> None:
        self._helper = None
        if detect_apart:
            from qingtian_adapters.parsers.encoding import Helper

            self._helper = Helper()

    def decode(self, data: bytes, encoding: str | None = None) -> Decoded:
        encoding = encoding or self._encoding_of(data)
        if encoding is None:
            raise Fault(Code.NOT_TEXT, "It is not text in UTF-8, UTF-16, GB18030, Big5 or Latin-1. Save it as UTF-8.")
        text = data.decode(encoding, errors="replace").removeprefix("\ufeff")
        return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), encoding)

    def outline(self, text: str) -> Outline:
        from qingtian_adapters.parsers.markdown import outline_of

        return outline_of(text)

    def close(self) -> None:
        if self._helper:
            self._helper.close()

    def _encoding_of(self, data: bytes) -> str | None:
        from qingtian_adapters.parsers.encoding import encoding_of

        return self._helper.encoding_of(data) if self._helper else encoding_of(data)
