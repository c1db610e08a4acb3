"""What the benchmarks share."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

QT = [str(Path(sys.executable).with_name("qt"))]
EMPTY_SERVER = [sys.executable, "-m", "benchmarks.empty_server"]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Also the home of all that is run. Not in /tmp, which may be in memory: the audit log is synced to a disk."""
    with tempfile.TemporaryDirectory(dir=".", prefix=".benchmark-") as name:
        scratch = Path(name).resolve()
        for variable in [each for each in os.environ if each.endswith(("_HOME", "_DIR", "_PROFILE", "WRITEBYTECODE"))]:
            del os.environ[variable]
        os.environ.update(HOME=str(scratch), QINGTIAN_HOME=str(scratch / "home"))
        yield scratch


def times(work, repeats: int) -> list[float]:
    """In milliseconds."""

    def once():
        started = perf_counter()
        work()
        return (perf_counter() - started) * 1000

    return [once() for _ in range(repeats)]


def milliseconds(work, repeats: int) -> float:
    return median(times(work, repeats))


def p50_p95(taken: list[float]) -> str:
    low, high = median(taken), quantiles(taken, n=20, method="inclusive")[-1]
    return f"{low:.{int(low < 20)}f} / {high:.{int(high < 20)}f}"


def children(pid: object = "self") -> list[str]:
    return [child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()]


def resident_megabytes(pid: object, *, mapped: bool = True) -> float:
    """Its children's too. The kernel can take back the pages of `mapped` files at any time."""
    resident, of_files = map(int, Path(f"/proc/{pid}/statm").read_text().split()[1:3])
    own = (resident if mapped else resident - of_files) * os.sysconf("SC_PAGE_SIZE") / 1e6
    return own + sum(resident_megabytes(child, mapped=mapped) for child in children(pid))
