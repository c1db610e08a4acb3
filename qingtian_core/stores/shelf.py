"""Brings one store's catalogue up to date. The listing is the truth; the index only saves reading."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

from attrs import evolve

from qingtian_core import limits
from qingtian_core.outcomes import Gap
from qingtian_core.ports import Card, File, Index, Link, Pace, Parser, Reader, Unlisted
from qingtian_core.problems import TOO_LARGE, Code, Fault, Problem
from qingtian_core.records.entries import Record
from qingtian_core.records.filing import Filing, filing_of
from qingtian_core.records.profile import BLANK, Profile, profile_of
from qingtian_core.stores import holes
from qingtian_core.stores.cache import BATCH, Cache
from qingtian_core.stores.catalogue import Catalogue, Held
from qingtian_core.stores.store import Store
from qingtian_core.stores.texts import Text, Texts

_NO_DOCUMENTS = Problem(
    Code.UNSUPPORTED_FORMAT, "Word and PDF files are not read. Save a copy as Markdown or plain text."
)
_SKIPPED = {Filing.OFFICE: Code.UNSUPPORTED_FORMAT, Filing.OTHER: Code.NOT_A_RECORD}
_LISTINGS = 3


class Outdated(Exception):
    """A read showed that the catalogue was behind. It has been corrected; start the answer again."""


class Shelf:
    def __init__(self, store: Store, reader: Reader, parser: Parser, index: Index) -> None:
        self.store = store
        self.cache = Cache(index, store.conventions.zone_name)
        self.texts = Texts(store, parser, self.cache.record)
        self.catalogue = Catalogue(store)
        self._reader = reader
        self._cursor: object = None
        self._unread: dict[str, File] = {}
        self._failed: dict[str, File] = {}
        self._not_text: dict[str, int | None] = {}
        self.unlisted: list[Gap] = []
        self._prune = True
        self._lock, self._turnstile = Lock(), Lock()

    @property
    def unread(self) -> int:
        """How many listed files there has been no time to read."""
        return len(self._unread)

    @contextmanager
    def held(self, patience: float | None = None) -> Iterator[None]:
        """One caller at a time. The turnstile lets a waiting call in ahead of background indexing."""
        timeout = -1 if patience is None else max(patience, 0) / 2
        if not self._turnstile.acquire(timeout=timeout):
            raise _busy()
        try:
            if not self._lock.acquire(timeout=timeout):
                raise _busy()
        finally:
            self._turnstile.release()
        try:
            yield
        finally:
            self._lock.release()

    def refresh(self, pace: Pace, *, give_way: bool = False) -> None:
        """Raises `Fault` if the store as a whole cannot be read."""

        def must_stop() -> bool:
            return pace.patience() == 0 or (give_way and self._turnstile.locked())

        # A file can be missing for a moment while it is saved, so only a listing says that it is gone.
        for _ in range(_LISTINGS):
            self._list()
            if not self._read_unread(pace, must_stop):
                break
            self._cursor = None
        if self.catalogue.is_empty() and not self._unread:
            raise Fault(
                Code.STORE_EMPTY,
                "It holds no record at all, which is how a dropped mount looks. "
                "Check that it is mounted and that it is the right folder.",
            )
        if self._prune and not (self.unlisted or self._unread):
            self.cache.keep_only(self.catalogue.everything().keys())
            self._prune = False

    def open(self, path: str, pace: Pace) -> tuple[Text, float]:
        """The file as it is now, and when it was modified."""
        held = self.catalogue.held(path)
        try:
            content = self._reader.read(path)
            text, parsed = self.texts.text(path, content.data)
        except Fault as fault:
            self._fail(File(path, 0, held.modified, None), fault.problem, held.profile)
            if fault.problem.code is Code.FILE_VANISHED:
                self._cursor = None
                self.refresh(pace)
            raise Outdated from fault
        if parsed:
            self.cache.add(path, Card(None, text.profile), text.record)
            self.cache.flush()
        if text.profile is not held.profile and text.profile != held.profile:
            self.catalogue.hold(path, Held(None, content.modified, text.profile))
            raise Outdated
        return text, content.modified

    def record(self, path: str, pace: Pace) -> Record:
        """Its entries without its text, which spares reading a file whose stamp is unchanged."""
        stamp, card = self.catalogue.held(path).stamp, self.cache.cards([path]).get(path)
        unchanged = card and stamp is not None and card.stamp == stamp
        return (unchanged and self.cache.record(path)) or self.open(path, pace)[0].record

    def forget(self) -> None:
        self.cache.keep_only(())
        self.catalogue = Catalogue(self.store)
        self._cursor = None
        self._not_text.clear()

    def close(self) -> None:
        with self.held():
            self._cursor = None
            self._reader.close()
            self.cache.close()

    def _list(self) -> None:
        cursor, self._cursor = self._cursor, None  # A listing that breaks off leaves no cursor to trust.
        listing = self._reader.list(cursor)
        if listing.changed is None:
            gone = self.catalogue.everything()
            self._unread, self._failed, self.unlisted = {}, {}, []
        else:
            gone = dict.fromkeys(listing.changed)
            self._unread = {p: f for p, f in (self._unread | self._failed).items() if p not in gone}
            self._failed = {}
        for count, found in enumerate(listing.found):
            if count >= limits.FILES_IN_A_STORE:
                raise Fault(
                    Code.STORE_TOO_LARGE,
                    f"It is past the cap of {limits.FILES_IN_A_STORE:,} files. Add a smaller folder, or use --exclude.",
                )
            gone.pop(found.path, None)
            self._sort(found)
        for path in gone:
            self.catalogue.drop(path)
            self._prune = True
        self._cursor = None if self.unlisted else listing.cursor

    def _sort(self, found: File | Link | Unlisted) -> None:
        path, catalogue = found.path, self.catalogue
        if isinstance(found, Unlisted):
            hole = holes.unlisted_folder(self.store, path, found.problem)
            catalogue.add_hole(path, hole)
            self.unlisted.append(hole.gap)
        elif isinstance(found, Link):
            catalogue.skip(path, Code.LINK)
        elif (held := catalogue.get(path)) and found.stamp is not None and held.stamp == found.stamp:
            return
        elif code := _SKIPPED.get(filing := filing_of(path)):
            if not catalogue.is_skipped_as(path, code):
                catalogue.skip(path, code)
        elif filing is Filing.DOCUMENT or found.size > limits.RECORD_BYTES:
            problem = _NO_DOCUMENTS if filing is Filing.DOCUMENT else TOO_LARGE
            catalogue.add_hole(path, holes.unread_file(self.store, path, problem))
        elif not (path in catalogue.holes and found.stamp is not None and self._not_text.get(path) == found.stamp):
            catalogue.drop(path)
            self._unread[path] = found

    def _read_unread(self, pace: Pace, must_stop: Callable[[], bool]) -> bool:
        """Newest first. Returns whether a listed file had vanished."""
        if not self._unread:
            return False
        remembered = self._recall_unread()
        files = sorted(self._unread.values(), key=lambda file: file.modified)
        total, vanished = len(files), False
        while files and not must_stop():
            file = files.pop()
            pace.progress(self.store.name, total - len(files), total)
            try:
                content = self._reader.read(file.path)
                record = self.texts.record(file.path, content.data, seen_before=file.path in remembered)
            except Fault as fault:
                self._fail(file, fault.problem, remembered.get(file.path, BLANK))
                vanished = vanished or fault.problem.code is Code.FILE_VANISHED
            else:
                profile = profile_of(record)
                self.catalogue.hold(file.path, Held(file.stamp, file.modified, profile))
                self.cache.add(file.path, Card(file.stamp, profile), record)
            del self._unread[file.path]
        self.cache.flush()
        self._unread = dict(self._unread)  # A dict does not shrink by itself.
        return vanished

    def _recall_unread(self) -> dict[str, Profile]:
        """Takes unchanged files from the index. Returns what it knew of the changed ones."""
        remembered = {}
        paths = list(self._unread)
        for start in range(0, len(paths), BATCH):
            for path, card in self.cache.cards(paths[start : start + BATCH]).items():
                file = self._unread[path]
                if file.stamp is not None and file.stamp == card.stamp:
                    self.catalogue.hold(file.path, Held(file.stamp, file.modified, card.profile))
                    del self._unread[path]
                else:
                    remembered[path] = card.profile
        return remembered

    def _fail(self, file: File, problem: Problem, last_known: Profile) -> None:
        self.catalogue.add_hole(file.path, holes.unread_file(self.store, file.path, problem, last_known))
        if problem.code is Code.NOT_TEXT:  # The same bytes will never decode. Any other fault may pass.
            self._not_text[file.path] = file.stamp
        else:
            self._failed[file.path] = evolve(file, stamp=None)


def _busy() -> Fault:
    return Fault(Code.TIMED_OUT, "An earlier call is still reading it. Ask again in a moment.")
