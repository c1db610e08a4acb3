import pytest

from contracts.generate import FOLDER, contracts


@pytest.mark.parametrize("name", contracts())
def test_a_contract_matches_the_code(name):
    assert (FOLDER / name).read_text(encoding="utf-8") == contracts()[name], "run: python -m contracts.generate"
