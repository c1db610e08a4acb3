"""What every parser does, and then the encodings that the real one adds."""

import pytest

from qingtian_adapters.parsers.text import TextParser
from qingtian_core import Code, Fault
from qingtian_core.records.filing import Filing
from qingtian_core.records.outline import Heading
from tests.fakes import FakeParser
from tests.samples import KILN

TEXT = Filing.TEXT


@pytest.fixture(scope="module", params=["in this process", "in a helper"])
def real(request):
    parser = TextParser(detect_apart=request.param == "in a helper")
    yield parser
    parser.close()


@pytest.fixture(params=["fake", "real"])
def parser(request, real):
    return FakeParser() if request.param == "fake" else real


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_line_ends_and_a_byte_order_mark_make_no_difference(parser, mark, line_end):
    data = (mark + KILN.replace("\n", line_end)).encode()
    decoded = parser.decode(data, TEXT)
    assert decoded.text == parser.decode(data, TEXT, decoded.encoding).text == KILN


def test_an_empty_file_is_empty_text(parser):
    assert parser.decode(b"", TEXT).text == ""


def test_a_picture_is_not_text(parser):
    with pytest.raises(Fault) as raised:
        parser.decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), TEXT)
    assert raised.value.problem.code is Code.NOT_TEXT


def test_headings_are_counted_in_lines_whatever_the_bytes_before_them(parser):
    outline = parser.outline(
        "---\nDate: 2026-09-14\n---\n釉料👩‍👩‍👧\n\n## 二\n```\n# code\n```\n> # quoted\n\nThree\n==="
    )
    assert outline.headings == (Heading(6, 6, 2), Heading(12, 13, 1))
    assert (outline.front_matter_lines, outline.fields) == (3, {"date": "2026-09-14"})
    assert outline.literal_lines == {7, 8, 9}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((KILN, encoding) for encoding in ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030")),
        ("# 窯爐\n\n下一步：更換溫度探頭\n", "big5"),
        ("a", "ascii"),
        ("\x1b[31ma pasted line of a log\x1b[0m\n", "ascii"),
        ("Déjà vu at the café – “quoted”\n", "cp1252"),
        pytest.param("plain words\n" * 30_000 + "更换温度探头，重新校准\n", "gb18030", id="Chinese only at the end"),
    ],
)
def test_the_usual_encodings_are_read(real, text, encoding):
    assert real.decode(text.encode(encoding), TEXT).text == text


@pytest.mark.parametrize("appended", [b"caf\xe9\n", "追加一行\n".encode("gbk")])
def test_a_file_that_mixes_encodings_is_a_fault_and_not_garbled_text(real, appended):
    with pytest.raises(Fault, match="mixes encodings"):
        real.decode("今天修好了窑\n".encode() + appended, TEXT)


def test_the_helper_starts_again_after_it_has_ended():
    parser = TextParser(detect_apart=True)
    parser.decode(b"text", TEXT)
    process = parser._helpers["encoding"]._running[0]
    process.kill()
    process.wait()
    assert parser.decode("更换温度探头".encode("gb18030"), TEXT).text == "更换温度探头"
    parser.close()
