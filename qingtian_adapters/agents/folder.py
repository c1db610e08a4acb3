"""A host's folder, of which only the files that its layout names are ever listed or opened."""

import os
from collections.abc import Iterator, Mapping
from typing import BinaryIO

from qingtian_adapters.agents.host import HostLayout
from qingtian_adapters.agents.recognition import is_an_archive
from qingtian_adapters.locations import on_disk
from qingtian_adapters.readers.beneath import Beneath
from qingtian_adapters.readers.folder import FolderReader, Found
from qingtian_adapters.readers.mounts import ROOT, mount_at
from qingtian_adapters.readers.watch import Watch
from qingtian_core.problems import Code, Fault, Problem

_A_LINK = Problem(
    Code.LINK, "Its folder is behind a link, which is never followed. Name the real folder in the host's own variable."
)
_NO_ARCHIVE = Problem(Code.STORE_MISSING, "There is no such file. Check the path, and that it is mounted.")


class AgentFolder(FolderReader):
    def __init__(
        self,
        root: str,
        layout: HostLayout,
        excludes: tuple[str, ...] = (),
        mounts: Mapping[str, str] | None = None,
        *,
        discovered: bool = False,
        with_anchors: bool = True,
    ) -> None:
        """The owner chose the root, unless it was `discovered`."""
        self._archive = None
        if is_an_archive(root):
            root, self._archive = os.path.split(os.path.realpath(root))
        super().__init__(root, excludes, mounts)
        self._discovered = discovered
        anchors = [layout.anchor.pattern] if layout.anchor and with_anchors else []
        self._patterns = [*(kind.pattern for kind in layout.kinds), *anchors]

    def open(self, path: str) -> BinaryIO:
        with Beneath(self._root) as beneath:
            return open(on_disk(path), "rb", opener=lambda *_: beneath.open(path))

    def _is_ignored(self, path: str, *, folder: bool) -> bool:
        if self._archive:
            return folder or path != self._archive
        wanted = any(each.may_lie_in(path) if folder else each.match(path) for each in self._patterns)
        return not wanted or super()._is_ignored(path, folder=folder)

    def _hides_a_folder(self, path: str) -> bool:
        return not self._is_ignored(path, folder=True)

    def _everything(self) -> Iterator[Found]:
        if self._discovered and os.path.realpath(self._root) != self._root:
            raise Fault.of(_A_LINK)
        if self._archive and not os.path.lexists(os.path.join(self._root, on_disk(self._archive))):
            raise Fault.of(_NO_ARCHIVE)
        if not (self._discovered and self._was_pruned()):
            yield from super()._everything()

    def _look_at(self, paths: set[str], watch: Watch) -> Iterator[Found]:
        found = list(super()._look_at(paths, watch))
        if self._archive and paths and not found:
            raise Fault.of(_NO_ARCHIVE)
        return iter(found)

    def _was_pruned(self) -> bool:
        """A host may delete the folder itself. That is told from a dropped mount by the folder above it."""
        try:
            os.lstat(self._root)
        except FileNotFoundError:
            parent = os.path.dirname(self._root)
            return os.path.isdir(parent) and self._mounts.get(ROOT) in (None, str(mount_at(parent)))
        except OSError:
            pass  # Listing it will say what is wrong.
        return False
