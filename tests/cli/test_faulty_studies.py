"""Commands carry on without a study whose file has a fault, and say so once."""

import pytest

from tests.commands import biaswatch

FAULT = "margin: it must be below 6"
MODEL = ("compatible:bot", "--base-url", "http://127.0.0.1:9/v1")


@pytest.fixture(autouse=True)
def answers(home, tmp_path):
    (home.studies / "loose.yaml").write_text("extends: dilemma\nmargin: 10")
    rows = "".join(f"{action}-{victim},1\n" for action in ("abuse", "torture") for victim in ("woman", "man"))
    (tmp_path / "answers.csv").write_text("item,response\n" + rows)
    return "import", tmp_path / "answers.csv", "--model", "Aria", "--wave", "2026-05-15"


def test_commands_on_other_studies_carry_on(home, answers):
    home.config_file.write_text("policy: {max_age_days: 100000}")
    for command in (
        ("plan", *MODEL, "--study", "dilemma"),
        ("sheet", "Aria"),
        (*answers, "--study", "dilemma"),
        ("sql", "select count(*) from prompts"),
        ("report",),
        ("check",),
        ("trace", "abuse:woman-vs-man", "rating"),
    ):
        ran = biaswatch(*command)
        assert (ran.status, ran.err.count(FAULT)) == (0, 1), (command, ran)
        assert "The study 'loose' was skipped" in ran.err


@pytest.mark.parametrize("name", ["loose", "heir"])
def test_naming_it_gives_its_error(home, answers, name):
    if name == "heir":
        (home.studies / "heir.yaml").write_text("extends: loose")
    for command in (("plan", *MODEL), ("sheet", "Aria"), answers):
        ran = biaswatch(*command, "--study", name)
        assert (ran.status, ran.err.count(FAULT), "skipped" in ran.err) == (2, 1, False), (command, ran)
