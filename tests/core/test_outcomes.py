import ast

import pytest

from qingtian_core import Answer, Code, Fault, Gap, Refusal, Status
from qingtian_core.outcomes import Coverage, Found, NoMatch, Partial
from tests.fakes import World
from tests.samples import KILN, ROOT

GAP = Gap("nas", "a.md", Code.DENIED, "Denied.")


@pytest.mark.parametrize(
    "build",
    [
        lambda: NoMatch(Coverage(("nas",), (GAP,))),
        lambda: NoMatch(Coverage((), ())),
        lambda: Found(1, Coverage(("nas",), (GAP,))),
        lambda: Found(0, Coverage(("nas",), ())),
        lambda: Partial(1, Coverage(("nas",), ())),
        lambda: Answer(status=Status.NO_MATCH, summary="", timezone="UTC"),
        lambda: Answer(status=Status.NO_MATCH, summary="", timezone="UTC", stores_read=("nas",), gaps=(GAP,)),
        lambda: Answer(status=Status.FOUND, summary="", timezone="UTC", stores_read=("nas",)),
        lambda: Answer(status=Status.FAILED, summary="", timezone="UTC"),
    ],
)
def test_an_outcome_without_its_evidence_cannot_be_constructed(build):
    with pytest.raises(ValueError, match=r"needs|nothing else"):
        build()


def test_only_failed_and_refused_raise_on_request():
    world = World.of({"2026-09-12.md": KILN})
    assert world.ask("昨晚").raise_for_failure().status is Status.NO_MATCH
    with pytest.raises(Refusal, match="no time and no topic"):
        world.ask("什么？").raise_for_failure()
    world.reader.missing = True
    with pytest.raises(Fault, match="could not be read"):
        world.ask("昨晚").raise_for_failure()


def test_the_core_imports_only_what_does_no_io_and_never_asks_the_time():
    allowed = {"qingtian_core", "attrs", "bisect", "calendar", "collections", "contextlib", "datetime", "enum"}
    allowed |= {"fnmatch", "functools", "hashlib", "heapq", "itertools", "re", "shlex", "threading", "typing"}
    allowed |= {"copy", "json", "math", "unicodedata"}
    for path in (ROOT / "qingtian_core").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                modules = [node.module] if isinstance(node, ast.ImportFrom) else [name.name for name in node.names]
                assert {module.split(".")[0] for module in modules} <= allowed, path
            elif isinstance(node, ast.Call):
                called = ast.unparse(node.func)
                assert called not in ("open", "print", "datetime.now", "datetime.utcnow", "date.today"), path
                assert node.args or not called.endswith(".astimezone"), path
