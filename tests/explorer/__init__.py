import pytest

pytest.register_assert_rewrite("tests.explorer.driver", "tests.explorer.analysts")
