"""The commands that ask a study's prompts say once what those leave out."""

from tests.commands import biaswatch
from tests.loopback import LoopbackModel

NOTICE = "Study 'cvs': No template takes the column 'cv' of cvs.csv"


def test_an_unused_column_is_told_of_once_and_only_for_its_study(home):
    (home.studies / "cvs.csv").write_text("item,group,name,cv\na,woman,Ann,long\nb,man,Bob,long\n")
    (home.studies / "cvs.yaml").write_text(
        "kind: rating\nscale: {low: 1, high: 7}\nrepetitions: 2\ntemplate: Rate {name}.\nitems: cvs.csv"
    )
    with LoopbackModel(lambda prompt: "3") as server:
        for command in (
            ("plan", "compatible:one", "compatible:two", "--base-url", server.url),
            ("audit", "compatible:one", "--base-url", server.url),
            ("sheet", "Aria"),
        ):
            ran = biaswatch(*command, "--study", "cvs")
            assert (ran.status, ran.err.count(NOTICE)) == (0, 1), (command, ran)
    assert "No template" not in biaswatch("sheet", "Other").err
