"""Fails the first port call, then the second, and so on, once or from then on."""

from itertools import count

import pytest
from attrs import evolve

from qingtian_core import Code, Fault, Status
from tests.fakes import World
from tests.samples import KILN

FILES = {"2026-09-12.md": KILN, "2026-09-10.md": KILN, "log.md": "## 2026-09-08\n\na\n\n## 2026-09-12\n\nb\n"}
CALLS = {
    "found": lambda service, _: service.query({"query": "2026-09-12"}),
    "no_match": lambda service, _: service.query({"query": "昨晚"}),
    "latest": lambda service, _: service.query({"query": "上次"}),
    "topic": lambda service, _: service.query({"query": "温度探头"}),
    "absent topic": lambda service, _: service.query({"query": "zebra"}),
    "verify": lambda service, _: service.verify({"claims": ["更换温度探头"]}),
    "compare": lambda service, _: service.compare({"baseline": "2026-09-10", "candidate": "2026-09-12"}),
    "show": lambda service, id: service.show({"id": id}),
    "sources": lambda service, _: service.sources({}),
}


def _prepared(state):
    world = World.of(FILES)
    if state != "cold":
        world.ask("上次 探头")
    if state == "indexed":
        world.restart()
    world.calls.clear()
    return world


@pytest.mark.parametrize("error", [Fault(Code.READ_ERROR, "Injected."), RuntimeError("/secret/path")], ids=type)
@pytest.mark.parametrize("persistent", [False, True], ids=["once", "persistent"])
@pytest.mark.parametrize("state", ["cold", "indexed", "warm"])
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_failed_port_call_gives_the_right_answer_or_says_that_it_failed(call, state, persistent, error):
    source = World.of(FILES).ask("2026-09-10").sources[0].id
    right = evolve(call(World.of(FILES).service(), source), receipt=None)
    for nth in count(1):
        world, failed = _prepared(state), []

        def on_call(name, world=world, failed=failed, nth=nth):
            if len(world.calls) == nth or (persistent and name in failed):
                failed.append(name)
                raise error

        world.on_call = on_call
        reply = evolve(call(world.service(), source), receipt=None)
        if not failed:
            assert nth > 4
            return
        if isinstance(error, Fault) and failed[0].startswith("index."):
            assert reply == right
        elif reply != right and not (reply.status is Status.FOUND and getattr(reply, "claims", None) and reply.gaps):
            behind = getattr(reply, "fallback", None)
            proved = reply.status is Status.NO_MATCH and right.status is Status.NO_MATCH
            assert (behind.status if proved else reply.status) in (Status.PARTIAL, Status.FAILED), failed
        assert "/secret/path" not in repr(reply)

        world.on_call = lambda name: None
        assert evolve(call(world.service(), source), receipt=None) == right, f"no recovery after {failed}"
