"""Parsing time against size and shape, and one day out of a long log: `python -m benchmarks.long_records`."""

import os
import random
import tempfile
from datetime import timedelta
from hashlib import sha256
from pathlib import Path
from time import perf_counter, sleep

from benchmarks.corpus import LAST_DAY, NOW, generate, lines_of
from benchmarks.timing import milliseconds
from qingtian_adapters import open_memory

MIB = 1 << 20
TEN_YEARS = 3650


def log(days: int) -> str:
    chance = random.Random(1)
    return "".join(
        f"## {LAST_DAY - timedelta(days=back)}\n\n{lines_of(chance, 6, '- ')}\n"
        f"### 下一步\n\n{lines_of(chance, 2, '- ')}\n"
        for back in reversed(range(days))
    )


def repeated(text: str, size: int) -> str:
    return text * (size // len(text.encode()))


SHAPES = {
    "a log": lambda size: log(size // 820),
    "one huge line": lambda size: repeated("检查 backup 2026-09-14 token 温度 *a* [b](c) ", size),
    "deep nesting": lambda size: repeated("".join(f"{'  ' * depth}- 第 {depth} 层\n" for depth in range(500)), size),
    "one line of nested quotes and lists": lambda size: repeated("> - ", size // 10) + "text",
}


def parsing(scratch: Path) -> None:
    for name, make in SHAPES.items():
        figures = []
        for size in (3 * MIB, 30 * MIB):
            folder = Path(tempfile.mkdtemp(dir=scratch))
            written = (folder / "log.md").write_bytes(make(size).encode()) / MIB
            with open_memory(folder) as memory:
                started = perf_counter()
                memory.index().raise_for_failure()
                seconds = perf_counter() - started
            figures.append(f"{written:.1f} MiB in {seconds:.2f} s ({seconds / written:.3f} s a MiB)")
        print(f"{name}: {', '.join(figures)}")


def one_day(scratch: Path) -> None:
    ordinary, logged = generate(scratch / "ordinary", 300), scratch / "logged"
    logged.mkdir()
    (path := logged / "log.md").write_text(log(TEN_YEARS), encoding="utf-8")
    sleep(3)
    times = []
    for folder in (ordinary, logged):
        with open_memory(folder, now=NOW, served=True) as memory:
            memory.index()
            days = (str(LAST_DAY - timedelta(days=turn % 99)) for turn in range(999))
            times.append(milliseconds(lambda memory=memory, days=days: memory.query(next(days)).items[0], 300))
    hashing = milliseconds(lambda: sha256(path.read_bytes()).digest(), 300)
    print(
        f"one day of a ten-year log ({path.stat().st_size / MIB:.1f} MiB): {times[1]:.2f} ms, "
        f"against an ordinary call's {times[0]:.2f} ms plus {hashing:.2f} ms to read and hash it"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=".", prefix=".benchmark-") as name:
        os.environ["QINGTIAN_HOME"] = str(Path(name).absolute() / "home")
        one_day(Path(name))
        parsing(Path(name))
