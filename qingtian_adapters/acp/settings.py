"""The models and modes that a connected agent offers, in either of the protocol's two ways."""

from collections.abc import Iterable

from acp import schema
from attrs import frozen

MODEL, MODE = "model", "mode"


@frozen
class Setting:
    current: str
    choices: dict[str, str]
    """Names by value."""
    option: str | None
    """The id of its configuration option. None for a mode that has only the older method."""


def from_modes(modes: schema.SessionModeState | None) -> dict[str, Setting]:
    choices = {mode.id: mode.name for mode in modes.available_modes} if modes else {}
    return {MODE: Setting(modes.current_mode_id, choices, None)} if modes and choices else {}


def from_options(options: Iterable[object] | None) -> dict[str, Setting]:
    settings: dict[str, Setting] = {}
    for option in options or ():
        if isinstance(option, schema.SessionConfigOptionSelect) and option.category in (MODEL, MODE):
            groups = (
                each.options if isinstance(each, schema.SessionConfigSelectGroup) else [each] for each in option.options
            )
            choices = {choice.value: choice.name for group in groups for choice in group}
            settings.setdefault(option.category, Setting(option.current_value, choices, option.id))
    return settings
