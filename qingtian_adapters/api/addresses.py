"""Where the servers listen, and where a token may be sent."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from qingtian_core.problems import Code, Refusal

ADAPTER_PORT, API_PORT = 8765, 8766
USUAL_API = f"http://127.0.0.1:{API_PORT}"
TOKEN_VARIABLE = "QINGTIAN_MEMORY_TOKEN"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def safe_for_a_token(url: str) -> str:
    """The URL without its last slash. No refusal repeats it, since it may hold a password."""
    try:
        parts = urlsplit(url)
        plain = (
            parts.hostname
            and parts.port != 0
            and not (parts.username or parts.password or parts.query or parts.fragment)
        )
    except ValueError:
        plain = False
    if not plain or parts.scheme not in ("http", "https") or not url.isprintable():
        message = f"Give an address such as {USUAL_API}, with no user, password or query in it."
        raise Refusal(Code.INVALID_ARGUMENT, message)
    if parts.scheme == "http" and not is_loopback(parts.hostname or ""):
        raise Refusal(
            Code.INVALID_ARGUMENT, "The token is sent in the clear only to loopback. Use https, or an SSH tunnel."
        )
    return url.rstrip("/")
