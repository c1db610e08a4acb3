"""Keeps up with the settings files of the notebooks in one store."""

from collections.abc import Collection

from qingtian_core.ports import Content, File, Pace, Reader
from qingtian_core.problems import Problem
from qingtian_core.records.notebooks import Notebooks, notebooks_from


class NotebookSettings:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._listed: dict[str, int | None] = {}
        self._read_at: dict[str, int | None] = {}
        self._notebooks = Notebooks()
        self.problems: dict[str, Problem] = {}

    def unlist(self, paths: Collection[str] | None) -> None:
        """Call before a listing of these paths, or of everything."""
        self._listed = {path: stamp for path, stamp in self._listed.items() if paths is not None and path not in paths}

    def add(self, file: File) -> None:
        self._listed[file.path] = file.stamp

    def read(self, pace: Pace) -> Notebooks:
        if self._listed != self._read_at or None in self._listed.values() or self.problems:
            read = dict(self._reader.read(list(self._listed), pace.timeout)) if self._listed else {}
            self._notebooks = notebooks_from({p: each.data for p, each in read.items() if isinstance(each, Content)})
            self.problems = {path: each for path, each in read.items() if isinstance(each, Problem)}
            self._read_at = dict(self._listed)
        return self._notebooks
