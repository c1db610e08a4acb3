"""Word and PDF files, made by the libraries that people's programs resemble."""

from io import BytesIO

import docx
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas


def word(*blocks):
    """A block is a line of Markdown, a list of rows, or a form feed."""
    document = docx.Document()
    for block in blocks:
        if block == "\f":
            document.add_page_break()
        elif isinstance(block, list):
            table = document.add_table(len(block), len(block[0]))
            for cell, text in zip(table._cells, (text for row in block for text in row), strict=True):
                cell.text = text
        elif block.startswith("#"):
            document.add_heading(block.lstrip("# "), block.count("#"))
        else:
            document.add_paragraph(block.removeprefix("- "), "List Bullet" if block.startswith("- ") else None)
    document.save(saved := BytesIO())
    return saved.getvalue()


def pdf(*pages, password=None):
    """A page is a list of lines, with larger type for those that start with #. An empty one is a picture."""
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    canvas = Canvas(saved := BytesIO(), encrypt=password)
    for page in pages:
        canvas.rect(10, 10, 99, 99, fill=1)
        for number, line in enumerate(page):
            canvas.setFont("STSong-Light", {0: 11, 1: 22, 2: 16}[line.count("#")])
            canvas.drawString(72, 760 - 30 * number, line.lstrip("# "))
        canvas.showPage()
    canvas.save()
    return saved.getvalue()
