"""Word and PDF files: read with their structure, or else a gap."""

import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from qingtian_adapters import open_memory
from qingtian_core import Status
from tests.documents import pdf, word
from tests.samples import KILN, ON_THE_15TH, quoted, write

BODY = "今天把二号窑的温度曲线重新校准了一遍，读数稳定。"


@pytest.fixture
def ask(tmp_path):
    def ask(files, question="昨晚"):
        with open_memory(write(tmp_path / "nas", {"2026-09-12.md": KILN, **files}), now=ON_THE_15TH) as memory:
            answer = memory.query(question)
            for item in answer.items:
                assert memory.show(item.source, lines="{}-{}".format(*item.lines)).text == item.text
            return answer

    return ask


def test_a_word_file_keeps_its_headings_lists_tables_and_pages(ask):
    table = [["窑", "读数"], ["二号", "1200 | 1208"]]
    answer = ask(
        {"日报.DOCX": word("# 日报 2026年9月14日", BODY, table, "\f", "## 下一步", "- 更换探头", "password: Zq7xT2mV")}
    )
    assert (answer.sources[0].type, answer.sources[0].date_basis) == ("word", "title")
    assert [item.heading for item in answer.items] == ["日报 2026年9月14日 (p. 1)", "下一步 (p. 2)"]
    assert answer.items[0].text.endswith("| 窑 | 读数 |\n| --- | --- |\n| 二号 | 1200 \\| 1208 |")
    assert answer.items[1].text == "## 下一步\n\n- 更换探头\n\npassword: [masked]"
    assert answer.project_state.next == (answer.items[1].id,)


def test_a_pdf_log_has_headings_by_size_and_entries_by_page(ask):
    log = pdf(["# 2026 工作日志", "## 9月13日", BODY], [], ["## 9月14日", BODY], ["续页的内容在这里，也属于十四日。"])
    answer = ask({"log.pdf": log})
    assert [item.heading for item in answer.items] == ["9月14日 (p. 3)", "9月14日 (p. 4)"]
    assert quoted(answer) == f"## 9月14日\n{BODY}\n续页的内容在这里，也属于十四日。"


@pytest.mark.parametrize("scan", [pdf([], []), word()], ids=["pdf", "word"])
def test_a_scan_is_skipped_unless_it_is_named_for_a_day_that_matters(ask, scan):
    kind = "pdf" if scan.startswith(b"%PDF") else "docx"
    answer = ask({f"receipt.{kind}": scan})
    assert (answer.status, answer.skipped[0].code) == (Status.NO_MATCH, "no_text")
    assert ask({f"2026-09-14.{kind}": scan}).error.code == "no_text"
    assert [ask({}, question).status for question in ("2026-09-12", "上次")] == [Status.FOUND, Status.PARTIAL]


def _zip_bomb():
    with ZipFile(saved := BytesIO(word("text")), "a", ZIP_DEFLATED) as archive:
        archive.writestr("word/padding.xml", bytes(40 << 20))
    return saved.getvalue()


def _pdf_bomb():
    squeezer = zlib.compressobj(1)
    stream = b"".join(squeezer.compress(b" " * (1 << 24)) for _ in range(64)) + squeezer.flush()
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream endobj\ntrailer<</Root 1 0 R>>"
    ) % (len(stream), stream)


@pytest.mark.parametrize(
    ("name", "make", "code"),
    [
        ("a.pdf", lambda: pdf([BODY], password="secret"), "document_encrypted"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "document_encrypted"),
        ("a.pdf", lambda: pdf([BODY])[:200], "document_broken"),
        ("a.docx", lambda: word(BODY)[:2000], "document_broken"),
        ("a.docx", lambda: b"", "document_broken"),
        ("a.docx", _zip_bomb, "file_too_large"),
        ("a.pdf", _pdf_bomb, "file_too_large"),
    ],
)
def test_a_document_that_cannot_be_read_is_a_gap_that_is_remembered(ask, qt, tmp_path, name, make, code):
    answer = ask({name: make(), "2026-09-13.docx": word("still read")})
    assert (answer.status, answer.error.code, quoted(answer.fallback)) == (Status.FAILED, code, "still read")
    indexed = qt.json("index", "--from", tmp_path / "nas")
    assert (indexed["stores"][0]["parsed"], indexed["gaps"][0]["code"]) == (0, code)


def test_a_served_call_does_not_wait_for_a_slow_document_and_indexing_reads_it_later(tmp_path, monkeypatch):
    store = write(tmp_path / "nas", {"2026-09-13.docx": word(BODY), "2026-09-14.md": "text"})
    with open_memory(store, now=ON_THE_15TH, served=True) as memory:
        with monkeypatch.context() as patched:
            patched.setattr("qingtian_core.stores.texts._seconds", lambda pace: 0)
            assert (memory.query("昨晚").status, memory.query("前天").error.code) == (Status.FOUND, "indexing")
        assert (memory.index().status, memory.query("前天").status) == (Status.FOUND, Status.FOUND)


def test_without_the_extra_a_document_is_a_gap_that_names_it(ask, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr("qingtian_adapters.parsers.text._is_installed", lambda library: False)
        error = ask({"2026-09-14.docx": word(BODY)}).error
    assert (error.code, "[documents]" in error.message, ask({}).status) == ("missing_extra", True, Status.FOUND)
