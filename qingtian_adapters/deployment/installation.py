"""This installation, in the absolute terms that another program needs to start it."""

import os
import sys
from pathlib import Path

from qingtian_adapters.home import Home


def qt_command() -> list[str]:
    script = Path(sys.executable).with_name("qt")
    return [str(script)] if script.exists() else [sys.executable, "-m", "qingtian_cli"]


def home_variables(home: Home) -> dict[str, str]:
    """Other programs do not pass their environment on, so a home that is not the usual one must be named."""
    if os.environ.get("QINGTIAN_HOME"):
        return {"QINGTIAN_HOME": str(home.settings)}
    return {
        name: os.environ[name]
        for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")
        if os.environ.get(name)
    }


def tunnel_profile(home: Home) -> Path:
    return home.settings / "tunnel.yaml"
