"""Brings one store's catalogue up to date. The listing is the truth; the index only saves reading."""

from collections.abc import Callable, Iterator, Mapping

from attrs import evolve

from qingtian_core import limits
from qingtian_core.outcomes import Gap
from qingtian_core.ports import Card, Content, File, Link, Listing, Pace, Parser, Reader, Unlisted
from qingtian_core.problems import CHANGING, TOO_LARGE, Code, Fault, Problem
from qingtian_core.records.notebooks import is_settings
from qingtian_core.records.profile import BLANK, Profile, shared
from qingtian_core.stores import holes
from qingtian_core.stores.absences import PAUSES, Absences
from qingtian_core.stores.cache import BATCH, Cache
from qingtian_core.stores.catalogue import Catalogue, Held
from qingtian_core.stores.crew import Crew, Job, card_for
from qingtian_core.stores.settings import NotebookSettings
from qingtian_core.stores.store import Store
from qingtian_core.stores.texts import Text, Texts

_TOO_MANY = Problem(
    Code.STORE_TOO_LARGE,
    f"It is past the cap of {limits.FILES_IN_A_STORE:,} files. Add a smaller folder, or use --exclude.",
)
_EMPTY = Problem(
    Code.STORE_EMPTY,
    "It holds no record at all, which is how a dropped mount looks. "
    "Check that it is mounted and that it is the right folder.",
)
_BATCH_BYTES = 8 * 1024 * 1024


class Upkeep:
    def __init__(self, store: Store, reader: Reader, parser: Parser, texts: Texts, cache: Cache, crew: Crew) -> None:
        self._crew = crew
        self._store, self._reader, self._parser, self._texts, self._cache = store, reader, parser, texts, cache
        self._settings = NotebookSettings(reader)
        self.name = store.name
        self.parsed = 0
        """How many new or changed files it has met."""
        self.catalogue = Catalogue(store)
        self.unlisted: list[Gap] = []
        self.file_digest: Callable[[str], str | None] = lambda path: None
        self._in_step = False
        self._packed = 0
        self._unread: dict[str, File] = {}
        self._failed: dict[str, File] = {}
        self._absences = Absences()
        self._gone: list[str] | None = None
        """What the index should forget. None until it has been compared with a whole listing."""

    @property
    def unread(self) -> int:
        """How many listed files there has been no time to read."""
        return len(self._unread) + self._packed

    @property
    def waiting(self) -> Mapping[str, File]:
        return self._unread

    @property
    def in_doubt(self) -> bool:
        return bool(self._absences)

    def _list(self, pace: Pace, must_stop: Callable[[], bool]) -> Listing:
        since_last, self._in_step = self._in_step, False  # A listing that breaks off is nothing to build on.
        listing = self._reader.list(since_last, pace.timeout)
        if listing.anchors != self._cache.anchors:  # Any file may now be another project's.
            self._cache.anchors = listing.anchors
            self._start_afresh()
            if listing.changed is not None:
                return self._list(pace, must_stop)
        for done, total in listing.steps:
            pace.progress(self._store.name, done, total)
            if must_stop():
                break
        self.file_digest = listing.file_digest
        return listing

    def _start_afresh(self) -> None:
        self.catalogue, self._in_step = Catalogue(self._store), False
        self._texts.forget()

    def glance(self, pace: Pace, must_stop: Callable[[], bool]) -> None:
        self._take_in(self._list(pace, must_stop))
        self._follow_settings(pace, must_stop)
        if self._looks_dropped():
            raise Fault.of(_EMPTY)

    def _looks_dropped(self) -> bool:
        return self.catalogue.is_empty() and not (self._unread or self._store.agent)  # A host prunes its own files.

    def refresh(self, pace: Pace, must_stop: Callable[[], bool]) -> None:
        """Raises `Fault` if the store as a whole cannot be read."""
        for pause in (*PAUSES, None):
            self._take_in(self._list(pace, must_stop))
            self._follow_settings(pace, must_stop)
            self._read_unread(pace, must_stop)
            self._absences.count(self.catalogue, self._unread)
            if not self._absences or pause is None or pace.patience() == 0:
                break
            pace.pause(pause)
        doubted = self._absences.give_up()
        if self._looks_dropped():
            raise Fault.of(_EMPTY)
        for path in doubted:
            self._fail(File(path, 0, 0, None), CHANGING, BLANK)
        if self._gone and not self.unlisted:
            self._cache.forget([path for path in self._gone if path not in self.catalogue])
            self._gone = []

    def reread(self, path: str, content: Content | Problem, pace: Pace, *, keep: bool = True) -> Text | None:
        """Takes a fresh reading of a held file, and corrects the catalogue by it. None if it is held no longer."""
        held = self.catalogue.held(path)
        try:
            if isinstance(content, Problem):
                raise Fault.of(content)
            text, parsed = self._texts.text(path, content.data, pace, keep=keep)
        except Fault as fault:
            self._fail(File(path, 0, held.modified, None), fault.problem, held.profile)
            return None
        changed = text.record.fingerprint != held.fingerprint
        if parsed:
            self._cache.add(path, text.card(None if changed else held.stamp), text.record)
            self._cache.flush()
        if changed:
            self.catalogue.hold(path, Held(None, content.modified, text.profile, text.record.fingerprint))
            if text.profile.is_blank:
                self._doubt(path)
        return text if path in self.catalogue.paths else None

    def _fail(self, file: File, problem: Problem, last_known: Profile) -> None:
        self.catalogue.add_hole(file.path, holes.unread_file(self._store, file.path, problem, last_known))
        self._failed[file.path] = evolve(file, stamp=None)
        if problem.code is Code.FILE_VANISHED:
            self._doubt(file.path)

    def _doubt(self, path: str) -> None:
        """Notes that a file which had content seems to have lost it."""
        self._absences.doubt([path])
        self._in_step = False

    def _take_in(self, listing: Listing) -> None:
        if listing.changed is None:
            unseen = self.catalogue.everything()
            self._unread, self._failed, self.unlisted, self._packed = {}, {}, [], 0
        else:
            unseen = dict.fromkeys(listing.changed)
            self._unread = {p: f for p, f in (self._unread | self._failed).items() if p not in unseen}
            self._failed = {}
        self._settings.unlist(listing.changed)
        for count, found in enumerate(listing.found):
            if count >= limits.FILES_IN_A_STORE:
                raise Fault.of(_TOO_MANY)
            unseen.pop(found.path, None)
            self._sort(found)
        lost = [path for path in unseen if path in self.catalogue.paths or path in self.catalogue.holes]
        for path in unseen:
            self.catalogue.drop(path)
        if self._gone is None:
            lost += (path for path in self._cache.paths() if path not in self._unread and path not in self.catalogue)
        self._gone = list({*(self._gone or ()), *lost})
        if not self.unlisted:  # Otherwise there is a gap that matters on every day already.
            self._absences.doubt(lost)
        self._in_step = not self.unlisted

    def _sort(self, found: File | Link | Unlisted) -> None:
        path, catalogue = found.path, self.catalogue
        if isinstance(found, Unlisted) and found.problem.code is Code.INDEXING:
            catalogue.drop(path)
            self._packed += 1
            self.unlisted.append(holes.indexing_gap(self._store))
        elif isinstance(found, Unlisted):
            hole = holes.unlisted_folder(self._store, path, found.problem)
            catalogue.add_hole(path, hole)
            self.unlisted.append(hole.gap)
        elif isinstance(found, Link):
            catalogue.skip(path, Code.LINK)
        elif catalogue.is_current(path, found.stamp):
            return
        elif is_settings(path):
            catalogue.drop(path)
            self._settings.add(found)
        elif code := self._store.skipped_as(path, filing := self._store.filing_of(path), self._cache.notebooks):
            if not catalogue.is_skipped_as(path, code):
                catalogue.skip(path, code)
        elif problem := TOO_LARGE if found.size > limits.RECORD_BYTES else self._parser.lacks(filing):
            catalogue.add_hole(path, holes.unread_file(self._store, path, problem))
        else:
            catalogue.drop(path)
            self._unread[path] = found

    def _follow_settings(self, pace: Pace, must_stop: Callable[[], bool]) -> None:
        """A change in them can date any file differently, so everything is sorted again."""
        notebooks = self._settings.read(pace)
        if notebooks != self._cache.notebooks:
            self._cache.notebooks = notebooks
            self._start_afresh()
            self._take_in(self._list(pace, must_stop))
        for path, problem in self._settings.problems.items():
            self.catalogue.add_hole(path, holes.unread_file(self._store, path, problem))
            self._in_step = False

    def _read_unread(self, pace: Pace, must_stop: Callable[[], bool]) -> None:
        """Newest first, in batches, so that a reader can overlap its round trips."""
        if not self._unread:
            return
        remembered = self._recall_unread()
        files = sorted(self._unread.values(), key=lambda file: file.modified)
        total, new = len(files), [file.size for file in files if file.path not in remembered]

        def jobs() -> Iterator[Job]:
            while files and not must_stop():
                read = self._reader.read(_next_batch(files), pace.timeout)
                yield from (Job(path, content, self._unread[path].stamp) for path, content in read)

        try:
            for job, card in self._crew.share(card_for, jobs(), len(new), sum(new), self._cache):
                self._take(self._unread.pop(job.path), job.content, remembered.get(job.path), card, pace)
                pace.progress(self._store.name, total - len(self._unread), total)
                if self._unread and must_stop():
                    return
        finally:
            self._cache.flush()
            self._unread = dict(self._unread)  # A dict does not shrink by itself.

    def _take(self, file: File, content: Content | Problem, card: Card | None, fresh: Card | None, pace: Pace) -> None:
        """`card` is what the index knew of it, and `fresh` what the crew has just put there."""
        last_known = card.profile if card else BLANK
        if file.size and isinstance(content, Content) and not content.data:  # It was emptied after it was listed.
            file, fresh = evolve(file, stamp=None), None
        self.parsed += fresh is not None
        try:
            fresh = evolve(fresh, profile=shared(fresh.profile)) if fresh else self._card_for(file, content, card, pace)
        except Fault as fault:
            self._fail(file, fault.problem, last_known)
            return
        self.catalogue.hold(file.path, Held(file.stamp, file.modified, fresh.profile, fresh.fingerprint))
        # The index may have lost what the file held, so one that is being written is doubted in any case.
        may_be_mid_save = file.stamp is None or not last_known.is_blank
        if (
            fresh.profile.is_blank
            and may_be_mid_save
            and not self._absences.is_believed_blank(file.path, file.modified)
        ):
            self._doubt(file.path)

    def _card_for(self, file: File, content: Content | Problem, card: Card | None, pace: Pace) -> Card:
        if isinstance(content, Problem):
            raise Fault.of(content)
        text, parsed = self._texts.outlined(file.path, content.data, pace, seen_before=card is not None)
        fresh = text.card(file.stamp)
        self.parsed += parsed
        if parsed or card != fresh:
            self._cache.add(file.path, fresh, text.record)
        return fresh

    def _recall_unread(self) -> dict[str, Card]:
        """Takes unchanged files from the index. Returns what it knew of the changed ones."""
        remembered = {}
        paths = list(self._unread)
        for start in range(0, len(paths), BATCH):
            for path, card in self._cache.cards(paths[start : start + BATCH]).items():
                file = self._unread[path]
                if file.stamp is not None and file.stamp == card.stamp:
                    self.catalogue.hold(file.path, Held(file.stamp, file.modified, card.profile, card.fingerprint))
                    del self._unread[path]
                else:
                    remembered[path] = card
        return remembered


def _next_batch(files: list[File]) -> list[str]:
    batch, size = list[str](), 0
    while files and len(batch) < 2 * BATCH and size < _BATCH_BYTES:
        size += files[-1].size
        batch.append(files.pop().path)
    return batch
