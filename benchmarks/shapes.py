"""Seeded stores of several shapes: `python -m benchmarks.shapes SHAPE FOLDER COUNT`.

Their words are made up, and are as unevenly common as a language's.
"""

import os
import random
import sys
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from functools import cache
from itertools import accumulate
from pathlib import Path
from textwrap import fill

from attrs import frozen

from benchmarks.corpus import LAST_DAY

_WORDS = 30_000
_MOST_DAYS = 7_000
_WEIGHTS = list(accumulate(1 / rank for rank in range(3, _WORDS + 3)))


@cache
def english() -> list[str]:
    chance, syllables = random.Random(1), [a + b + c for a in "bdfgklmnprstvz" for b in "aiou" for c in ("", "n", "r")]
    made = ("".join(chance.choices(syllables, k=2 + (n > 300) + (n % 5 == 4))) for n in range(2 * _WORDS))
    return list(dict.fromkeys(made))[:_WORDS]


@cache
def chinese() -> list[str]:
    chance = random.Random(2)
    common = [bytes([row, cell]).decode("gb2312") for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF)]
    chance.shuffle(common)
    made = ("".join(chance.choices(common, cum_weights=_WEIGHTS[: len(common)], k=2)) for _ in range(9 * _WORDS))
    return list(dict.fromkeys(made))[:_WORDS]


def _words(chance: random.Random, vocabulary: list[str], count: int) -> list[str]:
    return chance.choices(vocabulary, cum_weights=_WEIGHTS, k=count)


def _sentence(chance: random.Random) -> str:
    return " ".join(_words(chance, english(), chance.randint(5, 14))).capitalize() + "."


def _clause(chance: random.Random) -> str:
    borrowed = f" {_words(chance, english(), 1)[0]} " * (chance.random() < 0.15)
    return "".join(_words(chance, chinese(), chance.randint(3, 7))) + borrowed


def _outline(chance: random.Random, day: date) -> str:
    return "".join(
        f"- {chance.choice(('', 'TODO ', 'DONE '))}{_sentence(chance)}\n\t- {_sentence(chance)}\n" for _ in "ab"
    )


def _diary(chance: random.Random, day: date) -> str:
    def paragraph() -> str:
        return "".join(_clause(chance) + chance.choice("，，。") for _ in range(chance.randint(6, 18)))

    sections = "".join(f"## {_clause(chance)[:6]}\n\n{paragraph()}\n\n{paragraph()}\n\n" for _ in range(3))
    return f"# {day:%Y年%m月%d日} 日报\n\n{sections}## 下一步\n\n- {_clause(chance)}\n- {_clause(chance)}\n"


def _log(chance: random.Random, day: date) -> str:
    def notes() -> str:
        return "\n\n".join(" ".join(_sentence(chance) for _ in range(5)) for _ in range(3))

    return "# Work log\n\n" + "".join(f"## {day - timedelta(back)}\n\n{notes()}\n\n" for back in range(29, -1, -1))


def _meeting(chance: random.Random, day: date) -> str:
    """As a notes program on Windows saves it: both languages, front matter, a table, code, links and tasks."""

    def line() -> str:
        a, b, c = _words(chance, english(), 3)
        aside = chance.choice((f"`{a}_{b}`", f"[{a}](https://example.org/{b}/{c})", f"{a}{b.title()}", f"**{a}-{b}**"))
        return f"{_clause(chance)} {aside}，{_sentence(chance)}"

    def lines(start: str, count: int) -> str:
        return "".join(f"{start}{line()}\n" for _ in range(count))

    rows = "".join(f"| {_clause(chance)} | {chance.randrange(9_999)} | {_sentence(chance)} |\n" for _ in range(4))
    text = (
        f"---\ndate: {day}\nproject: {english()[chance.randrange(400, 420)]}\n---\n"
        f"# {_clause(chance)}\n\n{lines('', 6)}\n"
        f"## {_sentence(chance)[:24]}\n\n| a | b | c |\n|---|---|---|\n{rows}\n```sh\n{_sentence(chance)}\n```\n\n"
        f"## Decisions\n\n{lines('1. ', 3)}\n## 待办\n\n{lines('- [ ] ', 3)}{lines('- [x] ', 2)}"
    )
    return text.replace("\n", "\r\n")


def _journal(chance: random.Random, day: date) -> str:
    """Wrapped prose without headings, of very uneven length."""

    def paragraph() -> str:
        styles = ("{}", "{}", "{}", "“{}”", "Then, at 14:30 — {}", "It’s v2.4 (or so); {}")
        return fill(" ".join(chance.choice(styles).format(_sentence(chance)) for _ in range(chance.randint(2, 9))), 72)

    return "\n\n".join(paragraph() for _ in range(min(int(chance.lognormvariate(1.4, 0.9)) + 1, 80))) + "\n"


@cache
def both() -> list[str]:
    return [word for pair in zip(chinese(), english(), strict=True) for word in pair]


@frozen
class Shape:
    text: Callable[[random.Random, date], str]
    name: str
    vocabulary: Callable[[], list[str]]
    days_apart: float


SHAPES = {
    "outlines": Shape(_outline, "{day:%Y/%m}/{day}-{number}.md", english, 1 / 3),
    "diaries": Shape(_diary, "{day:%Y/%m}/日报{number}号_{day}.md", chinese, 1 / 3),
    "logs": Shape(_log, "team-{team}/log-{number}.md", english, 10),
    # These two are for measuring only. Profile on the others.
    "meetings": Shape(_meeting, "会议/{team}/meeting {number}.md", both, 1 / 4),
    "journals": Shape(_journal, "journals/{day:%d %b %Y} ({number}).md", english, 1 / 3),
}


def generate(shape: str, folder: Path, count: int, seed: int = 1) -> Path:
    chance, kind = random.Random(seed), SHAPES[shape]
    for number in range(count):
        day = LAST_DAY - timedelta(int(number * kind.days_apart) % _MOST_DAYS)
        path = folder / kind.name.format(day=day, number=number, team=number % 20)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(kind.text(chance, day), encoding="utf-8")
        written = datetime.combine(day, time(22)).timestamp()
        os.utime(path, (written, written))
    return folder


if __name__ == "__main__":
    generate(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
