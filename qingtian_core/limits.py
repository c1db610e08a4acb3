"""Defaults and caps. A request past a cap is refused; a file past one is a gap."""

from attrs import frozen


@frozen
class Limit:
    least: int
    default: int
    cap: int


ITEMS = Limit(1, 12, 50)
CHARACTERS = Limit(1, 6_000, 24_000)
FALLBACK_DAYS = Limit(0, 31, 366)

RANGE_DAYS = 3_660
QUESTION_CHARACTERS = 2_000
NAMES_IN_A_LIST = 50
PAGE_CHARACTERS = 12_000
RECORD_BYTES = 32 * 1024 * 1024
CHAT_BYTES = 4 * 1024 * 1024 * 1024
FOLDER_DEPTH = 32
FILES_IN_A_STORE = 1_000_000

SPARE_CANDIDATES = 8
"""How many more chunks than items a search looks at closely, in each store."""

# How much of a long list an answer shows.
DAYS_LISTED = 31
FAILED_DAYS_LISTED = 366
OMITTED_LISTED = 20
GAPS_LISTED = 5
HEADING_CHARACTERS = 120

# The explorer.
INDEXES, INDEX_BYTES = 8, 256 * 1024
"""The summaries or registries that are read to build its tree."""
NODES = 200
ENTRIES_LISTED = 400
WINDOW_CHARACTERS = 32_000
SNAPSHOT_BYTES = 48 * 1024
