"""`python -m tests.soak [QUESTIONS] [SEED]`"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.samba import PASSWORD
from tests.soak.soak import Soak

questions, seed = map(int, [*sys.argv[1:], *(10_000, 1)[len(sys.argv) - 1 :]])
with TemporaryDirectory() as name:
    os.environ.update(HOME=name, QINGTIAN_HOME=f"{name}/home", QINGTIAN_SMB_PASSWORD=PASSWORD)
    os.umask(0o022)
    for what, count in sorted(Soak(Path(name, "home"), Path(name), seed).run(questions).items()):
        print(f"{count:7,} {what}")
print("No false no_match, no invented or stale quote, no answer without its audit rows, and no store was changed.")
