"""The entry point. It keeps no state, so one process can call it again and again."""

import click

from qingtian_cli import asking, auditing, checking, deploying, exploring, serving, stores, tokens
from qingtian_core.version import __version__


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="qt")
def main() -> None:
    """Qingtian (晴天): cited work records, proof that there are none, or a plain failure.

    \b
      qt store add ~/notes
      qt query last-night

    Exit codes: 0 found, 1 failed, 2 refused or bad usage, 3 partial, 4 no_match.
    """


for _command in (
    *(asking.query, asking.when, asking.show, asking.verify, asking.compare),
    *(stores.store, stores.sources, stores.index),
    *(auditing.audit, checking.doctor, tokens.token),
    *(serving.mcp, serving.serve, deploying.connect, deploying.service),
    *(exploring.ui, exploring.analyze),
):
    main.add_command(_command)
