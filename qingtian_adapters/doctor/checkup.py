"""The order of the checks. Stores are listed and read through the use cases, so each read is audited."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.util import find_spec

from qingtian_adapters.audit_trail import find_call
from qingtian_adapters.config import Config, ConfigFile, StoreConfig
from qingtian_adapters.doctor.findings import Check, Health, ReadOnly, Report, failed, passed
from qingtian_adapters.doctor.probes import probe
from qingtian_adapters.home import Home
from qingtian_adapters.memory import Memory
from qingtian_adapters.pace import Progress
from qingtian_adapters.passwords import AskPassword, Passwords
from qingtian_adapters.wiring import open_memory, stores_at
from qingtian_core import Code, Fault, Indexed, Problem, QingtianError, limits
from qingtian_core.masking import mask_name

_ADMISSION = {Code.UNAUTHENTICATED, Code.FORBIDDEN, Code.CREDENTIALS_UNAVAILABLE, Code.NO_STORE, Code.UNKNOWN_STORE}
_SECOND_TRY_SECONDS = 1.0
"""Enough to see how far a store gets that has already used up the deadline."""


def check_up(
    locations: Sequence[str],
    now: str | None,
    tz: str | None,
    progress: Progress,
    ask_password: AskPassword,
    chain: Mapping[str, str],
) -> Report:
    home, ask = Home.find(), cache(ask_password)
    checks, read_only = list[Check](), list[ReadOnly]()
    try:
        config = ConfigFile(home.config).read()
        memory = open_memory(*locations, now=now, tz=tz, progress=progress, ask_password=ask)
    except QingtianError as error:
        return _report(
            [failed("zone" if error.problem.code is Code.UNKNOWN_ZONE else "configuration", None, error.problem)]
        )
    with memory:
        stores = stores_at(locations) or config.stores
        where = mask_name(str(home.config)) + (
            "" if os.path.exists(home.config) else " does not exist, so the defaults hold"
        )
        today = memory.when("today").asked_days()[0]
        checks += (
            passed("configuration", None, where),
            passed("zone", None, f"{tz or config.timezone}, where it is {today}"),
        )
        indexings = []
        for store in (*stores, None)[: len(stores) or 1]:  # With no store, the refusal says how to add one.
            indexed = memory.index(store=[store.name] if store else None)
            indexings.append(indexed)
            if indexed.error and indexed.error.code in _ADMISSION:
                checks.append(failed("configuration", store.name if store else None, indexed.error))
            elif store and indexed.receipt:  # Without an admission row, nothing may be touched.
                checks += _store(memory, store, indexed, config, Passwords(home.passwords, ask), read_only)
        checks += _our_files(home, indexings)
    if addresses := {**config.chain, **chain}:
        checks += _chain(home, addresses, config)
    return _report(checks, read_only)


def _chain(home: Home, addresses: Mapping[str, str], config: Config) -> Iterator[Check]:
    if find_spec("httpx") is None:
        yield failed("api", None, Problem(Code.MISSING_EXTRA, "It needs the mcp extra: pip install '.[mcp]'"))
        return
    from qingtian_adapters.doctor.chain import chain_checks

    yield from chain_checks(home, addresses, config.deadline_seconds)


def _report(checks: list[Check], read_only: Sequence[ReadOnly] = ()) -> Report:
    return Report(max((check.status for check in checks), key=list(Health).index), tuple(checks), tuple(read_only))


def _store(
    memory: Memory,
    store: StoreConfig,
    indexed: Indexed,
    config: Config,
    passwords: Passwords,
    read_only: list[ReadOnly],
) -> Iterator[Check]:
    name, trouble = store.name, None if indexed.stores else indexed.error
    timed_out = trouble is not None and trouble.code is Code.TIMED_OUT
    if store.layout and trouble is None and not (indexed.stores[0].sources or indexed.gaps):
        yield passed("listing", name, "It is empty, which an agent's store may be")
        return
    probed = probe(store, passwords, _SECOND_TRY_SECONDS if timed_out else config.deadline_seconds * 0.8)
    read_only += probed.read_only
    yield from probed.checks
    if probed.checks[-1].status is Health.FAILED:
        return
    if trouble:
        yield failed("listing", name, trouble)
        return
    count = indexed.stores[0]
    yield passed("listing", name, f"Sources: {count.sources:,}, of which undated: {count.undated:,}")
    if not store.layout:  # An agent's files were read just now, and need no dates.
        yield from _reading(memory, name)
    for gap in indexed.gaps[: limits.OMITTED_LISTED]:
        yield failed("gaps", name, Problem(gap.code, gap.message), Health.WARNING)
    if (more := len(indexed.gaps) - limits.OMITTED_LISTED) > 0:
        yield Check("gaps", name, Health.WARNING, f"There are {more:,} more. `qt sources` lists them all.")
    elif not indexed.gaps:
        yield passed("gaps", name, "None")


def _reading(memory: Memory, name: str) -> Iterator[Check]:
    latest = memory.query("latest", store=[name], max_items=1)
    read, trouble = next(iter(latest.sources), None), latest.error
    if read is None and (listed := memory.sources(store=[name]).sources):
        shown = memory.show(listed[0].id, lines="1")
        read, trouble = shown.source, shown.error
    if read is None:
        yield failed("read", name, trouble or Problem(Code.READ_ERROR, "No file could be read. See `qt sources`."))
        return
    yield passed("read", name, f"{read.path}, sha256 {read.sha256[:12]}")
    if latest.items:
        yield passed("newest", name, f"The newest record is from {latest.items[0].date}")
    else:
        step = "Put a date such as 2026-09-14 in each file's name. `qt sources` shows how files were dated."
        yield Check("newest", name, Health.WARNING, f"No record is dated today or earlier. {step}")


def _our_files(home: Home, indexings: list[Indexed]) -> Iterator[Check]:
    problems = {each.error.code: each.error for each in indexings if each.error}
    if unsaved := problems.get(Code.INDEX_UNAVAILABLE):
        yield failed("index", None, unsaved, Health.WARNING)
    elif any(each.stores for each in indexings):
        yield passed("index", None, f"Up to date, in {mask_name(str(home.index))}")
    try:
        if unwritten := problems.get(Code.AUDIT_UNAVAILABLE):
            raise Fault.of(unwritten)
        call = find_call(home.audit_log, indexings[-1].receipt or "")
        if not (call and call.admission and call.outcome):
            raise Fault(Code.AUDIT_UNAVAILABLE, "Rows were written and are not there. Check that it is a plain file.")
    except Fault as fault:
        yield failed("audit", None, fault.problem)
    else:
        yield passed("audit", None, f"This check's rows were written to {mask_name(str(home.audit_log))} and read back")
