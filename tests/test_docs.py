"""The documentation's examples are run, and its lists are complete."""

import re
import shlex

import click
import pytest

from qingtian_adapters.config import parse_config
from qingtian_cli.app import main
from tests.samples import ON_THE_15TH, ROOT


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


def test_every_command_and_flag_is_documented():
    def walk(name, command):
        if isinstance(command, click.Group):
            return [word for sub, each in command.commands.items() for word in walk(f"{name} {sub}", each)]
        return [name, *(flag.opts[0] for flag in command.params if isinstance(flag, click.Option))]

    assert [word for word in walk("qt", main) if word not in page("docs/commands.md")] == []


def test_the_guides_ports_are_those_of_the_units_and_the_profile(qt):
    ports = re.compile(r"127\.0\.0\.1:([0-9]+)")
    assert set(ports.findall(page("docs/chatgpt.md"))) == set(ports.findall(qt("connect", "chatgpt").stdout))


def test_links_lead_somewhere():
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page(path)):
            assert (path.parent / target).exists(), f"{path.name}: {target}"
