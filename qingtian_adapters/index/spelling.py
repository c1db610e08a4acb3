"""Traditional to Simplified by OpenCC, and English stems by Snowball. Each loads on first use."""

from functools import cached_property
from typing import Any


class Dictionaries:
    def simplified(self, text: str) -> str:
        # OpenCC leaves these alone, since Simplified has both spellings.
        return str(self._converter.convert(text)).replace("著", "着").replace("甚么", "什么")

    def stem(self, word: str) -> str:
        return next(iter(self._stemmer.analyze(word)), word)

    @cached_property
    def _converter(self) -> Any:
        from opencc import OpenCC

        return OpenCC("t2s")

    @cached_property
    def _stemmer(self) -> Any:
        from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

        return (
            TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.ascii_fold()).filter(Filter.stemmer("english")).build()
        )
