"""An export has no usual place, so it is added by its location."""

from qingtian_adapters.agents.host import Host, HostLayout
from qingtian_adapters.chats.chatgpt import CONVERSATIONS, unpack
from qingtian_core.agents.layouts import Kind
from qingtian_core.scopes import Role

EXPORT = HostLayout(
    "chatgpt", "chatgpt", tuple(Kind(name, Role.EPISODE) for name in CONVERSATIONS), of_chats=True, unpack=unpack
)
HOST = Host("chatgpt", (EXPORT,))
