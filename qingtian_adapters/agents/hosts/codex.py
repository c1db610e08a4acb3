from collections.abc import Iterator

from qingtian_adapters.agents.anchors import declared_cwd
from qingtian_adapters.agents.host import Anchor, Host, HostLayout, Place, Surroundings
from qingtian_adapters.chats.codex import take
from qingtian_adapters.chats.transcripts import Transcripts
from qingtian_core.agents.codex import RECAP, REGISTRY, SUMMARY
from qingtian_core.agents.layouts import Kind
from qingtian_core.scopes import Role

_IMPORTED = "extensions/external_agent_import/resources/{key}/"
MEMORY = HostLayout(
    "codex",
    "codex",
    (
        Kind("memory_summary.md", Role.SUMMARY, SUMMARY),
        Kind("MEMORY.md", Role.REGISTRY, REGISTRY),
        Kind("rollout_summaries/*.md", Role.EPISODE, RECAP),
        Kind("skills/**/*", Role.SKILL),
        Kind(f"{_IMPORTED}**/*", Role.EXTENSION),
        Kind("extensions/**/*", Role.EXTENSION),
        Kind("raw_memories.md", Role.WORKING),
        Kind("phase2_workspace_diff.md", Role.WORKING),
        Kind("**/*", Role.UNKNOWN, None),
    ),
    anchor=Anchor(f"{_IMPORTED}scope.json", declared_cwd),
)
CHATS = HostLayout(
    "codex-chats",
    "codex",
    tuple(
        Kind(f"{folder}/**/*{extension}", Role.EPISODE)
        for folder in ("sessions", "archived_sessions")
        for extension in (".jsonl", ".jsonl.zst")
    ),
    of_chats=True,
    unpack=Transcripts(take),
)


def _places(around: Surroundings) -> Iterator[Place]:
    home = around.named("CODEX_HOME") or around.home / ".codex"
    yield Place("codex", MEMORY, home / "memories")
    yield Place("codex-v2", MEMORY, home / "memories_v2")
    yield Place("codex-chats", CHATS, home)


HOST = Host("codex", (MEMORY, CHATS), _places)
