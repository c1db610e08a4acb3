"""A folder as people really keep it gives the same answers as its clean twin."""

from qingtian_adapters import open_memory
from tests.documents import pdf, word
from tests.samples import ON_THE_15TH, write


def note(day):
    return f"第{day}天的窯爐溫度已經重新校準，讀數穩定，下午與客戶確認了交期。"


def _kept():
    """Each of the first fourteen days of September in a form of its own, among things that are no records."""
    log = f"**2026/9/8 星期二**\r\n{note(8)}\r\n\r\n9月7日\r\n{note(7)}\r\n\r\n9.6\r\n{note(6)}"
    return {
        "2026/2026.09/巡检_20260901.MD": ("\ufeff" + note(1) + "\r\n").encode(),
        "2026/9.2日报.TXT": note(2).encode("gb18030"),
        "archive/2026-09/03.txt": (note(3) + "\r").encode("big5"),
        "\udcc8\udcd5\udcb1\udca8 2026年9月4日.txt": note(4).encode("utf-16"),
        "late.md": f"---\ndate: 2026-09-04T17:00:00Z\n---\n{note(5)}",
        "2026工作日志.txt": log.encode("gb18030"),
        "2026-W37.md": f"+ ### **周三**\n  {note(9)}\n",
        "vault/.obsidian/daily-notes.json": '{"format": "DD-MM-YYYY", "template": "Daily"}',
        "vault/10-09-2026.md": note(10),
        "vault/Daily.md": "# 2026-09-15\n\n模板",
        "graph/journals/2026_09_11.md": f"- {note(11)}",
        "Laporan 12 September 2026.docx": word(note(12)),
        "scans/report.pdf": pdf(["# Sep 13, 2026", note(13)]),
        "2026-09-14 (conflicted copy 2026-09-15).md": note(14),
        **dict.fromkeys(
            ["graph/logseq/bak/2026_09_15.md", "2026-09-15.md~", "~$2026-09-15.docx", "日报模板.md"], "stale"
        ),
    }


def _gist(answer):
    items = (*answer.items, *(answer.fallback.items if answer.fallback else ()))
    noted = {item.date for item in items if note(item.date.day) in item.text}
    return answer.status, answer.days, answer.gaps, {item.date for item in items}, noted


def test_the_same_days_have_the_same_notes(tmp_path):
    twin = {f"2026-09-{day:02}.md": note(day) for day in range(1, 15)}
    with (
        open_memory(write(tmp_path / "kept", _kept()), now=ON_THE_15TH) as kept,
        open_memory(write(tmp_path / "clean", twin), now=ON_THE_15TH) as clean,
    ):
        for question in [*(f"9月{day}日" for day in range(1, 16)), "上次", "minggu lepas", "8月"]:
            assert _gist(kept.query(question)) == _gist(clean.query(question)), question
