"""The documentation's examples are run, and its lists are complete."""

import os
import re
import shlex
import shutil
import subprocess
from zipfile import ZipFile

import click
import pytest

from contracts.generate import commands
from qingtian_adapters.config import parse_config
from qingtian_cli.app import main
from tests.samples import ON_THE_15TH, QT, ROOT


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def block(name, language):
    return re.search(f"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


@pytest.fixture(autouse=True)
def in_the_clone(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("now", ["2026-09-13", "2040-01-01"])
def test_the_readmes_first_command_finds_a_record_on_any_date(qt, now):
    assert qt(*shlex.split(block("README.md", "sh").splitlines()[0], comments=True)[2:], "--now", now).exit_code == 0


def test_the_readmes_answer_is_what_is_printed(qt):
    command, *printed, _receipt = block("README.md", "console").splitlines()
    assert qt(*shlex.split(command)[2:]).stdout.splitlines()[:-1] == printed


def test_the_library_example_runs(capsys):
    exec(block("docs/library.md", "python"), {})
    assert "更换温度探头" in capsys.readouterr().out


def test_the_configuration_examples_are_understood(qt, home):
    assert parse_config(block("docs/configuration.md", "toml").encode(), home).stores[0].name == "nas"
    home.mkdir()
    (home / "credentials.json").write_text(block("docs/configuration.md", "json"))
    assert qt("query", "上次", "--from", "examples").exit_code == 0


def test_each_question_names_the_days_beside_it(qt):
    rows = re.findall(r"^\| (`.*`) \| ([-0-9, to]+) \|$", page("docs/questions.md"), re.MULTILINE)
    assert len(rows) > 10
    for questions, days in rows:
        for question in re.findall("`(.*?)`", questions):
            assert qt("when", question, "--now", ON_THE_15TH).stdout.partition(": ")[2] == days + "\n", question


def test_every_command_is_in_the_guide_and_has_an_example_in_its_help():
    for each in commands():
        assert each.command_path in page("docs/commands.md")
        assert f"  {each.command_path} " in each.get_help().partition("\n")[2].replace("\n", " ")


def examples():
    texts = [page(path) for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "contracts/cli.md")]
    blocks = (block for text in texts for block in re.findall("```(?:sh|text)\n(.*?)```", text, re.DOTALL))
    return sorted({line for block in blocks for line in re.findall(r"(?m)^(?: {4})?(qt [^#&|$\n]*[^#&|$\s])", block)})


@pytest.mark.parametrize("example", examples())
def test_an_example_runs(qt, home, example):
    """One that would serve, or reach a NAS or an agent, is only parsed."""
    shutil.copytree(ROOT / "examples", home.parent / "notes")
    qt("store", "add", home.parent / "notes", *["--name", "nas"] * bool(re.search(r"(store|name) nas", example)))
    words = [os.path.expanduser(word) for word in shlex.split(example)[1:]]
    if words[0] in ("serve", "mcp", "ui", "analyze") or "://" in example:
        parent, command = click.Context(main), main
        while isinstance(command, click.Group):
            command = command.get_command(parent, words.pop(0))
        assert command.make_context("qt", words).args == []
        return
    (home.parent / "synced/memory").mkdir(parents=True)
    (home.parent / "Downloads").mkdir()
    with ZipFile(home.parent / "Downloads/export.zip", "w") as export:
        export.writestr("conversations.json", "[]")
    if words[1:2] in (["rotate"], ["revoke"]):
        qt("token", "create", words[2])
    result = qt(*words)
    assert result.exit_code in (0, 3, 4), result.output


def test_the_shell_completes_commands():
    words = {"_QT_COMPLETE": "bash_complete", "COMP_WORDS": "qt token ro", "COMP_CWORD": "2"}
    assert subprocess.check_output(QT, cwd=ROOT, env=os.environ | words, text=True).strip() == "plain,rotate"


def test_the_guides_ports_are_those_of_the_units_and_the_profile(qt):
    ports = re.compile(r"127\.0\.0\.1:([0-9]+)")
    assert set(ports.findall(page("docs/chatgpt.md"))) == set(ports.findall(qt("connect", "chatgpt").stdout))


def test_links_lead_somewhere():
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page(path)):
            assert (path.parent / target).exists(), f"{path.name}: {target}"
