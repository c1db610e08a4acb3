"""Word and PDF files as pages of Markdown. This runs in a helper process, so it returns plain values."""

import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
_SPECIAL = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_NEW_PAGE = "\f"
_LARGER = 1.15
_LONGEST_HEADING = 80


class Unreadable(Exception):
    """Its argument is the error code."""


def pages_of(kind: str, data: bytes, cap: int) -> list[str] | str:
    """Each page's text, or an error code."""
    try:
        pages, size = [], 0
        for page in _pdf(data) if kind == "pdf" else _word(data, cap):
            pages.append(page)
            if (size := size + len(page)) > cap:
                raise Unreadable("file_too_large")
    except Unreadable as error:
        return str(error)
    except MemoryError:
        return "file_too_large"
    except ImportError:
        return "missing_extra"
    except Exception:  # noqa: BLE001 - each library has many ways to reject a damaged file
        return "document_broken"
    return pages if any(page.strip() for page in pages) else "no_text"


def _word(data: bytes, cap: int) -> list[str]:
    import docx

    if data.startswith(_OFFICE_CONTAINER):  # Word wraps an encrypted file so, and so is an old .doc.
        encrypted = "EncryptedPackage".encode("utf-16-le") in data
        raise Unreadable("document_encrypted" if encrypted else "document_broken")
    with ZipFile(BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > cap:
            raise Unreadable("file_too_large")
    document = docx.Document(BytesIO(data))
    prefixes = {style.style_id: _prefix_of(style) for style in document.styles}
    body = document.element.body
    # Word notes where each page began when it was saved. Other programs leave only the breaks that were typed.
    rendered = body.find(f".//{_W}lastRenderedPageBreak") is not None
    return "".join(_blocks(body, prefixes, rendered)).split(_NEW_PAGE)


def _prefix_of(style: Any) -> str:
    for _ in range(10):  # Styles can inherit in a circle.
        name = (style.name or "").lower()
        if level := re.fullmatch("heading ([1-9])|title", name):
            return "#" * min(int(level[1] or 1), 6) + " "
        if name.startswith(("list bullet", "list number")):
            return "- "
        if (style := getattr(style, "base_style", None)) is None:
            break
    return ""


def _blocks(parent: Any, prefixes: dict[str, str], rendered: bool) -> Iterator[str]:
    for block in parent:
        if block.tag == f"{_W}p":
            yield _paragraph(_words_in(block, rendered), _prefix_in(block, prefixes))
        elif block.tag == f"{_W}tbl":
            yield _table(block, rendered)
        elif block.tag in (f"{_W}sdt", f"{_W}sdtContent", f"{_W}customXml"):
            yield from _blocks(block, prefixes, rendered)


def _paragraph(text: str, prefix: str) -> str:
    """One that runs over a page's end stays whole, on the page where it starts."""
    before = text[: len(text) - len(text.lstrip())].count(_NEW_PAGE)
    words = text.replace(_NEW_PAGE, "").strip()
    paragraph = prefix + (words.replace("\n", " ") if prefix else words) + "\n\n" if words else ""
    return _NEW_PAGE * before + paragraph + _NEW_PAGE * (text.count(_NEW_PAGE) - before)


def _prefix_in(paragraph: Any, prefixes: dict[str, str]) -> str:
    def value(name: str) -> str:
        element = paragraph.find(f"{_W}pPr/{_W}{name}")
        return "" if element is None else str(element.get(f"{_W}val", ""))

    if (level := value("outlineLvl")) in tuple("012345"):
        return "#" * (int(level) + 1) + " "
    return prefixes.get(value("pStyle")) or ("- " if value(f"numPr/{_W}numId") not in ("", "0") else "")


def _words_in(element: Any, rendered: bool) -> str:
    """Text boxes and tracked insertions count. Tracked deletions do not, nor the second copy of a drawing."""
    if element.tag == f"{_W}t":
        return str(element.text or "")
    if element.tag in (_FALLBACK, f"{_W}pPr", f"{_W}del", f"{_W}moveFrom"):
        return ""
    if element.tag == f"{_W}lastRenderedPageBreak" or element.get(f"{_W}type") == "page":
        return _NEW_PAGE if rendered == (element.tag != f"{_W}br") else ""
    words = _SPECIAL.get(element.tag) or "".join(_words_in(child, rendered) for child in element)
    return words + "\n" if element.tag == f"{_W}p" else words


def _table(table: Any, rendered: bool) -> str:
    rows = [[_words_in(cell, rendered) for cell in row.iter(f"{_W}tc") if _row_of(cell) is row] for row in _rows(table)]
    width = max(map(len, rows), default=0)
    cells = [[" ".join(cell.split()).replace("|", "\\|") for cell in row] + [""] * (width - len(row)) for row in rows]
    lines = ["| " + " | ".join(row) + " |" for row in (*cells[:1], ["---"] * width, *cells[1:])]
    breaks = sum(any(_NEW_PAGE in cell for cell in row) for row in rows)
    return ("\n".join(lines) + "\n\n" if any(map(any, cells)) else "") + _NEW_PAGE * breaks


def _rows(table: Any) -> list[Any]:
    return [row for row in table.iter(f"{_W}tr") if next(row.iterancestors(f"{_W}tbl")) is table]


def _row_of(cell: Any) -> Any:
    return next(cell.iterancestors(f"{_W}tr"))


def _pdf(data: bytes) -> Iterator[str]:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise Unreadable("document_encrypted" if locked else "document_broken") from error
    with document:
        pages = [list(_sized_lines(page)) for page in document]
    sizes = Counter[int]()
    for line, size in (sized for page in pages for sized in page):
        sizes[size] += len(line)
    body = sizes.most_common(1)[0][0] if sizes else 0
    larger = sorted((size for size in sizes if size > body * _LARGER), reverse=True)
    prefixes = {size: "#" * min(level, 6) + " " for level, size in enumerate(larger, start=1)}
    for page in pages:
        yield "".join(
            f"{prefixes.get(size, '') if len(line) <= _LONGEST_HEADING else ''}{line}\n" for line, size in page
        )


def _sized_lines(page: Any) -> Iterator[tuple[str, int]]:
    """A PDF has no headings, only larger type. Each line comes with the size of its smaller end."""
    from pypdfium2 import raw

    text = page.get_textpage()

    def size_at(position: int) -> float:
        index, matrix = raw.FPDFText_GetCharIndexFromTextIndex(text, position), raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(text, index, matrix)
        return float(raw.FPDFText_GetFontSize(text, index) * abs(complex(matrix.c, matrix.d)))

    for line in re.finditer(r"\S(?:[^\r\n]*\S)?", text.get_text_range()):
        yield line[0].replace("\ufffe", "-"), round(min(size_at(line.start()), size_at(line.end() - 1)))
    page.close()
