"""A seeded store of bilingual work records of about 4 KB: `python -m benchmarks.corpus FOLDER COUNT`."""

import os
import random
import sys
from datetime import date, datetime, time, timedelta
from pathlib import Path

LAST_DAY = date(2026, 9, 14)
NOW = "2026-09-15T09:00"
RECORD_BYTES = 4096

_CHINESE = (
    "检查 备份 隧道 权限 探头 校准 部署 回滚 客户 地址 订单 索引 日志 证书 网络 磁盘 脚本 配置 测试 失败 恢复 温度"
)
_ENGLISH = "backup tunnel probe deploy rollback invoice index cache retry timeout schema release kiln-ctl v2.4 sensor"
CHINESE, ENGLISH = _CHINESE.split(), _ENGLISH.split()
_CHECKPOINTS = (("已完成", "尚未完成", "下一步"), ("Done", "Open questions", "Next steps"))


def generate(folder: Path, count: int, seed: int = 1, a_day: int = 3) -> Path:
    """Records going back from `LAST_DAY`, in year and month folders."""
    chance = random.Random(seed)
    for number in range(count):
        day = LAST_DAY - timedelta(days=number // a_day)
        name = chance.choice([f"{day}-log-{number}.md", f"工作记录{number}号机_{day}.md"])
        path = folder / f"{day:%Y/%m}" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_record(chance, day), encoding="utf-8")
        written = datetime.combine(day, time(22)).timestamp()
        os.utime(path, (written, written))
    return folder


def _record(chance: random.Random, day: date) -> str:
    ending = "".join(f"\n## {heading}\n\n{lines_of(chance, 3, '- ')}" for heading in chance.choice(_CHECKPOINTS))
    text, section = f"# 工作记录 {day}\n", 0
    while len((text + ending).encode()) < RECORD_BYTES - 250:
        section += 1
        text += f"\n## {section}. {chance.choice(CHINESE)}\n\n{lines_of(chance, 5, '')}"
    return text + ending


def lines_of(chance: random.Random, count: int, bullet: str) -> str:
    def line() -> str:
        chinese, english = chance.choices(CHINESE, k=9), chance.choices(ENGLISH, k=4)
        return f"{bullet}{''.join(chinese)}，{' '.join(english)} {chance.randrange(10_000)}。\n"

    return "".join(line() for _ in range(count))


if __name__ == "__main__":
    generate(Path(sys.argv[1]), int(sys.argv[2]))
