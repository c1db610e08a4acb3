from collections.abc import Iterator

from qingtian_adapters.agents.anchors import cwd_with_this_key
from qingtian_adapters.agents.host import Anchor, Host, HostLayout, Place, Surroundings
from qingtian_adapters.chats.claude import take
from qingtian_adapters.chats.transcripts import Transcripts
from qingtian_core.agents.layouts import Kind, memory_folder
from qingtian_core.scopes import UNKNOWN_BINDING, Role

_TRANSCRIPTS = "{key}/*.jsonl"  # Those of sub-agents lie deeper.
MEMORY = HostLayout("claude", "claude", memory_folder("{key}/memory/"), anchor=Anchor(_TRANSCRIPTS, cwd_with_this_key))
CHATS = HostLayout(
    "claude-chats", "claude", (Kind(_TRANSCRIPTS, Role.EPISODE),), of_chats=True, unpack=Transcripts(take)
)
# A setting can move the memory folder. Settings may hold keys, so they are not read, and the owner names the folder.
MOVED = HostLayout("claude-folder", "claude", memory_folder(""), unkeyed=UNKNOWN_BINDING)


def _places(around: Surroundings) -> Iterator[Place]:
    projects = (around.named("CLAUDE_CONFIG_DIR") or around.home / ".claude") / "projects"
    yield Place("claude", MEMORY, projects)
    yield Place("claude-chats", CHATS, projects)


HOST = Host("claude", (MEMORY, CHATS, MOVED), _places)
