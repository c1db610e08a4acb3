"""Records and small helpers that many tests share."""

import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
QT = [sys.executable, "-m", "qingtian_cli"]
ON_THE_15TH, ON_THE_16TH = "2026-09-15T21:00", "2026-09-16T09:00"
LAST_NIGHT = "晴天，昨晚我们做到哪里？"

KILN = "# 窑炉\n\n## 已完成\n\n- 校准温度曲线\n\n## 下一步\n\n- 更换温度探头\n"


def _story(number):
    lines = (f"第 {n} 轮试烧的釉面仍有针孔，升温曲线另行记录 (batch {number}-{n})。" for n in range(12))
    return f"## {number}. 试烧经过\n\n" + "\n".join(lines) + "\n\n---\n\n"


def _step(number):
    return f"### Step {number} --- 检查项\n\n" + "逐项核对并写下读数，出现偏差就停下。\n" * 6 + "\n"


# Long, with its checkpoint at the end, and mentioning other days, as an evening's record does.
EVENING = (
    "# Glaze line --- 2026-09-15\n\n## 1. 背景\n\n对话声称 2026-09-14 22:46 有一份记录，核对后并不存在：\n\n"
    "-   2026-09-14\n-   2026-09-13\n\n"
    + "".join(map(_story, range(2, 14)))
    + "## 14. 现状\n\n### 已确认成功\n\n1.  二号窑可以点火。\n\n### 尚未完成\n\n1.  探头校准。\n\n"
    + "## 15. 明天恢复顺序\n\n"
    + "".join(map(_step, range(1, 8)))
    + "## 16. 附注\n\n不要跳步。\n"
)
TWO_RECORDS = {"2026/2026-09-12-kiln.md": KILN, "Glaze_Line_2026-09-15.md": EVENING}


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def snapshot(folder):
    everything = [folder, *folder.rglob("*")]
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in everything}


def quoted(part):
    return "\n".join(item.text for item in part.items)
