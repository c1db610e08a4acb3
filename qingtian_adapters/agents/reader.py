"""Reads an agent's memory files, and tells which folder each of the host's project keys stands for."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice

from qingtian_adapters.agents.folder import AgentFolder
from qingtian_adapters.agents.host import Anchor
from qingtian_adapters.readers.deadline import Errand
from qingtian_adapters.readers.folder import problem_of
from qingtian_core import limits
from qingtian_core.agents.layouts import Anchors, Layout
from qingtian_core.ports import Content, File, Listing, Reader, Timeout, Unlisted
from qingtian_core.problems import VANISHED, Problem


class AnchoredReader:
    def __init__(self, files: Reader, folder: AgentFolder, layout: Layout, anchor: Anchor) -> None:
        self._files, self._folder, self._layout, self._anchor = files, folder, layout, anchor
        self._listed: dict[str, File] = {}
        self._in_use: set[str] = set()
        self._read: dict[str, tuple[File, str, str | None]] = {}
        self._anchors: Anchors = {}

    def list(self, since_last: bool, timeout: Timeout) -> Listing:
        listing, found = self._files.list(since_last, timeout), []
        if listing.changed is None:
            self._listed, self._in_use = {}, set()
        for path in listing.changed or ():
            self._listed.pop(path, None)
        for each in islice(listing.found, limits.FILES_IN_A_STORE + 1):
            if isinstance(each, Unlisted) or not self._anchor.pattern.match(each.path):
                found.append(each)
                self._in_use.add(self._layout.key_of(each.path) or "")
            elif isinstance(each, File):
                self._listed[each.path] = each
        if listing.changed is None or listing.changed:
            found += self._follow_anchors(timeout)
        return Listing(found, listing.changed, self._anchors)

    def read(self, paths: Sequence[str], timeout: Timeout) -> Iterable[tuple[str, Content | Problem]]:
        return self._files.read(paths, timeout)

    def close(self) -> None:
        self._files.close()

    def _follow_anchors(self, timeout: Timeout) -> Sequence[Unlisted]:
        """Those of a project without memory are not opened. Returns the failures that may hide whose a memory is."""
        read, unread, failed = {}, [], []
        for path, file in self._listed.items():
            known = self._read.get(path)
            if known and (known[0] is file or (file.stamp is not None and known[0].stamp == file.stamp)):
                read[path] = known
            elif (match := self._anchor.pattern.match(path)) and (
                match["key"] in self._in_use or self._anchor.other_key
            ):
                unread.append((file, match["key"]))
        for file, key, taken in Errand(partial(map, self._take, unread)).results(timeout) if unread else ():
            if not isinstance(taken, Problem):
                read[file.path] = file, key, taken
            elif taken != VANISHED:  # A host prunes its own files.
                failed.append((key, Unlisted(file.path, taken)))
        folders: dict[str, set[str]] = {}
        for _, key, folder in read.values():
            for each in (key, self._anchor.other_key(folder) if self._anchor.other_key else key) if folder else ():
                folders.setdefault(each, set()).add(folder or "")
        self._read, self._anchors = read, {key: tuple(sorted(each)) for key, each in folders.items()}
        unbound = self._in_use - {"", *folders}
        return [each for key, each in failed if key in unbound or (unbound and self._anchor.other_key)]

    def _take(self, anchor: tuple[File, str]) -> tuple[File, str, str | Problem | None]:
        file, key = anchor
        try:
            with self._folder.open(file.path) as opened:
                return file, key, self._anchor.folder_in(opened, key)
        except OSError as error:
            return file, key, problem_of(error)
