"""What every reader does, the fake included."""

import shutil

import pytest

from qingtian_adapters.readers.deadline import DeadlineReader
from qingtian_adapters.readers.folder import FolderReader
from qingtian_adapters.readers.smb.reader import SmbReader
from qingtian_adapters.smb_address import smb_address
from qingtian_core import Code, Fault
from qingtian_core.ports import File
from tests.fakes import FakeReader
from tests.samba import PASSWORD
from tests.samples import write


class InMemory:
    def __init__(self, request):
        self.files, self.readers = {}, []

    def reader(self, excludes=()):
        self.readers.append(FakeReader(self.files, excludes))
        return self.readers[-1]

    def put(self, files):
        self.files.update(files)

    def delete(self, path):
        del self.files[path]

    def vanish(self):
        self.readers[-1].missing = True


class OnDisk:
    def __init__(self, request):
        self.folder, self.readers = write(request.getfixturevalue("tmp_path") / "store", {}), []

    def reader(self, excludes=()):
        self.readers.append(DeadlineReader(lambda: self.blocking_reader(excludes)))
        return self.readers[-1]

    def blocking_reader(self, excludes):
        return FolderReader(str(self.folder), excludes)

    def put(self, files):
        write(self.folder, files)

    def delete(self, path):
        (self.folder / path).unlink()

    def vanish(self):
        shutil.rmtree(self.folder)


class OnAShare(OnDisk):
    def __init__(self, request):
        self.samba = request.getfixturevalue("samba")
        self.folder, self.readers = write(self.samba.folder / "store", {}), []

    def blocking_reader(self, excludes):
        return SmbReader(smb_address(self.samba.location("store")), lambda: PASSWORD, excludes)


@pytest.fixture(params=[InMemory, OnDisk, OnAShare])
def store(request):
    store = request.param(request)
    yield store
    for reader in store.readers:
        reader.close()


def timeout():
    return 30


def listed(reader):
    return {found.path: found for found in reader.list(False, timeout).found}


def read(reader, *paths):
    return dict(reader.read(paths, timeout))


def test_it_lists_every_file_by_its_relative_path_and_reads_its_bytes(store):
    files = {"a.md": b"a", "年/月/记录 1.md": "釉".encode(), "empty.md": b"", "big.txt": b"0123456789" * 300_000}
    store.put(files)
    reader = store.reader()
    assert {path: (type(found), found.size) for path, found in listed(reader).items()} == {
        path: (File, len(data)) for path, data in files.items()
    }
    assert {path: content.data for path, content in read(reader, *files).items()} == files


def test_it_leaves_out_litter_and_what_is_excluded(store):
    litter = ["@Recycle/a.md", "x/#recycle/a.md", "._a.md", "~$a.docx", "a.md~", "a.md.bak", ".git/a.md"]
    excluded = ["drafts/a.md", "x/drafts/a.md", "x/a.tmp.md", "top.md"]
    store.put(dict.fromkeys([*litter, *excluded, "a.md", "x/top.md"], b"text"))
    assert set(listed(store.reader(("drafts", "*.tmp.md", "./top.md")))) == {"a.md", "x/top.md"}


def test_a_stamp_never_survives_an_edit(store):
    store.put({"a.md": b"one"})
    reader = store.reader()
    before = listed(reader)["a.md"].stamp
    store.put({"a.md": b"two"})
    assert before is None or listed(reader)["a.md"].stamp != before
    assert read(reader, "a.md")["a.md"].data == b"two"


def test_listing_only_changes_gives_the_same_picture_as_listing_everything(store):
    reader, picture = store.reader(), {}
    steps = [{"a.md": b"1"}, {}, {"b.md": b"22"}, {"new/c.md": b"3"}, {"new/c.md": b"444"}, "a.md", {"a.md~": b""}]
    for step in steps:
        store.delete(step) if isinstance(step, str) else store.put(step)
        listing = reader.list(True, timeout)
        kept = {} if listing.changed is None else {p: s for p, s in picture.items() if p not in listing.changed}
        picture = kept | {found.path: found.size for found in listing.found}
        assert picture == {path: found.size for path, found in listed(store.reader()).items()}


@pytest.mark.parametrize("path", ["gone.md", "no/such/folder.md", "../outside.md", "..\\outside.md", "/etc/hostname"])
def test_a_file_that_is_not_in_the_store_is_a_problem_of_its_own(store, tmp_path, path):
    store.put({"a.md": b"text"})
    write(getattr(store, "folder", tmp_path / "store").parent, {"outside.md": "text"})
    contents = read(store.reader(), path, "a.md")
    assert (contents[path].code, contents["a.md"].data) == (Code.FILE_VANISHED, b"text")


def test_a_missing_store_is_a_fault_and_never_an_empty_list(store, tmp_path):
    reader = store.reader()
    store.vanish()
    with pytest.raises(Fault) as raised:
        listed(reader)
    assert raised.value.problem.code is Code.STORE_MISSING
    assert str(tmp_path) not in str(raised.value)
