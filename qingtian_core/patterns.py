"""Regular expressions that are compiled on first use. One command uses few, and compiling all would double its time."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """The method is kept, so that later calls cost nothing more."""
        method = self.__dict__[name] = getattr(re.compile(self.pattern, self._flags), name)
        return method


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return cast(re.Pattern[str], _Deferred(pattern, flags))
