"""Every front door gives the same answer, and leaves the same rows."""

import pytest

from tests.doors.doors import DOORS
from tests.samples import LAST_NIGHT, ON_THE_15TH

OWN = {"receipt", "time", "credential", "credential_version"}


def shared(row):
    return {name: value for name, value in row.items() if name not in OWN}


@pytest.mark.parametrize("question", [LAST_NIGHT, "本月", "温度探头", "kubernetes", "03/04/2026"])
def test_answers_and_audit_rows_are_equal(qt, nas, question):
    seen = []
    for ask in DOORS.values():
        answer = ask(nas, ON_THE_15TH, question)
        call = qt.json("audit", "show", answer["receipt"])
        seen.append([shared(answer), shared(call["admission"]), shared(call["outcome"])])
    assert seen == [seen[0]] * len(DOORS)
