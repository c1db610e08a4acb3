"""What every reader does, the fake included."""

import shutil

import pytest

from qingtian_adapters.readers.folder import FolderReader
from qingtian_core import Code, Fault
from qingtian_core.ports import File
from tests.fakes import FakeReader
from tests.samples import write


class InMemory:
    def __init__(self, folder):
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
    def __init__(self, folder):
        self.folder, self.readers = write(folder, {}), []

    def reader(self, excludes=()):
        self.readers.append(FolderReader(str(self.folder), excludes))
        return self.readers[-1]

    def put(self, files):
        write(self.folder, files)

    def delete(self, path):
        (self.folder / path).unlink()

    def vanish(self):
        shutil.rmtree(self.folder)


@pytest.fixture(params=[InMemory, OnDisk])
def store(request, tmp_path):
    store = request.param(tmp_path / "store")
    yield store
    for reader in store.readers:
        reader.close()


def listed(reader):
    return {found.path: found for found in reader.list().found}


def test_it_lists_every_file_by_its_relative_path_and_reads_its_bytes(store):
    files = {"a.md": b"a", "年/月/记录 1.md": "釉".encode(), "empty.md": b"", "big.txt": b"0123456789" * 300_000}
    store.put(files)
    reader = store.reader()
    assert {path: (type(found), found.size) for path, found in listed(reader).items()} == {
        path: (File, len(data)) for path, data in files.items()
    }
    assert {path: reader.read(path).data for path in files} == files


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
    assert reader.read("a.md").data == b"two"


def test_following_the_cursor_gives_the_same_picture_as_listing_everything(store):
    reader, cursor, picture = store.reader(), None, {}
    steps = [{"a.md": b"1"}, {}, {"b.md": b"22"}, {"new/c.md": b"3"}, {"new/c.md": b"444"}, "a.md", {"a.md~": b""}]
    for step in steps:
        store.delete(step) if isinstance(step, str) else store.put(step)
        listing = reader.list(cursor)
        kept = {} if listing.changed is None else {p: s for p, s in picture.items() if p not in listing.changed}
        cursor, picture = listing.cursor, kept | {found.path: found.size for found in listing.found}
        assert picture == {path: found.size for path, found in listed(store.reader()).items()}


@pytest.mark.parametrize("path", ["gone.md", "no/such/folder.md", "../outside.md", "/etc/hostname"])
def test_a_file_that_is_not_in_the_store_is_a_fault(store, tmp_path, path):
    write(tmp_path, {"outside.md": "text"})
    with pytest.raises(Fault) as raised:
        store.reader().read(path)
    assert raised.value.problem.code is Code.FILE_VANISHED


def test_a_missing_store_is_a_fault_and_never_an_empty_list(store, tmp_path):
    reader = store.reader()
    store.vanish()
    with pytest.raises(Fault) as raised:
        listed(reader)
    assert raised.value.problem.code is Code.STORE_MISSING
    assert str(tmp_path) not in str(raised.value)
