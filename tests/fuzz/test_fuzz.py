"""A short seeded run of each fuzz target, and what longer runs have found."""

import random
import struct

import pytest

from qingtian_adapters.readers.smb.messages import entries_in
from qingtian_core.questions.reading import interpret
from tests.fakes import NOW
from tests.fuzz.targets import CONVENTIONS, TARGETS, attempt


@pytest.mark.parametrize("target", TARGETS)
def test_a_parser_neither_crashes_nor_loses_a_line(target):
    chance = random.Random(1)
    for _ in range(400):
        attempt(target, chance)


def test_an_hour_of_a_day_is_that_day():
    assert str(interpret("12日final hour", NOW, CONVENTIONS).date_range.start) == "2026-09-12"


@pytest.mark.parametrize(("offset", "step", "length"), [(72, 0, 10), (72, 1, 8), (72, 0, 7), (0, 0, 8)])
def test_a_faulty_page_of_names_is_rejected(offset, step, length):
    page = struct.pack("<HHII56xI16x", 9, offset, 88, step, length) + "a.md".encode("utf-16-le")
    with pytest.raises((ValueError, struct.error)):
        list(entries_in(page))
