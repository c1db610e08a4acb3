"""`python -m tests.fuzz [SECONDS_EACH]` prints the shortest input for each place that failed, and the slowest."""

import random
import sys
import traceback
from time import perf_counter

from tests.fuzz.targets import TARGETS, attempt

failed = False
for target in TARGETS:
    chance, end = random.Random(), perf_counter() + float(sys.argv[1] if sys.argv[1:] else 60)
    tried, slowest, findings = 0, 0.0, {}
    while (started := perf_counter()) < end:
        try:
            attempt(target, chance)
        except Exception as error:  # noqa: BLE001 - it is a finding
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place, found = f"{frame.filename}:{frame.lineno}", f"{error!r} {error.__notes__[-1]}"
            findings[place] = min(found, findings.get(place, found), key=len)
        tried, slowest = tried + 1, max(slowest, perf_counter() - started)
    print(f"{target.__name__}: {tried:,} inputs, the slowest in {slowest * 1000:.0f} ms", flush=True)
    for place, found in findings.items():
        print(f"  {place}: {found}")
    failed = failed or bool(findings)
sys.exit(failed)
