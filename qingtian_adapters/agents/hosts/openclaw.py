from collections.abc import Iterator

from qingtian_adapters.agents.host import Host, HostLayout, Place, Surroundings
from qingtian_core.agents.formats import DAY_NOTES
from qingtian_core.agents.layouts import Kind
from qingtian_core.scopes import Role, Scope

WORKSPACE = HostLayout(
    "openclaw",
    "openclaw",
    (
        Kind("MEMORY.md", Role.REGISTRY),
        Kind("USER.md", Role.KNOWLEDGE, scope=Scope.PERSONAL),
        Kind("DREAMS.md", Role.WORKING),  # These two are generated, and only look like the logs of days.
        Kind("memory/dreaming/**/*", Role.WORKING),
        Kind("memory/????-??-??*.md", Role.EPISODE, DAY_NOTES, named_for_its_day=True),
        Kind("memory/**/*.md", Role.KNOWLEDGE, DAY_NOTES),
        Kind("memory/**/*", Role.UNKNOWN, None),
    ),
)


def _places(around: Surroundings) -> Iterator[Place]:
    profile = around.environment.get("OPENCLAW_PROFILE", "").strip()
    suffix = f"-{profile}" if profile.lower() not in ("", "default") else ""
    state = around.named("OPENCLAW_STATE_DIR") or around.home / f".openclaw{suffix}"
    yield Place(f"openclaw{suffix}", WORKSPACE, around.named("OPENCLAW_WORKSPACE_DIR") or state / "workspace")
    for folder in around.folders(state, "workspace-.+"):
        agent = folder.name.removeprefix("workspace-")
        yield Place(f"openclaw{suffix}-{agent}", WORKSPACE, folder, agent)


HOST = Host("openclaw", (WORKSPACE,), _places)
