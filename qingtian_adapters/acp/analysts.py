"""Which agent analyses. It comes from the configuration file, and a request can only name it."""

from importlib.util import find_spec

from qingtian_adapters.config import Analyst, ConfigFile
from qingtian_adapters.home import Home
from qingtian_core import Code, Fault, Refusal
from qingtian_core.arguments import quoted


def analysts(home: Home) -> tuple[Analyst, ...]:
    configured = ConfigFile(home.config).read().analysts
    if not configured:
        message = (
            'No agent is configured. Add [analysis.qwen] with command = ["qwen", "--acp"], or another, to config.toml.'
        )
        raise Refusal(Code.AGENT_NOT_CONFIGURED, message)
    if not find_spec("acp"):
        message = "Analysis needs the analysis extra. In Qingtian's folder, run: pip install '.[analysis]'"
        raise Fault(Code.MISSING_EXTRA, message)
    return configured


def analyst_named(home: Home, name: str | None) -> Analyst:
    """Without a name, the first."""
    configured = analysts(home)
    if found := next((each for each in configured if name in (None, each.name)), None):
        return found
    names = ", ".join(each.name for each in configured)
    raise Refusal(Code.AGENT_NOT_CONFIGURED, f"There is no agent “{quoted(name)}”. Use one of: {names}.")
