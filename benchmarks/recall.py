"""Recall and abstention on public question sets: `python -m benchmarks.recall FOLDER`.

FOLDER holds `recall-locomo.jsonl` and `recall-cmrc2018.jsonl`; docs/performance.md says what they are.
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean

from benchmarks.dates import rows_of
from qingtian_adapters import open_memory
from tests.samples import write


def files_in(answer) -> list[str]:
    """By first appearance in the items, and then under related."""
    parts = [part for part in (answer, answer.related) if part]
    paths = {source.id: source.path for part in parts for source in part.sources}
    return list(dict.fromkeys(paths[item.source] for part in parts for item in part.items))


def measure(corpora: list[dict], scratch: Path) -> None:
    at_five, first, statuses, foreign = [], [], Counter(), Counter()
    for number, corpus in enumerate(corpora):
        with open_memory(write(Path(tempfile.mkdtemp(dir=scratch)), corpus["records"]), now=corpus["now"]) as memory:
            for question in corpus["questions"]:
                answer = memory.query(question["text"], max_items=50, max_chars=24_000)
                ranked, evidence = files_in(answer), set(question["evidence"])
                at_five.append(len(evidence.intersection(ranked[:5])) / len(evidence))
                first.append(bool(evidence.intersection(ranked[:1])))
                statuses[answer.status] += 1
            for other in [corpora[(number + 1) % len(corpora)]] if len(corpora) > 1 else []:
                foreign.update(memory.query(question["text"]).status for question in other["questions"])
    print(f"  recall@5 {mean(at_five):.1%}, right file first {mean(first):.1%}; {shares(statuses)}")
    if foreign:
        print(f"  questions about the next conversation: {shares(foreign)}")


def shares(statuses: Counter) -> str:
    return ", ".join(f"{status} {count / statuses.total():.1%}" for status, count in statuses.most_common())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["QINGTIAN_HOME"] = f"{folder}/home"
        for name in ("recall-locomo", "recall-cmrc2018"):
            print(name)
            measure(rows_of(Path(sys.argv[1]) / f"{name}.jsonl"), Path(folder))
