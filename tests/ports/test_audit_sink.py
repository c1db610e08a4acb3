"""What every audit sink does, and then what the log on disk adds."""

import json
import os

import pytest

from qingtian_adapters.audit import AuditLog
from qingtian_adapters.audit_trail import Sieve, find_call, trail_of
from qingtian_adapters.wire import to_data
from qingtian_core import Code, Fault, Status
from qingtian_core.audit import Admission, Citation, Conclusion
from qingtian_core.credentials import Operation
from tests.fakes import FakeAudit

ADMISSION = Admission(Operation.QUERY, "local", 1, ("nas",), None, "昨晚 rollback")
CONCLUSION = Conclusion(Status.FOUND, sources=(Citation("s1", "nas", "记录.md", "ab" * 32, ((1, 3),)),))


def latest_calls(path, limit):
    return trail_of(path, limit, Sieve()).calls


@pytest.fixture
def path(tmp_path):
    return tmp_path / "state" / "audit.jsonl"


@pytest.mark.parametrize("kind", ["fake", "file"])
def test_each_call_has_its_own_receipt_and_its_outcome_under_it(kind, path):
    sink = FakeAudit() if kind == "fake" else AuditLog(path)

    def outcome(receipt):
        return to_data(sink.conclusions.get(receipt)) if kind == "fake" else find_call(path, receipt).outcome

    first, second = sink.admit(ADMISSION), sink.admit(ADMISSION)
    sink.conclude(second, CONCLUSION)
    assert first != second
    assert outcome(first) is None
    assert outcome(second).items() >= to_data(CONCLUSION).items()


def test_the_question_is_kept_only_as_a_hash_under_this_homes_key(path, tmp_path):
    other = tmp_path / "other" / "audit.jsonl"
    for log in (path, path, other):
        AuditLog(log).admit(ADMISSION)
    one, again, elsewhere = (call.admission["subject_hmac"] for log in (path, other) for call in latest_calls(log, 9))
    assert one == again != elsewhere
    assert "rollback" not in path.read_text(encoding="utf-8")


def test_the_admission_row_is_synced_before_the_receipt_is_given(path, monkeypatch):
    synced = []
    monkeypatch.setattr("qingtian_adapters.audit._sync", lambda fd: synced.append(os.pread(fd, 999, 0)))
    receipt = AuditLog(path).admit(ADMISSION)
    assert [json.loads(row)["receipt"] for row in synced] == [receipt]


def test_a_torn_line_loses_no_other_row(path):
    log = AuditLog(path)
    first = log.admit(ADMISSION)
    with open(path, "ab") as file:
        file.write(b'{"format":1,"row":"admis\xe6')
    second = log.admit(ADMISSION)
    assert [call.receipt for call in latest_calls(path, 9)] == [first, second]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_a_fault_with_its_cause_and_the_next_step(path):
    path.parent.mkdir()
    path.symlink_to("/dev/full")
    with pytest.raises(Fault, match=r"No space left.*Free some disk space") as raised:
        AuditLog(path).admit(ADMISSION)
    assert raised.value.problem.code is Code.AUDIT_UNAVAILABLE
