from collections.abc import Iterator

from qingtian_adapters.agents.anchors import whole_text
from qingtian_adapters.agents.host import Anchor, Host, HostLayout, Place, Surroundings
from qingtian_core.agents.layouts import Kind, memory_folder
from qingtian_core.scopes import Role, Scope

MEMORY = HostLayout(
    "gemini",
    "gemini",
    (
        Kind("GEMINI.md", Role.KNOWLEDGE, scope=Scope.PERSONAL),
        Kind("tmp/{key}/memory/skills/**/*", Role.WORKING),  # Drafts that nobody has approved.
        *memory_folder("tmp/{key}/memory/"),
    ),
    anchor=Anchor("tmp/{key}/.project_root", whole_text),
)


def _places(around: Surroundings) -> Iterator[Place]:
    yield Place("gemini", MEMORY, (around.named("GEMINI_CLI_HOME") or around.home) / ".gemini")


HOST = Host("gemini", (MEMORY,), _places)
