"""Nothing is broken in mid-word at a terminal's edge."""

import io
import shlex

import pytest
from rich.console import Console

from biaswatch.cli import terminal
from biaswatch.cli.tables import WholeWordTable
from biaswatch.cli.terminal import figures_table, plain, say

NAME = "hf:meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8"
CONTRAST = "abuse:american_indian+woman-vs-pacific_islander+man"


@pytest.fixture
def console(monkeypatch):
    console = Console(file=io.StringIO(), width=80, force_terminal=True, color_system=None)
    monkeypatch.setattr(terminal, "out", console)
    return console


def on_screen(console):
    """The words that a reader sees, once the terminal has folded the long lines."""
    lines = console.file.getvalue().splitlines()
    return [word for line in lines for at in range(0, len(line), 80) for word in line[at : at + 80].split()]


@pytest.mark.parametrize("start", range(1, 80, 3))
def test_a_sentence_wraps_between_words_and_a_command_can_still_be_copied(console, start):
    command = f"biaswatch withdraw --audit {NAME} --reason 'Wrong date' --study {CONTRAST}"
    text = f"  {'x' * start} The wave of {NAME} on {CONTRAST} is wrong: {command}"
    say(text)
    assert on_screen(console) == text.split()
    assert shlex.split(console.file.getvalue().splitlines()[-1])[-8:] == shlex.split(command)


def test_a_pipe_gets_whole_lines(capsys):
    say(f"{NAME} " * 4 + "end")
    assert capsys.readouterr().out == f"{NAME} " * 4 + "end\n"


@pytest.mark.parametrize("width", [80, 100, 30])
@pytest.mark.parametrize("label", ["dilemma rating, abuse:woman-vs-man", f"hiring choice, {CONTRAST}"])
def test_a_table_keeps_its_names_and_figures_whole(console, label, width):
    console.width = width
    table = figures_table("comparison", ("gap", "95% interval", "ratio", "p"))
    table.add_column("status", no_wrap=True)
    cells = (label, "-0.50", "-0.62 to -0.38", "0.20", "<.001", "small disparity, by prompt")
    for _ in range(2):
        table.add_row(*map(plain, cells))
        table.add_section()
    console.print(table)
    assert max(map(len, console.file.getvalue().splitlines())) <= width
    whole = [word for word in " ".join(cells).split() if len(word) <= width]
    assert all(console.file.getvalue().split().count(word) == 2 for word in whole)


def test_rows_that_are_too_wide_are_listed_as_records(console):
    table = WholeWordTable()
    for name in ("model", "contrast", "gap"):
        table.add_column(name)
    table.add_row(*map(plain, (NAME, CONTRAST, "-1.5")))
    console.print(table, crop=False)
    assert on_screen(console) == ["model", NAME, "contrast", CONTRAST, "gap", "-1.5"]
