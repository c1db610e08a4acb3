from collections.abc import Iterator
from hashlib import sha256

from qingtian_adapters.agents.anchors import cwd_with_this_key, dashed_key
from qingtian_adapters.agents.host import Anchor, Host, HostLayout, Place, Surroundings
from qingtian_core.agents.layouts import memory_folder
from qingtian_core.scopes import UNKNOWN_BINDING, BindingKind

_IMPORTED = "imported-project-memory"


def _hashed_key(folder: str) -> str:
    """Newer builds keep a project's memory under this, and its chats under the plain key."""
    return f"{dashed_key(folder)[:120]}-{sha256(folder.encode(errors='replace')).hexdigest()[:16]}"


MEMORY = HostLayout(
    "qwen",
    "qwen",
    (*memory_folder("memories/"), *memory_folder("projects/{key}/memory/"), *memory_folder(f"{_IMPORTED}/{{key}}/")),
    keys_name=BindingKind.CHECKOUT,
    anchor=Anchor("projects/{key}/chats/*.jsonl", cwd_with_this_key, _hashed_key),
)
# It lies inside a repository, and no repository is searched.
TEAM = HostLayout("qwen-team", "qwen", memory_folder(""), unkeyed=UNKNOWN_BINDING)


def _places(around: Surroundings) -> Iterator[Place]:
    runtime = around.named("QWEN_RUNTIME_DIR") or around.named("QWEN_HOME") or around.home / ".qwen"
    memory = around.named("QWEN_CODE_MEMORY_BASE_DIR") or runtime
    yield Place("qwen", MEMORY, memory)
    if memory != runtime and around.folders(runtime, _IMPORTED):  # That one does not move with the rest.
        yield Place("qwen-runtime", MEMORY, runtime)


HOST = Host("qwen", (MEMORY, TEAM), _places)
