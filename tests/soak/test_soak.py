from tests.soak.soak import Soak


def test_a_short_soak_meets_every_trouble_and_tells_no_lie(samba, home, tmp_path):
    counts = Soak(home, tmp_path, seed=1).run(questions=200, calm=16)
    assert counts["whole answers in calm"] > 0.7 * counts["questions in calm"]
    assert min(counts[status] for status in ("found", "no_match", "failed")) > 10
