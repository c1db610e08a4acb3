"""What is settled about a store before any of it is read."""

from attrs import frozen

from qingtian_core.agents.layouts import AgentStore
from qingtian_core.days import Conventions
from qingtian_core.problems import Code
from qingtian_core.records.filing import Filing, filing_of, is_called_a_template
from qingtian_core.records.notebooks import Notebooks
from qingtian_core.records.paths import full_date_in_name

PART = "#"
"""In a store of chats, this sets a conversation or a later part apart from the name of its file."""
_SKIPPED = {Filing.OFFICE: Code.UNSUPPORTED_FORMAT, Filing.OTHER: Code.NOT_A_RECORD}


@frozen(cache_hash=True)
class Store:
    name: str
    conventions: Conventions
    project: str | None = None
    only_project: str | None = None
    """For a credential that is limited to a project: every other entry is as if it were not there."""
    configured: bool = True
    """False for a location that is used for one call or one process alone."""
    agent: AgentStore | None = None
    """None for a store of work records."""
    added: bool = True
    """False for an agent's store that was only discovered, which the owner may browse and nobody may ask."""

    @property
    def of_chats(self) -> bool:
        return self.agent is not None and self.agent.layout.of_chats

    def filing_of(self, path: str) -> Filing:
        return Filing.CHAT if self.of_chats else filing_of(path)

    def skipped_as(self, path: str, filing: Filing, notebooks: Notebooks) -> Code | None:
        """A file that is named for a day is no template, wherever it lies and whatever it is about."""
        if filing in _SKIPPED:
            return _SKIPPED[filing]
        called_one = not self.agent and (notebooks.is_template(path) or is_called_a_template(path))
        dated = called_one and (notebooks.day_named(path) or full_date_in_name(path, self.conventions.date_order))
        return Code.TEMPLATE if called_one and not dated else None

    def file_of(self, path: str) -> str:
        return (self.of_chats and path.rpartition(PART)[0]) or path
