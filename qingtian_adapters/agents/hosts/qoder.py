import os
from collections.abc import Iterator

from qingtian_adapters.agents.anchors import cwd_with_this_key
from qingtian_adapters.agents.host import Anchor, Host, HostLayout, Place, Surroundings
from qingtian_core.agents.layouts import Kind, memory_folder
from qingtian_core.scopes import Role, Scope

ACCOUNT = HostLayout(
    "qoder-account",
    "qoder",
    (
        *(
            Kind(f"global/{category}/**/*.md", Role.KNOWLEDGE, scope=Scope.PERSONAL)
            for category in ("user_info", "user_behavior", "user_communication")
        ),
        *memory_folder("global/"),
        *memory_folder("projects/{key}/"),
    ),
)
COMMAND_LINE = HostLayout(
    "qoder",
    "qoder",
    (*memory_folder("memory/"), *memory_folder("projects/{key}/memory/")),
    anchor=Anchor("projects/{key}/*.jsonl", cwd_with_this_key),
)


def _places(around: Surroundings) -> Iterator[Place]:
    home = around.named("QODER_CONFIG_DIR") or around.home / ".qoder"
    accounts = around.folders(home / "memories", r"[^.].*")
    if not accounts or any(os.path.lexists(home / name) for name in ("memory", "projects")):
        yield Place("qoder", COMMAND_LINE, home)
    for folder in accounts:
        yield Place(f"qoder-{folder.name}", ACCOUNT, folder, folder.name)


HOST = Host("qoder", (ACCOUNT, COMMAND_LINE), _places)
