"""Verified claims, and a comparison of two days."""

from attrs import asdict

from qingtian_cli.terminal import bold, dim, table, verdict
from qingtian_cli.views.answer import footer, gaps_view, quotes_view
from qingtian_core import Comparison, Verification
from qingtian_core.checks.results import Checked


def verification_view(checked: Verification) -> list[str]:
    items = list({(item.id, item.lines): item for item in checked.items}.values())
    numbers = {(item.id, item.lines): f"[{number}]" for number, item in enumerate(items, start=1)}
    rows = [(c.status, "".join(numbers[item.id, item.lines] for item in c.items), c.claim) for c in checked.claims]
    claims = ["", *table(rows, "  ")] if rows else []
    return [*_opening(checked), *claims, *quotes_view(items, checked.sources, None), *footer(checked)]


def comparison_view(compared: Comparison) -> list[str]:
    lines, paths = _opening(compared), {source.id: f"{source.store}/{source.path}" for source in compared.sources}
    if compared.comparable:
        lines.append(dim(f"Fields that differ: {', '.join(compared.changed_fields) or 'none'}"))
    for name, items in asdict(compared.changes, recurse=False).items():
        rows = [("| " + " ".join(i.text.split()), dim(f"{paths[i.source]}:{i.lines[0]}-{i.lines[1]}")) for i in items]
        lines += ["", bold(name.replace("_", " ").capitalize()), *table(rows, "  ")] if rows else []
    return lines + footer(compared)


def _opening(checked: Checked) -> list[str]:
    told = bool(checked.error)
    cause = [checked.error.message] if checked.error else []
    return [
        verdict(checked.status, checked.summary),
        *cause,
        *gaps_view(checked.gaps[told:], checked.gaps_total - told),
    ]
